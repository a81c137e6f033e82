"""What a proof sets out to measure, and what its runs show. None of it changes once it is made."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from auditor.knockout.languages.shape import Knockout
from auditor.knockout.model import ChangedTest, Part, Piece
from auditor.model.reason import Reason
from auditor.model.run import Failure


class CodeGoal(NamedTuple):
    """To find a test that catches one of these knock-outs of a piece."""

    piece: Piece
    knockouts: tuple[Knockout, ...]
    reverts_to_base: bool = False  # and not to a step in between
    only_tests: frozenset[str] | None = None  # where older tests are known to be about another task's work
    loaded_by: str | None = None  # for a file of data

    @property
    def path(self) -> str:
        """Of the code whose checks are to be asked."""
        return self.loaded_by or self.piece.path


class TestGoal(NamedTuple):
    """To find a knock-out of its subject that this test catches."""

    test: ChangedTest
    part: Part | None  # of the task that owns it. It says what the subject is.

    @property
    def path(self) -> str:
        return self.test.path


Goal = CodeGoal | TestGoal


class Hit(NamedTuple):
    """A test passed the probe at the top of a function."""

    probe: str  # the function's key
    test: str  # as the runner names it at run time, or "" where that cannot be told
    is_set_up: bool = False  # the test was being set up or torn down
    caller: str = ""  # the key of the nearest function with a probe that led to this one, when the test first got here


@dataclass(frozen=True)
class Caught:
    knockout: Knockout
    test: str


@dataclass(frozen=True)
class Missed:
    """Tests got to the code, and none caught it."""

    reason: Reason


@dataclass(frozen=True)
class NotReached:
    reason: Reason


@dataclass(frozen=True)
class Unviable:
    """Without the code, tests fail in a way that shows nothing of behaviour."""

    reason: Reason
    missing_name: str = ""


@dataclass(frozen=True)
class TimedOut:
    reason: Reason


@dataclass(frozen=True)
class Flaky:
    reason: Reason


@dataclass(frozen=True)
class NotTried:
    reason: Reason
    is_left_to_gate: bool = False  # no altered code could run here


@dataclass(frozen=True)
class NotRun:
    """Of a test that a check skips, or does not have."""

    reason: Reason


Outcome = Caught | Missed | NotReached | Unviable | TimedOut | Flaky | NotTried | NotRun
Unnoticed = Missed | NotReached

# What could not be checked outranks a miss: the test that did not run might have caught it.
_RANKS = {Caught: 0, Unviable: 1, TimedOut: 1, Flaky: 1, NotTried: 1, Missed: 2, NotReached: 3, NotRun: 4}


def surest(outcomes: Iterable[Outcome]) -> Outcome:
    """Of the outcomes that several runs or checks gave for one goal, the one that stands."""
    return min(outcomes, key=lambda outcome: _RANKS[type(outcome)])


class RedTest(NamedTuple):
    """A test that fails with nothing taken out."""

    name: str
    keys: Collection[str]  # of the tests that it stands for
    mentions: Collection[str]
    reached: Collection[str]  # the keys of the functions that it got to
    error_type: str
    is_its_own_fault: bool  # and not that of a missing package or service
    is_written_first: bool = False


# With the branch's own tests and settings. `masked` is a failure after which the check still exits 0.
OnTheBranch = Literal["passes", "fails", "masked", "skipped", "absent"]


class OldResult(NamedTuple):
    """A test as the base had it, run on the branch's code. It fails there, or the branch no longer runs it."""

    was: ChangedTest
    failure: Failure | None  # on behaviour, and in two runs
    reached: Collection[str]  # the keys of the functions that it got to
    now: OnTheBranch


class Measured(NamedTuple):
    """All that the runs of a proof showed."""

    outcomes: Mapping[Goal, Outcome] = {}
    knockouts: Sequence[Knockout] = ()  # those that were run
    red: Sequence[RedTest] = ()
    crashed_checks: Sequence[str] = ()  # those that end with no report, with nothing taken out
    passed_checks: Mapping[str, bool] = {}
    runners: Mapping[str, str] = {}  # the name of each check's runner, which its command may not show
    not_run: Sequence[ChangedTest] = ()  # new tests that no check runs
    notes: Sequence[Reason] = ()
    timed_out: bool = False
    interrupted: bool = False  # by a signal
    hits: Collection[Hit] = ()  # with nothing taken out
    reached_unnamed: Collection[str] = ()  # the functions that a test got to, though it does not name them
    old_results: Sequence[OldResult] = ()
