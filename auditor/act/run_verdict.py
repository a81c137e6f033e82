"""What one try of a check amounts to, once flaky tests and excused failures are allowed for."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from auditor.act.check_process import ProcessResult
from auditor.judge.case_names import is_known_failure, whole_name
from auditor.judge.flaky import is_flaky
from auditor.model.config import Check
from auditor.model.phrases import count, join_limited
from auditor.model.run import Case, NamedTests

_MOST_NAMES = 10


class Allowance(NamedTuple):
    """Which of a run's failures need not pass."""

    known: Sequence[Case] = ()
    written_first: Sequence[Case] = ()
    refused: Mapping[str, str] = {}  # known failures that must pass all the same, each with the reason

    def covers(self, case: Case) -> bool:
        return case in self.known or case in self.written_first


def failures(result: ProcessResult) -> list[Case]:
    return [case for case in result.cases or () if case.status == "failed"]


def why_it_failed(result: ProcessResult, allowance: Allowance, files: Collection[str]) -> str | None:
    failed = failures(result)
    names = [whole_name(case, files) for case in failed if not allowance.covers(case)]
    if names:
        why = f"{count(len(names), 'test')} did not pass: {join_limited(names, _MOST_NAMES)}"
        for name, reason in list(allowance.refused.items())[:_MOST_NAMES]:
            why += f"; `known_failures` does not excuse {name}, since {reason}"
        return why
    if not failed:
        return result.why_no_pass()
    if not result.only_tests_failed:
        return f"it exited {result.exit_code}, and may have stopped early or failed for more than its excused tests"
    others = [case for case in result.cases or () if case.status != "failed"]
    if not allowance.written_first and not any(case.status == "passed" for case in others):
        return "no test passed"
    as_if_passed = [case._replace(status="passed") for case in failed]
    return result._replace(exit_code=0, cases=[*others, *as_if_passed]).why_no_pass()


def name_tests(result: ProcessResult, allowance: Allowance, check: Check, files: Collection[str]) -> NamedTests:
    failed = []
    flaky = []
    passing_again = []
    for case in result.cases or ():
        if case.status == "failed" and not allowance.covers(case):
            failed.append(whole_name(case, files))
        elif is_flaky(case):
            flaky.append(whole_name(case, files))
        elif case.status == "passed" and is_known_failure(case, check, files):
            passing_again.append(whole_name(case, files))
    return NamedTests(failed, flaky, [whole_name(case, files) for case in allowance.known], passing_again)


def remarks(tests: NamedTests) -> list[str]:
    said = []
    if tests.flaky:
        said.append(f"{count(len(tests.flaky), 'flaky test')}: {join_limited(tests.flaky, _MOST_NAMES)}")
    if tests.known_failures:
        said.append(f"{count(len(tests.known_failures), 'known failure')}: {join_limited(tests.known_failures, 3)}")
    if tests.passing_again:
        said.append(f"passes again, so take it out of `known_failures`: {join_limited(tests.passing_again)}")
    return said
