"""Runs one check for its goals: first the changed tests, then tagged and related files, and last the whole suite."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from auditor.act.test_runners.shape import Selection
from auditor.knockout.languages.shape import Knockout
from auditor.knockout.measured import Caught, CodeGoal, Goal, NotTried, Outcome, TestGoal
from auditor.knockout.model import Change, Piece
from auditor.knockout.run.baselines import Baselines
from auditor.knockout.run.checks import UsableCheck
from auditor.knockout.run.copies import ProofCopies
from auditor.knockout.run.outcomes import outcome_of
from auditor.knockout.run.reach import Reach
from auditor.knockout.run.record import Record, RunRequest, RunResult
from auditor.knockout.run.schedule import MANY_OTHER_TESTS, next_runs
from auditor.knockout.run.search import Search
from auditor.knockout.wording.naming import own_name
from auditor.model.reason import because

# With code taken out, a loop may never end. Such a run gets this much longer than the run with all the code took.
_TIMEOUT_FACTOR = 4
_TIMEOUT_S = 15
_RELATED_FILES = (3, 30)  # how many are tried at first, and then


class Plan(NamedTuple):
    """What the loops of all checks go by."""

    change: Change
    test_tags: Collection[str]  # the tasks' `(test: ...)` tags
    hollow_tests: Collection[str]
    reverts: Sequence[Knockout]
    functions: Mapping[str, Knockout]  # what empties each function that a test may be about


class Loop:
    def __init__(self, copies: ProofCopies, usable: UsableCheck, goals: Sequence[Goal], plan: Plan) -> None:
        self._copies = copies
        self._usable = usable
        self._suite = usable.suite
        self._plan = plan
        self._changed_tests = {test.key for test in plan.change.tests}
        self._open = list(goals)
        self.baselines = Baselines(copies, usable)
        self.outcomes: dict[Goal, list[Outcome]] = defaultdict(list)  # they stand even if the loop is cut short
        self.knockouts: list[Knockout] = []  # those that were run

    def _open_pieces(self) -> list[Piece]:
        return [goal.piece for goal in self._open if isinstance(goal, CodeGoal)]

    def _first_files(self) -> set[str]:
        files = {file.path for file in self._plan.change.work if not file.only_comments}
        real_run = self._usable.real_run
        if real_run and "red" in real_run.entry:  # tests that were written first may be older than the base
            results = self.baselines.held_back.real_results or ()
            files.update(path for result in results if result.failure for path in result.files)
        return files & self._suite.test_files

    def _stages(self) -> Iterator[Sequence[str]]:
        """An empty list of files stands for the whole suite."""
        done = self._first_files()
        if done:
            yield sorted(done)
        if self._plan.test_tags and self._open_pieces():
            tagged = self._suite.files_with_tests_named(self._plan.test_tags)
            if tagged := [path for path in tagged if path not in done]:
                done.update(tagged)
                yield tagged
        for most in _RELATED_FILES:
            if related := [path for path in self._suite.related_to(self._open_pieces()) if path not in done][:most]:
                done.update(related)
                yield related
        is_all_done = done and done >= self._suite.test_files and not self._suite.may_run_doctests(self._usable.check)
        if self._open_pieces() and not is_all_done:
            yield []

    def _baseline(self, only: Selection) -> RunResult:
        baseline = self._copies.run(self._usable.check, self._suite, only)
        may_not_have_built = baseline.fault or any(not result.case.is_test for result in baseline.results)
        if may_not_have_built and self._copies.switches.drop_unsure(self._suite.language):
            return self._copies.run(self._usable.check, self._suite, only)
        return baseline

    def _explained_baseline(self, only: Selection) -> RunResult:
        """Its fault, if it has one, is a whole reason for a row."""
        baseline = self._baseline(only)
        if not baseline.fault:
            return baseline
        if reason := self.baselines.held_back.why_no_result(only, baseline.fault):
            return RunResult(fault=reason)
        baseline = self._baseline(only)  # the unconfined run may have fetched a dependency that was missing
        if not baseline.fault:
            return baseline
        return RunResult(fault=because("no_result_with_our_switches", check=self._usable.name, fault=baseline.fault))

    def _run(self, request: RunRequest, stage: Selection, reach: Reach, timeout_s: float) -> RunResult:
        """No run goes beyond the tests of the baseline."""
        cases = [reach.usable[case].case for case in sorted(request.cases)] if request.is_narrow else ()
        only = Selection(request.files or stage.files, cases, stage.tests)
        rebuilds = any(map(reach.is_reached_unseen, request.knockouts))
        self.knockouts += request.knockouts
        check = self._usable.check._replace(timeout_s=timeout_s)
        return self._copies.run(check, self._suite, only, request.knockouts, rebuilds)

    def _search(self, goals: Sequence[Goal], stage: Selection, baseline: RunResult) -> None:
        reach = Reach(baseline, self.baselines.add(baseline))
        plan = self._plan
        search = Search(reach, Record(), self._changed_tests, plan.reverts, plan.functions, plan.hollow_tests)
        search.record.add(RunRequest("baseline"), baseline)
        timeout_s = min(self._usable.check.timeout_s, _TIMEOUT_S + _TIMEOUT_FACTOR * baseline.duration_s)
        try:
            while requests := next_runs([goal for goal in goals if not search.catch(goal)], search):
                for request in requests:
                    search.record.add(request, self._run(request, stage, reach, timeout_s))
        finally:
            for goal in goals:
                if outcome := outcome_of(goal, search):
                    self.outcomes[goal].append(outcome)
            self._open = [goal for goal in self._open if not self.is_caught(goal)]

    def is_caught(self, goal: Goal) -> bool:
        return any(isinstance(outcome, Caught) for outcome in self.outcomes[goal])

    def _try_likeliest_tests(self) -> None:
        """The changed tests, and those that name the code. They usually notice, and one file can be most of a suite."""
        tests = self._suite.tests_in(self._first_files())
        names = {own_name(piece.definition) for piece in self._open_pieces()}
        keys = {goal.test.key for goal in self._open if isinstance(goal, TestGoal)} | self._changed_tests
        likeliest = [located for located in tests if located.key in keys or names & located.test.mentions]
        has_red = self._usable.real_run is not None and "red" in self._usable.real_run.entry
        if not likeliest or has_red or len(tests) - len(likeliest) < MANY_OTHER_TESTS:
            return
        only = Selection(sorted({located.path for located in likeliest}), tests=[one.test.name for one in likeliest])
        baseline = self._baseline(only)
        ran = {key for result in baseline.results for key in result.keys}
        # A test that needs those before it fails here. Then this run shows nothing, and the whole files are run.
        if baseline.passed and all(located.key in ran for located in likeliest if located.test.mark is None):
            self._search(self._open, only, baseline)

    def run(self) -> None:
        """Raises OutOfTime and NoConfinement."""
        self._try_likeliest_tests()
        for files in self._stages():
            goals = self._open
            if self.baselines.results:  # a task's tests were all in the first run
                goals = [goal for goal in goals if isinstance(goal, CodeGoal)]
            if not goals:
                break
            baseline = self._explained_baseline(Selection(files))
            if baseline.fault:
                for goal in goals:
                    self.outcomes[goal].append(NotTried(baseline.fault))
                break
            self._search(goals, Selection(files), baseline)
        for goal in self._open:
            if not any(isinstance(outcome, NotTried) for outcome in self.outcomes[goal]):
                self.outcomes[goal].append(self.baselines.outcome_with_no_catch(goal))
