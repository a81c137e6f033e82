"""The data that passes between the stages of a proof. None of it changes once it is made."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from auditor.knockout.languages.file_kinds import FileKind
from auditor.knockout.languages.shape import Definition, Knockout, OldText, Outline, Test
from auditor.model.backing import Claim, Links, Place, Strength
from auditor.model.gate import TaskKey
from auditor.model.reason import Reason

TaskKind = Literal[
    "code", "tests", "refactor", "docs", "config", "types", "removal", "move", "setup", "check", "manual"
]


class Part(NamedTuple):
    """What a task's words ask for."""

    kind: TaskKind
    is_plain: bool  # false where the kind is in doubt, which makes it `code`
    wants_stub: bool = False
    wants_action: bool = False  # as "Reject negative ages" does, which no declaration can meet
    is_about_specs: bool = False  # its work lies in the specs' folders: a design note, research, the list itself
    skip_remark: str | None = None  # as its own line has it: "(skipped: no device)"
    work_paths: tuple[str, ...] = ()  # files and folders that its own line says the work is in
    other_paths: tuple[str, ...] = ()  # those that it only mentions, and those in its sub-bullets
    documents: tuple[str, ...] = ()  # well-known files that it names in words, in lower case: "readme", "changelog"
    tools: tuple[str, ...] = ()  # what a `check` task asks to run: "tests", "lint", "types", "build", or a program
    calls: tuple[str, ...] = ()  # written as `name()` in its own line
    new_routes: tuple[str, ...] = ()  # as in "Add GET /health"
    names: tuple[str, ...] = ()  # all that is written as code, sub-bullets included: identifiers, `A.b`, routes
    words: tuple[str, ...] = ()  # the other words of its own line, as written, without its leading verb and fillers


@dataclass(frozen=True, eq=False)
class ChangeTask:
    """A task that may own some of a change."""

    path: str  # of its list
    id: str
    title: str
    part: Part
    claim: Claim | None = None  # None for an open or a skipped task, which only keeps what it names from the others
    line: int = 1
    label: str | None = None  # its ID, as its list writes it
    test_tags: Sequence[str] = ()
    step: int | None = None  # the one that ticked it
    is_examined: bool = False
    is_skipped: bool = False
    is_reworded: bool = False  # it was done before this change, in other words
    is_late: bool = False  # the files that it was to make were made after its list, and before this change

    @property
    def key(self) -> TaskKey:
        return self.path, self.id

    @property
    def logged_links(self) -> Links:
        if self.claim and self.claim.links:
            return self.claim.links
        return Links()

    @property
    def has_logged_links(self) -> bool:
        return "own" in self.logged_links

    @cached_property
    def logged_digests(self) -> dict[str, str]:
        """Of the pieces and tests that it was closed with, by their keys."""
        return {**self.logged_links.get("shared", {}), **self.logged_links.get("own", {})}

    @property
    def pointers(self) -> list[str]:
        return self.logged_links.get("pointed", [])

    @property
    def pointed_paths(self) -> list[str]:
        return [pointer.partition("::")[0] for pointer in self.pointers]

    @property
    def writes_code(self) -> bool:
        return self.part.kind in ("code", "refactor")

    @property
    def writes_tests(self) -> bool:
        return self.part.kind == "tests"


class ChangedFile(NamedTuple):
    path: str
    kind: FileKind
    how: Literal["added", "deleted", "edited", "moved"]  # `moved` is said of both ends
    is_in_specs: bool = False
    only_comments: bool = False  # nothing but comments, docstrings and layout differ
    fault: str | None = None  # why its code could not be read, as a phrase that can follow its path

    @property
    def place(self) -> Place:
        return Place(self.path, 1, "")


@dataclass(frozen=True, eq=False)
class Piece:
    """A function, value, statement or class header that can belong to a task."""

    path: str
    definition: Definition
    old: OldText | None = None  # at the base
    steps: Mapping[int, OldText | None] = field(default_factory=dict)  # each step that touched it, and its text before
    is_older: bool = False  # the change did not touch it: somebody pointed at it

    @property
    def key(self) -> str:
        return f"{self.path}::{self.definition.name}"

    @property
    def place(self) -> Place:
        return Place(self.path, self.definition.line, self.definition.name)

    @property
    def digest(self) -> str:
        return self.definition.digest

    @property
    def is_function(self) -> bool:
        return self.definition.kind == "function"

    @property
    def is_new(self) -> bool:
        return self.old is None


@dataclass(frozen=True, eq=False)
class ChangedTest:
    path: str
    test: Test
    old: Test | None = None
    steps: Collection[int] = ()

    @property
    def key(self) -> str:
        return f"{self.path}::{self.test.name}"

    @property
    def place(self) -> Place:
        return Place(self.path, self.test.line, self.test.name)

    @property
    def digest(self) -> str:
        return self.test.digest

    @property
    def is_new(self) -> bool:
        return self.old is None


class LeftOut(NamedTuple):
    """A new line in a runner's settings that keeps tests from running."""

    place: Place
    text: str


class Change(NamedTuple):
    files: Mapping[str, ChangedFile]
    paths: Collection[str]  # every file of the work tree
    ignored: Collection[str]  # of the paths that tasks name, those that git ignores
    sources: Mapping[str, bytes]  # of the changed files and of those that tasks name, if we can parse them
    outlines: Mapping[str, Outline]  # of the same files
    pieces: Sequence[Piece]
    moved: Sequence[Piece]  # the same code as before, in another file or under another name
    gone_names: Collection[str]  # of definitions that were removed or renamed
    tests: Sequence[ChangedTest]  # new, or doing something else than before
    marked: Sequence[ChangedTest]  # those that gained a mark, whether changed or not
    deleted_tests: Sequence[ChangedTest]  # as the base had them
    left_out: Sequence[LeftOut]
    in_doctests: Collection[str]  # the keys of the definitions that a doctest may get to

    @property
    def work(self) -> list[ChangedFile]:
        return [file for file in self.files.values() if not file.is_in_specs]


class Link(NamedTuple):
    """One rule's word that something is a task's work."""

    task: ChangeTask
    target: Piece | ChangedTest | ChangedFile
    rule: str
    strength: Strength
    is_shared: bool = False  # other tasks could as well have written it


class CodeGoal(NamedTuple):
    """To find a test that catches one of these knock-outs of a piece."""

    piece: Piece
    knockouts: tuple[Knockout, ...]
    reverts_to_base: bool = False  # and not to a step in between
    only_tests: frozenset[str] | None = None  # where older tests are known to be about another task's work

    @property
    def path(self) -> str:
        return self.piece.path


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
