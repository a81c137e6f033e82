"""What a proof reads: the tasks, the change, and the links between them. None of it changes once it is made."""

import posixpath
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, Protocol

from auditor.knockout.languages import body_of_test
from auditor.knockout.languages.file_kinds import FileKind
from auditor.knockout.languages.shape import Definition, OldText, Outline, Statement, Test, TestBody
from auditor.model.backing import Claim, Links, Place, Strength
from auditor.model.task import TaskKey

TaskKind = Literal[
    "code", "tests", "refactor", "docs", "config", "types", "removal", "move", "setup", "check", "manual"
]


class TaskText(NamedTuple):
    """All that a list says of one task."""

    title: str
    bullets: Sequence[str] = ()
    below: Sequence[str] = ()  # the other lines up to the next task or heading, without fenced code
    parent: str = ""
    heading: str = ""
    is_alone_under_heading: bool = False

    @property
    def title_and_bullets(self) -> list[str]:
        return [self.title, *self.bullets]


class Part(NamedTuple):
    """What a task's words ask for."""

    kind: TaskKind
    is_plain: bool  # false where the kind is in doubt, which makes it `code`
    wants_stub: bool = False
    wants_action: bool = False  # as "Reject negative ages" does, which no declaration can meet
    is_about_specs: bool = False  # its work lies in the specs' folders: a design note, research, the list itself
    skip_remark: str | None = None  # as its own line has it: "(skipped: no device)"
    work_paths: tuple[str, ...] = ()  # files and folders that its own line says the work is in
    documents: tuple[str, ...] = ()  # well-known files that it names in words, in lower case: "readme", "changelog"
    tools: tuple[str, ...] = ()  # what a `check` task asks to run: "tests", "lint", "types", "build", or a program
    calls: tuple[str, ...] = ()  # written as `name()` in its own line
    new_routes: tuple[str, ...] = ()  # as in "Add GET /health"
    names: tuple[str, ...] = ()  # all that is written as code, sub-bullets included: identifiers, `A.b`, routes
    words: tuple[str, ...] = ()  # the other words of its own line, as written, without its leading verb and fillers
    # Where its work may be, by no rule of any one language: the paths of its own line, or else those below it.
    places: tuple[str, ...] = ()
    other_paths: tuple[str, ...] = ()  # every other path that it gives
    title_paths: tuple[str, ...] = ()  # the places that its own line gives
    title_names: tuple[str, ...] = ()  # of its own line, with words such as "Cart" that may be names
    made: tuple[str, ...] = ()  # the names and paths that it says it makes, as in "Create X"
    used: tuple[str, ...] = ()  # the names that it only calls, or takes as a model
    names_above: tuple[str, ...] = ()  # in its parent and its heading
    literals: tuple[str, ...] = ()  # quoted texts
    properties: tuple[str, ...] = ()  # the numbers in Kiro's "Property N"
    text: TaskText = TaskText("")  # without paths, labels and tags

    @property
    def title_code_names(self) -> list[str]:
        """The names in its own line that are written as code."""
        return [name for name in self.title_names if name in self.names]


@dataclass(frozen=True, eq=False)
class ChangeTask:
    """A task that may own some of a change."""

    path: str  # of its list
    id: str
    title: str
    text: TaskText  # as its list has it
    part: Part
    claim: Claim | None = None  # None for an open or a skipped task, which only keeps what it names from the others
    line: int = 1
    label: str | None = None  # its ID, as its list writes it
    test_tags: Sequence[str] = ()
    step: int | None = None  # the one that ticked it
    first_step: int = 0  # the one that brought its list. What is older does not become its work by words alone.
    is_examined: bool = False
    is_skipped: bool = False
    is_reworded: bool = False  # it was done before this change, in other words
    is_first_to_name_its_files: bool = True  # a file that was made for a task above it shows nothing of this one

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
    def logged_statements(self) -> dict[str, list[str]]:
        return self.logged_links.get("statements", {})

    @property
    def pointers(self) -> list[str]:
        return self.logged_links.get("pointed", [])

    @property
    def pointed_paths(self) -> list[str]:
        return [pointer.partition("::")[0] for pointer in self.pointers]

    @property
    def may_own_code(self) -> bool:
        return self.part.kind not in ("tests", "docs", "check", "manual")

    @property
    def owns_nothing(self) -> bool:
        return self.part.kind in ("check", "manual")

    @property
    def is_archived(self) -> bool:
        """Boxes are often ticked only as a spec is put away."""
        return "archive" in self.path.split("/")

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
    loaded_by: str | None = None  # for data, a source file that names it

    @property
    def place(self) -> Place:
        return Place(self.path, 1, "")


class Line(NamedTuple):
    """One that the change added."""

    path: str
    number: int
    text: str
    is_comment: bool = False

    @property
    def place(self) -> Place:
        return Place(self.path, self.number, "")


@dataclass(frozen=True, eq=False)
class Piece:
    """A function, value, statement or class header that can belong to a task."""

    path: str
    definition: Definition
    old: OldText | None = None  # at the base
    steps: Mapping[int, OldText | None] = field(default_factory=dict)  # each step that touched it, and its text before
    is_older: bool = False  # the change did not touch it: somebody pointed at it
    text: str = ""  # the lines that the change added to it or took from it, with the comment above it
    added: Sequence[Line] = ()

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
    text: str = ""  # the lines that the change added to it or took from it, with the comment above it
    source: bytes = field(default=b"", repr=False)  # of its whole file

    @cached_property
    def body(self) -> TestBody:
        return body_of_test(self.path, self.source, self.test)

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


