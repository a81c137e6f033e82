from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from auditor.model.config import Config
from auditor.model.entry import Entry
from auditor.model.task import Task


class Seal(NamedTuple):
    """A seal in force, and what the sealed things are like now."""

    path: str  # of its spec's list
    entry: Entry
    tasks: Sequence[Task]
    files: Mapping[str, str]
    config: Config
    config_name: str | None
    only_in: Collection[str] | None = None  # for a seal newer than the branch: the files that the branch changed


class Breach(NamedTuple):
    path: str | None
    line: int | None
    task: str | None
    what: str
    cause: str


@dataclass(frozen=True)
class SealSummary:
    path: str
    whole: bool
    reason: str | None
