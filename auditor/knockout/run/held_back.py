"""Tests that do not pass in the scratch copy with nothing taken out. Is that their own fault, or ours?

Only an unaltered, unconfined run can say. `finish` and `gate` have just made one, and `prove` makes one in a new copy.
"""

from collections.abc import Sequence
from functools import partial

from auditor.act.copying.python_environments import missing_install
from auditor.act.test_runners.shape import Selection
from auditor.act.ways_out import WayOut, WaySearch
from auditor.knockout.run.checks import UsableCheck
from auditor.knockout.run.copies import ProofCopies
from auditor.knockout.run.record import CaseId, CaseResult, RunResult
from auditor.model.config import Check
from auditor.model.reason import Reason, because


def _identity(result: CaseResult) -> CaseId:
    """Files that do not load are all alike, since a report may name one by its place in a copy."""
    return result.id if result.case.is_test else ()


def _failing_again(failed: Sequence[CaseResult], results: Sequence[CaseResult]) -> list[CaseResult]:
    """Each with the failure that it has among `results`."""
    never_passed = [result for result in results if result.failure and "passed" not in result.case.attempts]
    again = {_identity(result): result for result in never_passed} | {result.id: result for result in never_passed}
    twins = ((result, again.get(result.id) or again.get(_identity(result))) for result in failed)
    return [result._replace(failure=twin.failure) for result, twin in twins if twin]


def _passes(result: CaseResult, others: Sequence[CaseResult]) -> bool:
    passed = (other for other in others if other.passed)
    if result.case.is_test:
        return any(other.id == result.id for other in passed)
    return any(not set(other.files).isdisjoint(result.files) for other in passed)


def _is_passed_in(result: CaseResult, seen: RunResult) -> bool:
    return _passes(result, seen.results)


class HeldBack:
    def __init__(self, copies: ProofCopies, usable: UsableCheck) -> None:
        self._copies = copies
        self._name, self._check, self._suite, real_run = usable
        self.real_results = list(map(self._suite.result_of, real_run.cases)) if real_run else None
        self._unconfined: dict[CaseId, RunResult] = {}  # for each case, the latest such run that took it in
        self._really_failing: dict[CaseId, CaseResult | None] = {}
        self._advice: dict[CaseId, Reason | None] = {}
        self.has_crashed = False  # whether the check gives no report, even unaltered and unconfined

    def _selection(self, results: Sequence[CaseResult]) -> Selection:
        """A test that failed may need those before it. One that was skipped is only asked whether it runs."""
        cases = [result.case for result in results]
        are_all_skipped = all(case.status == "skipped" and case.is_test for case in cases)
        return Selection(self._suite.files_run_with(results), cases if are_all_skipped else ())

    def _run_unaltered(self, only: Selection, check: Check) -> RunResult:
        return self._copies.run_unaltered(check, self._suite, only)

    def _run_unconfined(self, results: Sequence[CaseResult]) -> RunResult:
        seen = self._run_unaltered(self._selection(results), self._check._replace(confine=False))
        self._unconfined.update((result.id, seen) for result in results)
        return seen

    def really_failing(self, failed: Sequence[CaseResult]) -> list[CaseResult]:
        """Those that fail unaltered and unconfined too, as often as the check would try them."""
        if self.real_results is not None:
            return _failing_again(failed, self.real_results)
        new = [result for result in failed if result.id not in self._really_failing]
        self._really_failing.update((result.id, None) for result in new)
        for _ in range(1 + self._check.retries):
            if new:
                new = _failing_again(new, self._run_unconfined(new).results)
        self._really_failing.update((result.id, result) for result in new)
        return [again for result in failed if (again := self._really_failing[result.id])]

    def _search(self, only: Selection) -> WaySearch[RunResult]:
        return WaySearch(self._check, partial(self._run_unaltered, only), lambda seen: seen.folders_refused)

    def _find_out(self, results: Sequence[CaseResult]) -> None:
        self._advice.update((result.id, None) for result in results)
        if self.real_results is not None:
            results = [result for result in results if _passes(result, self.real_results)]
        if untried := [result for result in results if result.id not in self._unconfined]:
            self._run_unconfined(untried)
        working = []
        for result in results:
            if _is_passed_in(result, self._unconfined[result.id]):
                working.append(result)
            elif self.real_results is not None:
                self._advice[result.id] = because("fails_in_any_copy")
        aims = {result.id: partial(_is_passed_in, result) for result in working}
        ways = self._search(self._selection(working)).ways_out(aims)
        for result in working:
            self._advice[result.id] = self._advice_on(result, ways[result.id])

    def _advice_on(self, result: CaseResult, way: WayOut) -> Reason | None:
        if way.is_needed:
            return because("needs_a_way_out", advice=way.advice(self._name, self._check))
        return because("skipped_only_in_copy") if result.case.status == "skipped" else None

    def first_held_back(self, results: Sequence[CaseResult]) -> tuple[CaseResult, Reason] | None:
        """One that the copy or the confinement keeps from passing, with a phrase that can follow its name."""
        if new := [result for result in results if result.id not in self._advice]:
            self._find_out(new)
        for result in results:
            if advice := self._advice[result.id]:
                return result, advice
        return None

    def why_unreliable(self, result: CaseResult) -> Reason:
        """For a test that failed in the altered copy alone. It is a phrase that can follow the test's name."""
        if result.failure:
            again = self._copies.run(self._check, self._suite, self._selection([result]))
            if not _is_passed_in(result, again):
                return because("fails_with_our_switches", error=result.failure.error_type)
        return because("is_flaky")

    def why_no_result(self, only: Selection, fault: Reason) -> Reason | None:
        """For a check that gave no report with nothing taken out. None if it now works, unaltered and confined."""
        if install := missing_install(self._check, self._copies.project.root / self._check.cwd):
            return because("check_has_no_environment", check=self._name, command=install)
        unconfined = self._run_unaltered(only, self._check._replace(confine=False))
        if unconfined.fault:
            self.has_crashed = unconfined.fault_kind == "no_report" and self.real_results is None
            return because("check_has_no_result", check=self._name, fault=fault)
        [way] = self._search(only).ways_out({"a report": lambda seen: not seen.fault}).values()
        return because("runner_needs_a_way_out", advice=way.advice(self._name, self._check)) if way.is_needed else None
