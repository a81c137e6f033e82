"""Plays the pure stages of a proof against tests that are plain functions, so that no runner is needed."""

from typing import NamedTuple

from auditor.knockout import model
from auditor.knockout.change.difference import LocatedTest
from auditor.knockout.languages import shape
from auditor.knockout.languages.shape import Definition, Knockout, OldText
from auditor.knockout.measured import CodeGoal, Hit, TestGoal
from auditor.knockout.run.outcomes import outcome_of
from auditor.knockout.run.reach import Reach
from auditor.knockout.run.record import CaseResult, Record, RunRequest, RunResult
from auditor.knockout.run.schedule import next_runs
from auditor.knockout.run.search import Search
from auditor.knockout.wording.parts import read_part
from auditor.model.run import Case, Failure

MOST_ROUNDS = 200


def function(name, **more):
    return Definition("function", name, 1, 0, 0, name, called_as=(name.rpartition(".")[2],))._replace(**more)


def emptied(name, **more):
    return Knockout("shop.py", function(name, **more), "empty")


def reverted(name):
    return Knockout("shop.py", function(name), "revert_body", OldText(b"", function(name)))


def goal_for(knockout):
    piece = model.Piece(knockout.path, knockout.definition, knockout.replacement)
    return CodeGoal(piece, (knockout,), reverts_to_base=knockout.replacement is not None)


class Pretended(NamedTuple):
    """A test. `behave` takes the names that are out and a set that a run's tests share. It gives a failure's kind."""

    name: str
    calls: tuple = ()
    behave: object = lambda out, state: None
    path: str = "test_shop.py"
    asserts: bool = True
    set_up_calls: tuple = ()
    mentions: tuple | None = None
    seconds: float = 0

    @property
    def located(self):
        mentions = frozenset(self.calls if self.mentions is None else self.mentions)
        return LocatedTest(self.path, shape.Test(self.name, 1, "", mentions, self.asserts))

    def result(self, kind=None):
        case = Case(self.path, self.name, "", "failed" if kind else "passed", duration_s=self.seconds)
        failure = Failure(kind, "SomeError") if kind else None
        return CaseResult(case, self.name, [self.path], lambda: [self.located], failure)

    def goal(self, title):
        return TestGoal(model.ChangedTest(*self.located), read_part(model.TaskText(title)))


def checking(name, *functions, kind="assertion", **more):
    """A test that calls these functions, and fails when any of them is out."""
    return Pretended(name, functions, lambda out, state: kind if out & set(functions) else None, **more)


def _run(tests, request):
    out = {knockout.definition.name for knockout in request.knockouts}
    state = set()
    results = []
    hits = []
    for test in tests:
        is_in_files = not request.files or test.path in request.files
        if is_in_files and (not request.is_narrow or test.result().id in request.cases):
            results.append(test.result(test.behave(out, state)))
            hits += [Hit(f"shop.py::{name}", test.name) for name in test.calls]
            hits += [Hit(f"shop.py::{name}", test.name, is_set_up=True) for name in test.set_up_calls]
    return RunResult(results, hits)


def play(goals, tests, reverts=(), functions=()):
    """Gives each goal's outcome, and the runs after the baseline."""
    baseline = _run(tests, RunRequest("baseline"))
    reach = Reach(baseline, [result for result in baseline.results if result.passed])
    search = Search(reach, Record(), (), reverts, {knockout.key: knockout for knockout in functions})
    search.record.add(RunRequest("baseline"), baseline)
    runs = []
    for _ in range(MOST_ROUNDS):
        requests = next_runs([goal for goal in goals if not search.catch(goal)], search)
        if not requests:
            return [outcome_of(goal, search) for goal in goals], runs
        for request in requests:
            search.record.add(request, _run(tests, request))
        runs += requests
    raise AssertionError("the schedule never ends")