class OldTest(NamedTuple):
    """A test of the base that had to pass there, and that the change may have edited, moved or removed."""

    was: ChangedTest
    now: ChangedTest | None


Role = Literal["code", "test", "docs", "comment", "config"]  # what sort of work some text is


@dataclass(frozen=True, eq=False)
class Passage:
    """Changed text that is no piece and no test: a section of a document, a comment, or a hunk of any other file."""

    path: str
    line: int
    name: str  # its heading, or the function that a comment is on, if any
    role: Role
    text: str  # the lines that were added or taken away
    steps: Collection[int] = ()  # those that touched its file
    added: Sequence[Line] = ()
    last_line: int = 0  # it has none where it stands for a whole file

    @property
    def place(self) -> Place:
        return Place(self.path, self.line, self.name)


Target = Piece | ChangedTest | Passage  # what a task can own


class Tree(Protocol):
    """The repository around a change. The specs' folders and files that are not text are no part of it."""

    @property
    def texts(self) -> Mapping[str, str]:
        """In lower case, by path."""

    @property
    def texts_at_base(self) -> Mapping[str, str]: ...

    @property
    def texts_of_specs(self) -> Mapping[str, str]: ...

    @property
    def has_all_code(self) -> bool:
        """False where a source file cannot be read. Then nothing is known to be absent, or unused."""

    def has_name(self, name: str) -> bool:
        """Anywhere but in prose, in any letter case, and with any separators."""

    def files_with(self, word: str) -> Sequence[str]:
        """The product's code and settings that have this whole word, in any letter case."""

    def lines_using(self, word: str, path: str) -> Sequence[int]:
        """Of those that have the word, all but comments, imports and exports."""

    def tests_in(self, path: str) -> Sequence[ChangedTest]:
        """As the work tree has them, changed or not."""

    def written_since_planned(self, list_path: str) -> Mapping[str, Literal["added", "edited"]]:
        """The files that were written after this list was first committed, and before the base."""


@dataclass(frozen=True, eq=False)
class Change:
    files: Mapping[str, ChangedFile]
    paths: Collection[str]  # every file of the work tree
    tree: Tree
    out_of_sight: Collection[str]  # of the paths that tasks name, those that git ignores or that are in a submodule
    sources: Mapping[str, bytes]  # of the changed files and of those that tasks name, if we can parse them
    outlines: Mapping[str, Outline]  # of the same files
    pieces: Sequence[Piece]
    moved: Sequence[Piece]  # the same code as before, in another file or under another name
    gone_names: Collection[str]  # of definitions that were removed or renamed
    tests: Sequence[ChangedTest]  # new, or doing something else than before
    passages: Sequence[Passage]
    marked: Sequence[ChangedTest]  # those that gained a mark, whether changed or not
    old_tests: Sequence[OldTest]
    added: Mapping[str, Sequence[Line]]  # by path
    removed: Mapping[str, Mapping[int, Sequence[str]]]  # by path, and the line now in their place, counted from 0
    left_out: Sequence[Line]  # the new lines of a runner's settings that keep tests from running
    harness_edits: Sequence[Line]  # in settings, hooks and scripts: each may hide a failing test
    in_doctests: Collection[str]  # the keys of the definitions that a doctest may get to

    @cached_property
    def old_tests_by_key(self) -> Mapping[str, OldTest]:
        """By the key that each had in the base."""
        return {old.was.key: old for old in self.old_tests}

    def what_became_of(self, test_of_the_base: ChangedTest) -> OldTest:
        untouched = OldTest(test_of_the_base, test_of_the_base)
        return self.old_tests_by_key.get(test_of_the_base.key, untouched)

    @cached_property
    def deleted_tests(self) -> list[ChangedTest]:
        return [old.was for old in self.old_tests if old.now is None]

    @cached_property
    def older_functions(self) -> Mapping[str, list[Piece]]:
        """Of each outlined file, for --code to point at."""
        return {
            path: [Piece(path, found, is_older=True) for found in outline.definitions if found.kind == "function"]
            for path, outline in self.outlines.items()
        }

    @cached_property
    def new_data(self) -> Mapping[str, Piece]:
        """Each new file that the code loads, as one piece."""
        paths = [file.path for file in self.work if file.loaded_by and file.how == "added"]
        return {path: Piece(path, Definition("file", posixpath.basename(path), 1, 0, 0)) for path in paths}

    @cached_property
    def names_of_pieces(self) -> set[str]:
        return {piece.definition.name for piece in self.pieces}

    @cached_property
    def function_names(self) -> set[str]:
        """What the changed functions and their classes are called."""
        return {name for piece in self.pieces if piece.is_function for name in piece.definition.called_as}

    @cached_property
    def targets(self) -> list[Target]:
        return [*self.pieces, *self.tests, *self.passages]

    @cached_property
    def work(self) -> list[ChangedFile]:
        return [file for file in self.files.values() if not file.is_in_specs]


class Link(NamedTuple):
    """One rule's word that something is a task's work."""

    task: ChangeTask
    target: Target
    rule: str
    strength: Strength
    is_shared: bool = False  # other tasks could as well have written it
    statements: tuple[Statement, ...] = ()  # where only these, of a function, are the task's
