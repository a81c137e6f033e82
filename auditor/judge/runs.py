"""Whether a run is a pass, and whether it shows a named test passing."""

import re
from collections import Counter
from collections.abc import Sequence

from auditor.model.log_format import Counts
from auditor.model.phrases import count, join_limited, near_miss
from auditor.model.run import Case


def count_cases(cases: Sequence[Case]) -> Counts:
    statuses = Counter(case.status for case in cases)
    return {"passed": statuses["passed"], "failed": statuses["failed"], "skipped": statuses["skipped"]}


def why_no_pass(
    exit_code: int, cases: Sequence[Case] | None, report_fault: str | None, changed: Sequence[str]
) -> str | None:
    """`cases` is None for a check that declares no JUnit report, and when `report_fault` says why there is none."""
    if failed := [case.name for case in cases or () if case.status == "failed"]:
        return f"{count(len(failed), 'test')} did not pass: {join_limited(failed, 3)}"
    if exit_code:
        return f"it exited {exit_code}" if exit_code > 0 else f"signal {-exit_code} ended it"
    if report_fault:
        return f"it exited 0, but {report_fault}"
    if cases is not None and not any(case.status == "passed" for case in cases):
        return f"it exited 0, but {'every test was skipped' if cases else 'no test ran'}"
    if changed:
        return f"tracked files changed while it ran: {join_limited(changed, 3)}"
    return None


def _dotted(name: str) -> str:
    return re.sub(r"::|/", ".", name)


def cases_named(wanted: str, cases: Sequence[Case]) -> list[Case]:
    """Tests whose name contains `wanted`. One with just that name cannot be stood in for by a longer-named one."""
    where, _, name = wanted.rpartition("::")
    place = _dotted(re.sub(r"\.py(?=::|$)", "", where))
    matching = [case for case in cases if name in case.name and place in _dotted(f"{case.file} {case.full_name}")]
    # Runners put a test's groups before its name, and its parameters after.
    exact = [case for case in matching if f" {case.name.partition('[')[0]}".endswith((f" {name}", f"::{name}"))]
    return exact or matching


def why_test_is_no_pass(wanted: str, cases: Sequence[Case]) -> str | None:
    matching = cases_named(wanted, cases)
    if not matching:
        return f'no test whose name contains "{wanted}" ran{near_miss(wanted, (case.name for case in cases))}'
    if not any(case.status == "passed" for case in matching):
        return f"the test {matching[0].name} {'was skipped' if matching[0].status == 'skipped' else 'failed'}"
    return None
