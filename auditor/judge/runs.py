"""Whether a run is a pass, and whether it shows a named test passing."""

import re
from collections import Counter
from collections.abc import Sequence

from auditor.model.log_format import Counts
from auditor.model.phrases import count, join_limited, near_miss
from auditor.model.run import Case

# The banner that pytest prints for pytest.exit(), which may leave no mark in the report.
_PYTEST_EXIT = re.compile(r"^(?:\x1b\[\d+m)*!+ _pytest\.outcomes\.Exit\b", re.MULTILINE)


def count_cases(cases: Sequence[Case]) -> Counts:
    statuses = Counter(case.status for case in cases)
    return {"passed": statuses["passed"], "failed": statuses["failed"], "skipped": statuses["skipped"]}


def why_no_pass(
    exit_code: int, cases: Sequence[Case] | None, report_fault: str | None, changed: Sequence[str], output: str = ""
) -> str | None:
    """`cases` is None for a check that declares no report, and when `report_fault` says why there is none."""
    failed = [case.name for case in cases or () if case.status == "failed"]
    if failed:
        return f"{count(len(failed), 'test')} did not pass: {join_limited(failed, 3)}"
    if exit_code > 0:
        return f"it exited {exit_code}"
    if exit_code < 0:
        return f"signal {-exit_code} ended it"
    if _PYTEST_EXIT.search(output):
        return "it exited 0, but pytest.exit() stopped the tests early"
    if report_fault:
        return f"it exited 0, but {report_fault}"
    if cases is not None and not cases:
        return "it exited 0, but no test ran"
    if cases and not any(case.status == "passed" for case in cases):
        return "it exited 0, but every test was skipped"
    if changed:
        return f"tracked files changed while it ran: {join_limited(changed, 3)}"
    return None


def _dotted(name: str) -> str:
    return re.sub(r"::|/", ".", name)


def _without_parameters(name: str) -> str:
    """pytest writes login[a], JUnit 5 writes login(String), and GoogleTest writes login/0 and DISABLED_login."""
    name = name.partition("[")[0]
    if " " in name:  # a sentence, in which these marks mean nothing
        return name
    name = name.partition("(")[0]
    name = re.sub(r"/\d+$", "", name)
    return name.replace("DISABLED_", "")


def _has_exact_name(case: Case, wanted: str) -> bool:
    """Runners put a test's groups before its name, and its parameters after."""
    name = wanted.rpartition("::")[2]
    separators = [" ", "::"]
    if " " not in case.name:
        separators += ["/", "."]  # Go's subtests, and CTest's Suite.name
    endings = tuple(separator + name for separator in separators)
    return f" {case.name}".endswith(endings) or f" {_without_parameters(case.name)}".endswith(endings)


def _is_in(case: Case, place: str) -> bool:
    whole_path = "::".join([*case.groups, case.name])
    return place in _dotted(f"{case.file} {case.full_name} {whole_path}")


def cases_named(wanted: str, cases: Sequence[Case]) -> list[Case]:
    """Tests whose name contains `wanted`. One with just that name cannot be stood in for by a longer-named one."""
    where, _, name = wanted.rpartition("::")
    place = _dotted(re.sub(r"\.py(?=::|$)", "", where))
    matching = [case for case in cases if name in case.name and _is_in(case, place)]
    exact = [case for case in matching if _has_exact_name(case, wanted)]
    return exact or matching


def stand_in(wanted: str, cases: Sequence[Case]) -> Case | None:
    """The passed test that satisfies a `(test: …)` tag when no test has exactly that name."""
    for case in cases_named(wanted, cases):
        if case.status == "passed" and not _has_exact_name(case, wanted):
            return case
    return None


def why_test_is_no_pass(wanted: str, cases: Sequence[Case]) -> str | None:
    matching = cases_named(wanted, cases)
    if not matching:
        hint = near_miss(wanted, (case.name for case in cases))
        return f'no test whose name contains "{wanted}" ran{hint}'
    if any(case.status == "passed" for case in matching):
        return None
    first = matching[0]
    if first.status == "skipped":
        return f"the test {first.name} was skipped"
    return f"the test {first.name} failed"
