"""What one check's runs with nothing taken out showed, and what that means for a goal that no test caught."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from auditor.knockout.measured import CodeGoal, Flaky, Hit, NotReached, NotRun, NotTried, Outcome, RedTest, TestGoal
from auditor.knockout.run.checks import UsableCheck
from auditor.knockout.run.copies import ProofCopies
from auditor.knockout.run.held_back import HeldBack
from auditor.knockout.run.record import CaseId, CaseResult, RunResult
from auditor.model.reason import Reason, because


def _error_type(failed: CaseResult) -> str:
    assert failed.failure
    return failed.failure.error_type


def _is_skipped_on_purpose(result: CaseResult) -> bool:
    if result.case.status != "skipped":
        return False
    return result.case.expected_to_fail or any(located.test.mark == "skip" for located in result.tests)


class Baselines:
    def __init__(self, copies: ProofCopies, usable: UsableCheck) -> None:
        self._copies = copies
        self._usable = usable
        self._suite = usable.suite
        self.held_back = HeldBack(copies, usable)
        self.results: list[CaseResult] = []
        self.hits: list[Hit] = []
        self.red: dict[CaseId, RedTest] = {}
        self._loaded: set[str] = set()
        self._reached: dict[CaseId, set[str]] = {}  # by the tests that are no proof
        self._unreliable: dict[CaseId, CaseResult] = {}
        self._why_unreliable = cache(lambda case: self.held_back.why_unreliable(self._unreliable[case]))

    def _is_known_failure(self, result: CaseResult) -> bool:
        return self._copies.is_known_failure(result.case, self._usable.check)

    def _new_failures(self, baseline: RunResult) -> list[CaseResult]:
        failed = [result for result in baseline.results if result.failure and result.id not in self.red]
        return [result for result in failed if not self._is_known_failure(result)]

    def failing_only_here(self, baseline: RunResult) -> list[CaseResult]:
        """Those of its tests that failed, and that pass in an unaltered run."""
        failed = self._new_failures(baseline)
        really_failing = {result.id for result in self.held_back.really_failing(failed)}
        return [result for result in failed if result.id not in really_failing]

    def add(self, baseline: RunResult) -> list[CaseResult]:
        """Gives those of its results that may serve as proof."""
        self.results += baseline.results
        self.hits += baseline.hits
        self._loaded |= baseline.loaded
        every_result = [*self.results, *(self.held_back.real_results or ())]
        ever_failed = {result.id for result in every_result if result.failure or "failed" in result.case.attempts}
        reached = defaultdict(set)
        for hit in baseline.hits:
            reached[hit.test].add(hit.probe)
        usable = []
        for result in baseline.results:
            if result.id in ever_failed or self._is_known_failure(result):
                self._unreliable[result.id] = result
                self._reached[result.id] = reached[result.run_time_key] if result.run_time_key else set()
            elif result.passed:
                usable.append(result)
        for result in self.held_back.really_failing(self._new_failures(baseline)):
            self.red[result.id] = self._as_red(result)
        return usable

    def reached_unnamed(self, wanted: Collection[str]) -> set[str]:
        """Of the wanted functions."""
        by_key = {result.run_time_key: result for result in self.results if result.run_time_key}
        found = set()
        for hit in (hit for hit in self.hits if hit.probe in wanted):
            result = by_key.get(hit.test)
            name = re.split(r"::|\.", hit.probe)[-1]
            if hit.probe not in found and result and result.tests and not result.mentions(name):
                found.add(hit.probe)
        return found

    def _as_red(self, result: CaseResult) -> RedTest:
        failure = result.failure
        assert failure
        real_run = self._usable.real_run
        written_first = real_run.entry.get("red", ()) if real_run else ()
        is_sound = failure.kind == "assertion" or (failure.kind != "timeout" and not failure.blames_surroundings)
        return RedTest(
            name=result.name,
            keys=result.keys,
            mentions={name for located in result.tests for name in located.test.mentions},
            reached=self._reached[result.id],
            error_type=failure.error_type,
            is_its_own_fault=real_run is not None or is_sound,
            is_written_first=bool(written_first)
            and (result.case.bare_name in written_first or not result.case.is_test),
        )

    def _not_passing(self, results: Sequence[CaseResult]) -> list[CaseResult]:
        """Those for which the copy or the confinement may be to blame."""
        found = {result.id: result for result in results if not result.passed and not _is_skipped_on_purpose(result)}
        return [result for result in found.values() if result.id not in self.red and not self._is_known_failure(result)]

    def _not_loading(self, results: Sequence[CaseResult]) -> Iterator[Outcome]:
        """The tests that did not load might have noticed, so nothing is shown to be untested."""
        for result in results:
            if not result.case.is_test and result.failure and result.id not in self.red:
                yield NotTried(because("some_tests_do_not_load", error=_error_type(result)))

    def _no_proof(self, result: CaseResult, called: object) -> Outcome:
        if self._is_known_failure(result):
            return NotTried(because("about_test", test=called, phrase=because("is_a_known_failure")))
        return Flaky(because("about_test", test=called, phrase=self._why_unreliable(result.id)))

    def _not_loaded(self, path: str) -> Outcome:
        cause: Reason = self._copies.build_fault or because("something_stands_in")
        return NotTried(because("file_was_not_loaded", path=path, cause=cause))

    def _about_test(self, goal: TestGoal) -> Iterator[Outcome]:
        results = [result for result in self.results if goal.test.key in result.keys]
        if held_back := self.held_back.first_held_back(self._not_passing(results)):
            yield NotTried(because("about_test", test=because("it"), phrase=held_back[1]))
        yield from self._not_loading(results)
        for result in results:
            if result.id in self._unreliable and result.id not in self.red:
                yield self._no_proof(result, because("it"))
        if not any(result.passed for result in results):
            yield NotRun(because("is_skipped_here") if results else because("no_check_runs_it"))
        sources = self._suite.sources_used_by([goal.path], with_plain_paths=False)
        if sources and self._loaded.isdisjoint(sources):
            yield self._not_loaded(sources[0])
        yield NotReached(because("test_calls_nothing", test=goal.test.test.name))

    def _should_have_loaded(self, path: str) -> bool:
        files = {file for result in self.results if result.case.status != "skipped" for file in result.files}
        if any(path in self._suite.used_by(file, with_plain_paths=False) for file in files):
            return True
        return not self._loaded and path in self._suite.sources_used_by(files, with_plain_paths=False)

    def _about_code(self, goal: CodeGoal) -> Iterator[Outcome]:
        piece = goal.piece
        name = piece.definition.name.rpartition(".")[2]
        for red in self.red.values():
            if piece.key in red.reached or name in red.mentions:
                yield NotTried(because("test_is_red", test=red.name, error=red.error_type))
        # A test that stopped early has not shown what it would get to. Those that name the code come first.
        stopped = [result for result in self._not_passing(self.results) if self._suite.may_reach(result, piece.path)]
        if held_back := self.held_back.first_held_back(sorted(stopped, key=lambda one: not one.mentions(name))):
            yield NotTried(because("about_test", test=held_back[0].name, phrase=held_back[1]))
        yield from self._not_loading(self.results)
        for result in self._unreliable.values():
            is_about_it = piece.key in self._reached[result.id] or (result.failure and result.mentions(name))
            if is_about_it and result.id not in self.red:
                yield self._no_proof(result, result.name)
        has_a_result = any(red.is_its_own_fault for red in self.red.values())
        if self.results and not has_a_result and not any(result.passed for result in self.results):
            errors = (_error_type(result) for result in self.results if result.failure)
            yield NotTried(because("no_test_passes", cause=next(errors, because("all_are_skipped"))))
        if piece.path not in self._loaded and self._should_have_loaded(piece.path):
            yield self._not_loaded(piece.path)
        if piece.is_function:
            yield NotReached(because("no_test_calls", name=piece.definition.name))
        yield NotReached(because("no_test_loads", path=piece.path))

    def outcome_with_no_catch(self, goal: CodeGoal | TestGoal) -> Outcome:
        """The first that applies. It may take a run to tell why a test does not pass."""
        return next(self._about_code(goal) if isinstance(goal, CodeGoal) else self._about_test(goal))
