"""Runs one check for its goals, one stage of its tests after another."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from auditor.act.test_runners.shape import Selection
from auditor.knockout.change.files import Files
from auditor.knockout.languages.shape import Knockout
from auditor.knockout.measured import Caught, CodeGoal, Goal, NotTried, Outcome
from auditor.knockout.model import Change
from auditor.knockout.run.baselines import Baselines
from auditor.knockout.run.checks import UsableCheck
from auditor.knockout.run.copies import ProofCopies
from auditor.knockout.run.loaders import Loaders
from auditor.knockout.run.outcomes import outcome_of
from auditor.knockout.run.reach import Reach
from auditor.knockout.run.record import Record, RunRequest, RunResult, Start, files_holding
from auditor.knockout.run.remembered import Remembered, Reuse
from auditor.knockout.run.reuse import add_earlier_misses, earlier_catch, remember_catch, remember_misses
from auditor.knockout.run.schedule import next_runs
from auditor.knockout.run.search import Search
from auditor.knockout.run.stages import Stages
from auditor.model.reason import because

# With code taken out, a loop may never end. Such a run gets this many times what the run with all the code took.
_TIMEOUT_FACTOR = 4


class Plan(NamedTuple):
    """What the loops of all checks go by."""

    change: Change
    test_tags: Collection[str]  # the tasks' `(test: ...)` tags
    hollow_tests: Collection[str]
    reverts: Sequence[Knockout]
    functions: Mapping[str, Knockout]  # what empties each function that a test may be about
    reuse: Reuse | None


class Loop:
    def __init__(
        self, copies: ProofCopies, usable: UsableCheck, goals: Sequence[Goal], plan: Plan, files: Files
    ) -> None:
        self._copies = copies
        self._usable = usable
        self._suite = usable.suite
        self._plan = plan
        self._changed_tests = {test.key for test in plan.change.tests}
        self._open = list(goals)
        self._loaders = Loaders(files, usable.suite, usable.check)
        self._stages = Stages(usable, plan.change, plan.test_tags, self._loaders)
        self._warmth = copies.warmth_for(usable.check, usable.suite)
        self._capped: dict[Knockout, RunResult] = {}  # the runs that hit a cap, which are not made again
        self._remembered = plan.reuse and self._earlier_proofs(files, plan.reuse)
        self.baselines = Baselines(copies, usable)
        self.outcomes: dict[Goal, list[Outcome]] = defaultdict(list)  # they stand even if the loop is cut short
        self.knockouts: list[Knockout] = []  # those that were run

    def _earlier_proofs(self, files: Files, reuse: Reuse) -> Remembered | None:
        conditions = self._copies.conditions_of(self._usable.check)
        if conditions is None:
            return None
        return Remembered(files, conditions, self._suite, self._loaders, self._copies.switches.probed_functions, reuse)

    def _start_for(self, knockouts: Collection[Knockout]) -> Start:
        return self._warmth.start_for(knockouts) if self._warmth else "fresh"

    def _baseline(self, only: Selection) -> RunResult:
        if self._warmth:  # the likeliest tests are among those of the first stage
            self._warmth.aim_at(Selection(self._stages.first_files) if only.tests else only)
        baseline = self._copies.run(self._usable.check, self._suite, only, warmth=self._warmth)
        may_not_have_built = baseline.fault or any(not result.case.is_test for result in baseline.results)
        if may_not_have_built and self._copies.switches.drop_unsure(self._suite.language):
            return self._copies.run(self._usable.check, self._suite, only)
        return baseline

    def _needs_fresh_processes(self, baseline: RunResult, only: Selection) -> bool:
        """Whether a test fails in the warm runner, passes outside it, and fails in it again. Otherwise it is flaky."""
        failed = self.baselines.failing_only_here(baseline) if baseline.start != "fresh" else []
        if not failed:
            return False
        their_files = only._replace(files=files_holding(failed) or only.files)
        again = self._copies.run(self._usable.check, self._suite, their_files, warmth=self._warmth)
        failed_again = {result.id for result in again.results if result.failure}
        return any(result.id in failed_again for result in failed)

    def _trusted_baseline(self, only: Selection) -> RunResult:
        baseline = self._baseline(only)
        if self._warmth and self._needs_fresh_processes(baseline, only):
            self._warmth.give_up()
            return self._baseline(only)
        return baseline

    def _explained_baseline(self, only: Selection) -> RunResult:
        """Its fault, if it has one, is a whole reason for a row."""
        baseline = self._trusted_baseline(only)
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
        cases = [reach.usable[case].case for case in request.cases] if request.is_narrow else ()
        only = stage._replace(
            files=request.files or stage.files,
            cases=cases,
            most_failures=request.most_failures,
            is_brief=bool(request.knockouts),
        )
        rebuilds = any(map(reach.is_reached_unseen, request.knockouts))
        self.knockouts += request.knockouts
        check = self._usable.check._replace(timeout_s=timeout_s)
        warmth = None if request.start == "fresh" else self._warmth
        return self._copies.run(check, self._suite, only, request.knockouts, rebuilds, warmth)

    def _new_search(self, baseline: RunResult) -> Search:
        plan = self._plan
        record = Record()
        record.add(RunRequest("baseline"), baseline)
        record.faults |= self._capped
        return Search(
            reach=Reach(baseline, self.baselines.add(baseline)),
            record=record,
            changed_tests=self._changed_tests,
            reverts=plan.reverts,
            functions=plan.functions,
            hollow_tests=plan.hollow_tests,
            start_for=self._start_for,
            may_load=self._loaders.may_load,
        )

    def _still_to_search(self, goals: Sequence[Goal], search: Search) -> Sequence[Goal]:
        """Those that no earlier proof has settled."""
        if not self._remembered:
            return goals
        for goal in goals:
            if caught := earlier_catch(goal, search, self._remembered):
                self.outcomes[goal].append(caught)
        goals = [goal for goal in goals if not self.is_caught(goal)]
        add_earlier_misses(goals, search, self._remembered)
        return goals

    def _remember(self, goals: Sequence[Goal], search: Search) -> None:
        if not self._remembered:
            return
        has_switch = self._copies.switches.has_switch
        remember_misses(search, has_switch, self._remembered)
        for goal in goals:
            if catch := search.catch(goal):
                remember_catch(goal, catch, search, has_switch, self._remembered)

    def _search(self, goals: Sequence[Goal], stage: Selection, baseline: RunResult) -> None:
        search = self._new_search(baseline)
        goals = self._still_to_search(goals, search)
        usual_s = baseline.duration_s + (self._warmth.start_up_s if self._warmth else 0)
        timeout_s = min(self._usable.check.timeout_s, self._suite.runner.patience_s + _TIMEOUT_FACTOR * usual_s)
        try:
            uncaught = list(goals)
            while requests := next_runs(uncaught, search):
                for request in requests:
                    search.record.add(request, self._run(request, stage, search.reach, timeout_s))
                uncaught = [goal for goal in uncaught if not search.catch(goal)]
        finally:
            for goal in goals:
                if outcome := outcome_of(goal, search):
                    self.outcomes[goal].append(outcome)
            self._open = [goal for goal in self._open if not self.is_caught(goal)]
            self._capped = {one: seen for one, seen in search.record.faults.items() if seen.fault_kind == "cap"}
            self._remember(goals, search)

    def is_caught(self, goal: Goal) -> bool:
        return any(isinstance(outcome, Caught) for outcome in self.outcomes[goal])

    def _try_likeliest_tests(self) -> None:
        likeliest = self._stages.likeliest_tests(self._open)
        if not likeliest:
            return
        only = Selection(sorted({located.path for located in likeliest}), tests=[one.test.name for one in likeliest])
        baseline = self._baseline(only)
        ran = {key for result in baseline.results for key in result.keys}
        # A test that needs those before it fails here. Then this run shows nothing, and the whole files are run.
        if baseline.passed and all(located.key in ran for located in likeliest if located.test.mark is None):
            self._search(self._open, only, baseline)

    def _run_stages(self) -> None:
        self._try_likeliest_tests()
        for stage in self._stages.each(lambda: self._open):
            goals = self._open
            if self.baselines.results:  # a task's tests were all in the first run
                goals = [goal for goal in goals if isinstance(goal, CodeGoal)]
            if not goals:
                break
            baseline = self._explained_baseline(stage)
            if baseline.fault:
                for goal in goals:
                    self.outcomes[goal].append(NotTried(baseline.fault))
                break
            self._search(goals, stage, baseline)

    def run(self) -> None:
        """Raises OutOfTime and NoConfinement."""
        try:
            self._run_stages()
        finally:
            if self._warmth:
                self._warmth.close()
            if self._remembered:
                self._remembered.save()
        for goal in self._open:
            if not any(isinstance(outcome, NotTried) for outcome in self.outcomes[goal]):
                self.outcomes[goal].append(self.baselines.outcome_with_no_catch(goal))
