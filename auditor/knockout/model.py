"""A change, as the pure parts of proving see it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from auditor.knockout.languages.file_kinds import FileKind
from auditor.knockout.languages.shape import Definition, OldText, Outline, Test
from auditor.model.backing import LostTest, Place


class ChangedFile(NamedTuple):
    path: str
    kind: FileKind
    how: Literal["added", "deleted", "edited", "moved"]  # `moved` is said of both ends
    is_in_specs: bool = False
    only_comments: bool = False  # nothing but comments, docstrings and layout differ
    fault: str | None = None  # why its code could not be read


@dataclass(frozen=True, eq=False)
class Unit:
    """A function, value or statement that can belong to a task."""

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


class Change(NamedTuple):
    files: Mapping[str, ChangedFile]
    paths: Collection[str]  # every file of the work tree
    ignored: Collection[str]  # of the paths that tasks name, those that git ignores
    outlines: Mapping[str, Outline]  # of the changed files and of those that tasks name, as they are now
    units: Sequence[Unit]
    moved: Sequence[Unit]  # the same code as before, in another file or under another name
    gone_names: Collection[str]  # of definitions that were removed or renamed
    tests: Sequence[ChangedTest]  # new, or doing something else than before
    marked: Sequence[ChangedTest]  # those that gained a mark, whether changed or not
    deleted_tests: Sequence[ChangedTest]  # as the base had them
    left_out: Sequence[LostTest]  # by a runner's settings
    in_doctests: Collection[str] = ()  # the names that Rust's doctests may get to

    @property
    def work(self) -> list[ChangedFile]:
        return [file for file in self.files.values() if not file.is_in_specs]
