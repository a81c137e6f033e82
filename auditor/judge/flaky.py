"""Tests that failed, and then passed on the same content."""

from collections.abc import Sequence

from auditor.model.run import Case


def _identity(case: Case) -> tuple[str, ...]:
    return case.classname, case.name, case.file, *case.groups


def is_flaky(case: Case) -> bool:
    return case.status == "passed" and "failed" in case.attempts


def with_runners_retries(cases: Sequence[Case]) -> list[Case]:
    """Only for a run that exited 0. In any other, a name that comes twice may be two tests."""
    settled = []
    for case in cases:
        if case.status == "failed" and case.attempts and case.attempts[-1] == "passed":
            settled.append(case._replace(status="passed"))
        else:
            settled.append(case)
    return settled


def after_retry(earlier: Sequence[Case], later: Sequence[Case]) -> list[Case]:
    """The later run's tests. One that failed earlier stays failed unless it has now run and passed."""
    failed = {_identity(case): case for case in earlier if case.is_test and "failed" in case.attempts}
    cases = []
    for case in later:
        before = failed.pop(_identity(case), None)
        if before is None:
            cases.append(case)
        elif case.status == "skipped":
            cases.append(before)
        else:
            cases.append(case._replace(attempts=[*before.attempts, *case.attempts]))
    return [*cases, *failed.values()]
