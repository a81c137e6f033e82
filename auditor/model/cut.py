"""A change, cut by task: which lines are whose, and what the runs showed of them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from auditor.model.task import TaskKey

# What became of code when it was taken out. For a test, it is what became of the code that it tests.
Notice = Literal["caught", "missed", "unchecked"]


class Excerpt(NamedTuple):
    """A function, a test or a passage. Its lines are counted from 1."""

    path: str
    name: str
    role: Literal["code", "test", "docs", "comment", "config"]
    lines: range
    own_lines: Collection[int]  # those that are new, and under a task only that task's
    tried_lines: Collection[int] = ()  # those that `notice` is about
    notice: Notice | None = None  # None where it was not tried
    finding: str = ""  # the notice, in words
    test: str = ""  # the one that caught it
    why_here: str = ""  # why it stands under a task
    holders: Sequence[TaskKey] = ()  # the tasks that share it


class ChangedText(NamedTuple):
    lines: Sequence[str]  # none for a file that is deleted, is not text, or is written by a tool
    how: str = ""  # added, deleted, edited or moved. It is empty for a file that the change left alone.
    removed: Mapping[int, Sequence[str]] = {}  # by the line that now stands in their place
    new: Collection[int] = ()


@dataclass(frozen=True)
class Cut:
    of_tasks: Mapping[TaskKey, Sequence[Excerpt]] = field(default_factory=dict)
    common: Sequence[Excerpt] = ()  # what tasks share, other tests, imports, and the work of unexamined tasks
    unasked: Sequence[Excerpt] = ()
    texts: Mapping[str, ChangedText] = field(default_factory=dict)  # by path

    def with_tasks_of(self, older: "Cut") -> "Cut":
        """`older` starts at an earlier commit, so the lines that it has as removed are not this change's."""
        texts = {path: text._replace(removed={}) for path, text in older.texts.items()}
        return replace(
            self,
            of_tasks={**older.of_tasks, **self.of_tasks},
            common=[*self.common, *(excerpt for excerpt in older.common if older.is_shared_by_its_tasks(excerpt))],
            texts={**texts, **self.texts},
        )

    def is_shared_by_its_tasks(self, excerpt: Excerpt) -> bool:
        return any(holder in self.of_tasks for holder in excerpt.holders)
