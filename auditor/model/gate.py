"""What only the gate knows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from auditor.model.run import Run
from auditor.model.task import Tag, Task, TaskKey


class Replay(NamedTuple):
    checks: Sequence[str]  # all that had to run; one that is not on the allow-list has no run
    runs: Mapping[str, Run]
    tasks: Mapping[TaskKey, Task]  # the claims whose tags are replayed, with the base's tags added
    files: Mapping[str, str]
    base: str | None
    left_out: Sequence[str] = ()  # required checks whose `paths` the change does not touch


class BaseRequirement(NamedTuple):
    """What the base asks of a new claim and no replay covers, so that its closure has to show it."""

    tags: Sequence[Tag]
    checks: Sequence[str]


@dataclass(frozen=True)
class DroppedTask:
    path: str
    task: str
    title: str
    change: Literal["removed", "skipped", "made_optional", "tag_removed", "adopted"]
    reason: str | None = None


@dataclass(frozen=True)
class PastRefusal:
    """`finish` once refused a task that is now claimed, and not proved."""

    path: str
    task: str
    title: str  # as it was worded then
    reason: str
    ts: int | None


@dataclass(frozen=True)
class RewordedTask:
    path: str
    task: str
    before: str
    after: str


@dataclass(frozen=True)
class UndoneTask:
    """A closed task, some of whose logged or tagged files the change deletes."""

    path: str
    task: str
    title: str
    files: list[str]
