"""Everything that was read, once, for the rules to judge."""

from collections.abc import Sequence
from typing import NamedTuple

from auditor.model.config import Config
from auditor.model.entry import Entry
from auditor.model.task import Task

NO_TASK = "no task in the list"


class Problem(NamedTuple):
    """Something that could not be read."""

    path: str | None
    line: int | None
    cause: str
    message: str
    fix: str


class Spec(NamedTuple):
    path: str  # of the task list, from the root
    name: str  # the shortest SPEC that commands accept for it
    tasks: Sequence[Task]
    entries: Sequence[Entry]  # oldest first
    problems: Sequence[Problem]
    log_readable: bool = True

    @property
    def hides_claims(self) -> bool:
        """Whether the list or a log could not be read, leaving aside single lines of a log."""
        if not self.log_readable:
            return True
        return any(problem.path == self.path and problem.cause != NO_TASK for problem in self.problems)


class Snapshot(NamedTuple):
    config: Config
    now: int
    specs: Sequence[Spec]
    problems: Sequence[Problem] = ()  # those that belong to no spec
    config_name: str | None = None
