"""Where each task stands once its box and its entries are read together."""

import shlex
from collections.abc import Sequence
from typing import Literal, NamedTuple

from auditor.model.backing import Backing
from auditor.model.config import Proof
from auditor.model.entry import Entry
from auditor.model.snapshot import Spec
from auditor.model.task import Task

State = Literal["open", "claimed", "closed", "skipped", "legacy"]
STATES: tuple[State, ...] = ("closed", "claimed", "skipped", "legacy", "open")


class TaskStatus(NamedTuple):
    task: Task
    state: State
    proof: Proof | None
    entries: Sequence[Entry]
    done: Entry | None  # the latest claim in the log that no skip has withdrawn
    trace: Entry | None
    ambiguous: Entry | None = None  # an entry whose ID fits this task and another
    listed: bool = True  # false for a `done` whose ID the list lacks
    backing: Backing | None = None  # as its closure logged it, or as `prove` or `gate` has just found it

    @property
    def id(self) -> str:
        return self.task.id

    @property
    def line(self) -> int:
        return self.task.line

    @property
    def title(self) -> str:
        return self.task.title

    @property
    def ticked(self) -> bool:
        return self.task.ticked

    @property
    def claims_done(self) -> bool:
        """Whether the task now reads as done, backed or not."""
        return self.task.ticked or self.state in ("claimed", "closed")


class SpecStatus(NamedTuple):
    spec: Spec
    statuses: Sequence[TaskStatus]  # the list's tasks in order, then the unlisted claims
    newest_ts: int | None
    by_id: dict[str, Entry]  # the entries that closures can cite

    @property
    def path(self) -> str:
        return self.spec.path

    @property
    def tasks(self) -> Sequence[TaskStatus]:
        return self.statuses[: len(self.spec.tasks)]

    def path_of(self, status: TaskStatus) -> str:
        """The file that the status's line is in."""
        if status.done and not status.listed:
            return status.done["log"]
        return self.spec.path

    def ref(self, task_id: str) -> str:
        """The task as one shell word that commands accept."""
        return shlex.quote(f"{self.spec.name}:{task_id}")
