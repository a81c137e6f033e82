"""Tests that do not pass in the scratch copy with nothing taken out. Is that their own fault, or ours?

Only an unaltered, unconfined run can say. `finish` and `gate` have just made one, and `prove` makes one in a new copy.
"""

from collections.abc import Callable, Sequence
from functools import partial

from auditor.act.test_runners.shape import Selection
from auditor.act.ways_out import Search, WayOut
from auditor.knockout.run.suite import CaseId, Suite, case_id
from auditor.knockout.run.workbench import Observation, Workbench
from auditor.model.config import Check
from auditor.model.run import Case, Run

ONLY_IN_THE_COPY = "is flaky, or fails only in the scratch copy"


def _identity(case: Case) -> CaseId:
    """Files that do not load are all alike, since a report may name one by its place in a copy."""
    return case_id(case) if case.is_test else ()


def _failing_again(failed: Sequence[Case], cases: Sequence[Case]) -> list[Case]:
    """Each with the failure that it has among `cases`."""
    never_passed = [case for case in cases if case.status == "failed" and "passed" not in case.attempts]
    again = {_identity(case): case for case in never_passed} | {case_id(case): case for case in never_passed}
    found = []
    for case in failed:
        if twin := again.get(case_id(case)) or again.get(_identity(case)):
            found.append(case._replace(failure=twin.failure, failure_type=twin.failure_type))
    return found


class HeldBack:
    def __init__(self, workbench: Workbench, suite: Suite, name: str, check: Check, real_run: Run | None) -> None:
        self._workbench = workbench
        self._suite = suite
        self._name = name
        self._check = check
        self._real_run = real_run
        self._unconfined: dict[CaseId, Observation] = {}  # for each case, the latest such run that took it in
        self._advice: dict[CaseId, str | None] = {}

    def _selection(self, cases: Sequence[Case]) -> Selection:
        """A test that failed may need those before it. One that was skipped is only asked whether it runs."""
        are_all_skipped = all(case.status == "skipped" and case.is_test for case in cases)
        return Selection(self._suite.files_run_with(cases), cases if are_all_skipped else ())

    def _run_unconfined(self, cases: Sequence[Case]) -> Observation:
        seen = self._workbench.run_unaltered(self._check._replace(confine=False), self._selection(cases))
        self._unconfined.update((case_id(case), seen) for case in cases)
        return seen

    def really_failing(self, failed: Sequence[Case]) -> list[Case]:
        """Those that fail unaltered and unconfined too, as often as the check would try them."""
        if self._real_run:
            return _failing_again(failed, self._real_run.cases)
        for _ in range(1 + self._check.retries):
            if failed:
                failed = _failing_again(failed, self._run_unconfined(failed).cases)
        return list(failed)

    def _passes(self, case: Case, cases: Sequence[Case]) -> bool:
        passed = [other for other in cases if other.status == "passed"]
        if case.is_test:
            return case_id(case) in map(case_id, passed)
        files = set(self._suite.files_of(case))
        return any(files.intersection(self._suite.files_of(other)) for other in passed)

    def _search(self, only: Selection) -> Search[Observation]:
        run: Callable[[Check], Observation] = partial(self._workbench.run_unaltered, only=only)
        return Search(self._check, run, lambda seen: seen.folders_refused)

    def _find_out(self, cases: Sequence[Case]) -> None:
        real_run = self._real_run
        self._advice.update((case_id(case), None) for case in cases)
        if real_run:
            cases = [case for case in cases if self._passes(case, real_run.cases)]
        if untried := [case for case in cases if case_id(case) not in self._unconfined]:
            self._run_unconfined(untried)
        goals = {}
        for case in cases:
            if self._passes(case, self._unconfined[case_id(case)].cases):
                goals[case_id(case)] = partial(self._is_passed_in, case)
            elif real_run:
                self._advice[case_id(case)] = "passes in the project, but not in a copy of it"
        working = [case for case in cases if case_id(case) in goals]
        ways = self._search(self._selection(working)).ways_out(goals)
        for case in working:
            self._advice[case_id(case)] = self._advice_on(case, ways[case_id(case)])

    def _is_passed_in(self, case: Case, seen: Observation) -> bool:
        return self._passes(case, seen.cases)

    def _advice_on(self, case: Case, way: WayOut) -> str | None:
        if way.is_needed:
            return way.advice(self._name, self._check)
        return "is skipped only in the scratch copy" if case.status == "skipped" else None

    def first_held_back(self, cases: Sequence[Case]) -> tuple[Case, str] | None:
        """One that the copy or the confinement keeps from passing, with a phrase that can follow its name."""
        if new := [case for case in cases if case_id(case) not in self._advice]:
            self._find_out(new)
        for case in cases:
            if advice := self._advice[case_id(case)]:
                return case, advice
        return None

    def why_no_result(self, only: Selection, fault: str) -> str | None:
        """For a check that gave no report with nothing taken out. None if it now works, unaltered and confined."""
        if install := self._workbench.missing_install(self._check):
            return f'check "{self._name}" has no environment yet: run `{install}`'
        unconfined = self._check._replace(confine=False)
        if not self._check.confine or self._workbench.run_unaltered(unconfined, only).fault:
            return f'check "{self._name}" has no result: {fault}'
        [way] = self._search(only).ways_out({"a report": lambda seen: not seen.fault}).values()
        return f"the test runner {way.advice(self._name, self._check)}" if way.is_needed else None
