"""Where the search for a catch stands, for each goal, among the tests of one baseline."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import Literal, NamedTuple

from auditor.knockout.languages.shape import Knockout
from auditor.knockout.measured import CodeGoal, Goal
from auditor.knockout.run.confirm import Standing, is_on_behaviour, standing_of
from auditor.knockout.run.reach import Reach
from auditor.knockout.run.record import CaseResult, Record, Start, files_holding
from auditor.knockout.run.subject import subject_of
from auditor.knockout.wording.naming import own_name

_SLOW_S = 1.0
_MOST_FILES_TO_READ = 8  # to put their tests in order. Parsing more takes longer than running them.
_MOST_SUSPECTS = 6  # that are followed up for one knock-out

# How a test does with all of the change put back. It is `not_needed` where the test met no other part of the change.
OnBase = Literal["not_needed", "not_run", "fails", "passes", "shows_nothing"]


class FailedTest(NamedTuple):
    """A test that has failed without some code."""

    knockout: Knockout
    failed: CaseResult
    standing: Standing
    on_base: OnBase

    @property
    def could_count(self) -> bool:
        return self.on_base not in ("passes", "shows_nothing")


class Search(NamedTuple):
    reach: Reach
    record: Record
    changed_tests: Collection[str]
    reverts: Sequence[Knockout]  # that together give the base's behaviour
    functions: Mapping[str, Knockout]  # what empties each function with a probe, by its key
    hollow_tests: Collection[str] = ()
    start_for: Callable[[Collection[Knockout]], Start] = lambda knockouts: "fresh"
    may_load: Callable[[str, str], bool] = lambda test_file, path: True

    def knockouts_for(self, goal: Goal) -> Sequence[Knockout]:
        """Those that some test gets to, in the order in which to try them."""
        if isinstance(goal, CodeGoal):
            return list(filter(self.reach.is_reached, goal.knockouts))
        return subject_of(goal, self.reach, self.functions)

    def _may_answer(self, goal: Goal, result: CaseResult) -> bool:
        if isinstance(goal, CodeGoal):
            return goal.only_tests is None or not result.keys.isdisjoint(goal.only_tests)
        return goal.test.key in result.keys

    def _likeliest_first(self, results: Sequence[CaseResult], knockout: Knockout) -> list[CaseResult]:
        name = own_name(knockout.definition)

        may_read_them = len(files_holding(results)) <= _MOST_FILES_TO_READ

        def order(result: CaseResult) -> tuple[bool, ...]:
            is_slow = (self.reach.usable[result.id].case.duration_s or 0) > _SLOW_S
            if not may_read_them:
                return (is_slow,)
            return is_slow, not self.is_changed(result), not result.mentions(name)

        return sorted(results, key=order)

    def is_changed(self, result: CaseResult) -> bool:
        return any(key in self.changed_tests for key in result.keys)

    def _may_be_reaching(self, knockout: Knockout) -> list[CaseResult]:
        """Code that ran outside any test could matter to each test that can load it."""
        seen = self.reach.seen_reaching(knockout)
        if not self.reach.is_reached_unseen(knockout):
            return seen
        usable = list(self.reach.usable.values())
        files = {path for path in files_holding(usable) if self.may_load(path, knockout.path)}
        if not files:  # something loaded it, so we cannot tell what
            return usable
        files.update(path for result in seen for path in result.files)
        return [result for result in usable if not files.isdisjoint(result.files)]

    def tests_to_try(self, goal: Goal, knockout: Knockout) -> list[CaseResult]:
        if not isinstance(goal, CodeGoal):
            return self.reach.cases_of(goal.test.key)
        results = [result for result in self._may_be_reaching(knockout) if self._may_answer(goal, result)]
        return self._likeliest_first(results, knockout)

    def standing(self, goal: Goal, knockout: Knockout, result: CaseResult) -> Standing:
        standing = standing_of(knockout, self.record.trials[result.id], not isinstance(goal, CodeGoal))
        is_hollow = standing in ("suspected", "caught") and any(key in self.hollow_tests for key in result.keys)
        return "hollow" if is_hollow else standing

    def other_reverts_met(self, knockout: Knockout, failed: CaseResult) -> list[Knockout]:
        """Half a change can fail a test that neither whole version fails. These could be the other half."""
        others = [other for other in self.reverts if other.key != knockout.key]
        if not others:
            return []
        trials = [trial for trial in self.record.trials[failed.id] if trial.request.knockouts == (knockout,)]
        met = self.reach.may_have_met(failed, trials[0].hits)
        found = []
        for other in others:
            has_lost_its_probe = knockout.kind == "revert" and other.path == knockout.path
            ran_on_loading = other.definition.kind != "function" and self.reach.is_reached(other)
            if other.key in met or has_lost_its_probe or ran_on_loading:
                found.append(other)
        return found

    def _on_base(self, goal: Goal, knockout: Knockout, failed: CaseResult) -> OnBase:
        if not (isinstance(goal, CodeGoal) and goal.reverts_to_base and self.other_reverts_met(knockout, failed)):
            return "not_needed"
        if not self.record.was_asked("control", knockout, failed.id, False):
            return "not_run"
        trials = [trial for trial in self.record.trials[failed.id] if trial.request.purpose == "control"]
        results = [trial.result for trial in trials if failed.id in trial.request.cases]
        if any(result.passed for result in results):
            return "passes"
        return "fails" if any(map(is_on_behaviour, results)) else "shows_nothing"

    def attempts(self, goal: Goal, knockout: Knockout) -> Iterator[FailedTest]:
        """The likeliest first."""
        failures = self.record.failed_without[knockout].values()
        failed = [result for result in failures if result.id in self.reach.usable and self._may_answer(goal, result)]
        for result in self._likeliest_first(failed, knockout):
            standing = self.standing(goal, knockout, result)
            on_base = self._on_base(goal, knockout, result) if standing in ("suspected", "caught") else "not_needed"
            yield FailedTest(knockout, result, standing, on_base)

    def suspects(self, goal: Goal) -> Iterator[FailedTest]:
        """The attempts that are a catch, or may yet prove to be one."""
        for knockout in self.knockouts_for(goal):
            attempts = (attempt for attempt in self.attempts(goal, knockout) if attempt.could_count)
            doubted = (attempt for attempt in attempts if attempt.standing in ("caught", "suspected", "flaky"))
            yield from (attempt for attempt in islice(doubted, _MOST_SUSPECTS) if attempt.standing != "flaky")

    def catch(self, goal: Goal) -> FailedTest | None:
        caught = (attempt for attempt in self.suspects(goal) if attempt.standing == "caught")
        return next((attempt for attempt in caught if attempt.on_base != "not_run"), None)
