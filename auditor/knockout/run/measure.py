"""Sets a scratch copy up, and gives each goal to the checks that could reach it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import NamedTuple

from auditor.act.test_runners.shape import Selection
from auditor.errors import Refused, UsageError
from auditor.knockout.change.files import Files, Listing
from auditor.knockout.languages import language_of
from auditor.knockout.languages.shape import Knockout
from auditor.knockout.measured import (
    Caught,
    CodeGoal,
    Goal,
    Measured,
    NotTried,
    OldResult,
    Outcome,
    TestGoal,
    Unnoticed,
    surest,
)
from auditor.knockout.model import Change, ChangedTest
from auditor.knockout.plan.pieces import reverts_of
from auditor.knockout.run.bench import Limits, OutOfTime
from auditor.knockout.run.checks import UsableCheck, assign, check_names, suites_of, why_unusable
from auditor.knockout.run.copies import ProofCopies
from auditor.knockout.run.loop import Loop, Plan
from auditor.knockout.run.old_tests import NoOldResults, OldTests
from auditor.knockout.run.remembered import Reuse
from auditor.knockout.run.suite import Suite
from auditor.model.config import Check
from auditor.model.reason import Reason, because
from auditor.model.run import Run
from auditor.read.files import Unreadable
from auditor.read.project import Project
from auditor.system.confinement.probe import NoConfinement

Assignments = Sequence[tuple[UsableCheck, list[Goal]]]


class Job(NamedTuple):
    change: Change
    base: Listing | None  # None where no task is examined, so that no old test is worth a run
    hollow_tests: Collection[str]  # the keys of those that are never evidence
    goals: Sequence[Goal]
    test_tags: Collection[str]
    needs_checks: bool  # for a task that only asks to run a check
    real_runs: Mapping[str, Run] | None  # the checks that have just run on this content
    reuse: Reuse | None  # None finds everything out again


def _functions_under_test(change: Change, suite: Suite, goals: Sequence[Goal]) -> Iterator[Knockout]:
    test_files = {goal.path for goal in goals if isinstance(goal, TestGoal)}
    if not test_files:
        return
    changed = [piece.path for piece in change.pieces if piece.path.endswith(suite.language.endings)]
    for path in dict.fromkeys([*changed, *suite.sources_used_by(test_files)]):
        for definition in suite.outline_of(path).definitions:
            if definition.kind == "function" and not definition.stub:
                yield Knockout(path, definition, "empty")


def _plan(job: Job, assignments: Assignments) -> tuple[Plan, list[Knockout]]:
    """With the knock-outs to put switches in for. The switch that empties a function is its probe."""
    code_goals = [goal for _, goals in assignments for goal in goals if isinstance(goal, CodeGoal)]
    reverts = []
    if any(goal.reverts_to_base for goal in code_goals):
        endings = tuple(ending for usable, _ in assignments for ending in usable.suite.language.endings)
        reverts = [knockout for knockout in reverts_of(job.change) if knockout.path.endswith(endings)]
    functions: dict[str, Knockout] = {}
    for usable, goals in assignments:
        functions |= {knockout.key: knockout for knockout in _functions_under_test(job.change, usable.suite, goals)}
    knockouts = [*(knockout for goal in code_goals for knockout in goal.knockouts), *reverts]
    probes = [Knockout(found.path, found.definition, "empty") for found in knockouts]
    probes = [probe for probe in probes if probe.definition.kind == "function"]
    plan = Plan(job.change, job.test_tags, job.hollow_tests, reverts, functions, job.reuse)
    return plan, [*knockouts, *probes, *functions.values()]


def _passes(copies: ProofCopies, check: Check, suite: Suite | None) -> bool:
    only = Selection() if check.known_failures else None  # a Selection goes on past a failure
    if only is None and suite and suite.runner.stops_early:
        only = Selection(most_failures=1, is_brief=True)
    with suppress(NoConfinement):
        if check.confine and copies.run_unaltered(check, suite, only).passed:
            return True
    unconfined = check._replace(confine=False)
    return any(copies.run_unaltered(unconfined, suite, only).passed for _ in range(1 + check.retries))


class _Measuring:
    def __init__(self, job: Job, project: Project, files: Files) -> None:
        self._job = job
        self._project = project
        self._files = files
        real_runs = job.real_runs or {}
        self._names = check_names(project.config, real_runs)
        self._suites = suites_of(project.config, self._names, files)
        checks = project.config.checks
        self._usable = [UsableCheck(name, checks[name], one, real_runs.get(name)) for name, one in self._suites.items()]
        self._assignments = assign(project.config, self._usable, job.goals)
        self._outcomes: dict[Goal, list[Outcome]] = {goal: [] for goal in job.goals}
        self._unfinished = {usable.name: goals for usable, goals in self._assignments}
        self._loops: dict[str, Loop] = {}
        self._passed_checks = {name: run.passed for name, run in real_runs.items()}
        self._timed_out = False
        self._interrupted = False
        self._old_results: list[OldResult] = []
        self._old_tests: dict[str, OldTests] = {}
        for usable in self._usable:
            old_tests = OldTests(job.change, files, job.base, usable) if job.base else None
            if old_tests and old_tests.is_worth_a_run:
                self._old_tests[usable.name] = old_tests
        self._without_old_results = dict.fromkeys(self._old_tests, because("was_not_got_to"))

    def _run_old_tests(self, copies: ProofCopies) -> None:
        for name, old_tests in self._old_tests.items():
            try:
                self._old_results += old_tests.results(copies)
                del self._without_old_results[name]
            except NoOldResults as error:
                self._without_old_results[name] = error.fault
            except NoConfinement as error:
                self._without_old_results[name] = because("no_confinement", why=str(error))

    def _run_loop(self, copies: ProofCopies, usable: UsableCheck, goals: Sequence[Goal], plan: Plan) -> None:
        goals = [goal for goal in goals if not any(isinstance(outcome, Caught) for outcome in self._outcomes[goal])]
        loop = self._loops[usable.name] = Loop(copies, usable, goals, plan, self._files)
        try:
            if goals:
                loop.run()
        except NoConfinement as error:
            for goal in goals:
                self._outcomes[goal].append(NotTried(because("no_confinement", why=str(error)), is_left_to_gate=True))
        finally:
            for goal in goals:
                self._outcomes[goal] += loop.outcomes[goal]
        del self._unfinished[usable.name]

    def _run_all(self, limits: Limits) -> None:
        runs_checks = self._job.needs_checks and self._job.real_runs is None
        if not self._assignments and not runs_checks and not self._old_tests:
            return
        plan, knockouts = _plan(self._job, self._assignments)
        with ExitStack() as cleanup:
            copies = ProofCopies(self._project, self._files, knockouts, limits, cleanup)
            with limits.lifted():  # the clock must hide nothing that blocks
                self._run_old_tests(copies)
            for usable, goals in self._assignments:
                self._run_loop(copies, usable, goals, plan)
            for name in self._names if runs_checks else ():
                self._passed_checks[name] = _passes(copies, self._project.config.checks[name], self._suites.get(name))

    def run(self, limits: Limits) -> None:
        try:
            self._run_all(limits)
            return
        except OutOfTime:
            self._timed_out = True
            given_up = NotTried(because("time_ran_out"))
        except KeyboardInterrupt:
            self._interrupted = True
            given_up = NotTried(because("was_interrupted"))
        except (OSError, Refused, UsageError, Unreadable) as error:
            given_up = NotTried(because("no_scratch_copy", error=str(error)))
        for goals in self._unfinished.values():
            for goal in goals:
                self._outcomes[goal].insert(0, given_up)

    def _has_run(self, goal: TestGoal) -> bool:
        return any(isinstance(outcome, Caught | Unnoticed) for outcome in self._outcomes[goal])

    def _why_it_may_break_an_old_test(self, goal: Goal) -> Reason | None:
        """An edit of old code is not proved while a test that it broke could be hidden."""
        if not isinstance(goal, CodeGoal) or goal.piece.is_new:
            return None
        for usable, goals in self._assignments:
            fault = self._without_old_results.get(usable.name)
            if fault and goal in goals:
                return because("old_tests_have_no_result", check=usable.name, fault=fault)
        return None

    def _outcome_of(self, goal: Goal) -> Outcome:
        if isinstance(goal, TestGoal) and goal.test.test.browser_suite and not self._has_run(goal):
            return NotTried(because("is_a_browser_test", suite=goal.test.test.browser_suite))
        language = language_of(goal.path)
        assert language
        checks = [usable for usable in self._usable if usable.suite.language is language]
        if not self._outcomes[goal]:
            if checks:
                return NotTried(because("no_check_of_this_file", language=language.name))
            return NotTried(because("no_check_for_language", language=language.name))
        outcome = surest(self._outcomes[goal])
        if isinstance(outcome, Caught) and (reason := self._why_it_may_break_an_old_test(goal)):
            return NotTried(reason)
        is_in_doctest = isinstance(goal, CodeGoal) and goal.piece.key in self._job.change.in_doctests
        runs_doctests = any(usable.suite.runner.runs_doctests(usable.check) for usable in checks)
        if isinstance(outcome, Unnoticed) and is_in_doctest and not runs_doctests:
            return NotTried(because("only_a_doctest"))
        return outcome

    def _new_tests_not_run(self) -> list[ChangedTest]:
        """Nothing is said of a package whose report was not read."""
        new = [test for test in self._job.change.tests if test.is_new and test.test.mark is None]
        new = [test for test in new if not test.test.browser_suite]
        their_files = {test.path for test in new}
        ran: set[str] = set()
        reported_on: set[str] = set()
        for name, _, suite, real_run in self._usable if new else ():
            results = list(self._loops[name].baselines.results) if name in self._loops else []
            results += map(suite.result_of, real_run.cases if real_run else ())
            if results:
                reported_on |= suite.test_files
            ran.update(key for result in results if not their_files.isdisjoint(result.files) for key in result.keys)
        return [test for test in new if test.path in reported_on and test.key not in ran]

    def _notes(self) -> Iterator[Reason]:
        unassigned = [goal for goal, outcomes in self._outcomes.items() if not outcomes]
        yield from why_unusable(self._project.config, self._names, self._files, unassigned)
        for name, fault in self._without_old_results.items():
            yield because("old_tests_have_no_result", check=name, fault=fault)

    def measured(self) -> Measured:
        pieces = {piece.key for piece in self._job.change.pieces}
        return Measured(
            outcomes={goal: self._outcome_of(goal) for goal in self._job.goals},
            knockouts=[knockout for loop in self._loops.values() for knockout in loop.knockouts],
            red=[red for loop in self._loops.values() for red in loop.baselines.red.values()],
            crashed_checks=[name for name, loop in self._loops.items() if loop.baselines.held_back.has_crashed],
            passed_checks=self._passed_checks,
            runners={usable.name: usable.suite.runner.name for usable in self._usable},
            not_run=self._new_tests_not_run(),
            notes=list(self._notes()),
            timed_out=self._timed_out,
            interrupted=self._interrupted,
            hits=[hit for loop in self._loops.values() for hit in loop.baselines.hits],
            reached_unnamed={key for loop in self._loops.values() for key in loop.baselines.reached_unnamed(pieces)},
            old_results=self._old_results,
        )


def measure(job: Job, project: Project, files: Files, limits: Limits) -> Measured:
    measuring = _Measuring(job, project, files)
    measuring.run(limits)
    return measuring.measured()
