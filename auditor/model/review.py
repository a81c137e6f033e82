"""What a second reader says of the tasks. It can raise a doubt, and never settles one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

BRIEF_TITLE = "# Brief for a second reader, from closure-auditor"
USUAL_FILES = ("brief.md", "reply.json")  # at the project's root
MOST_QUOTES = 20  # for one task


class Quote(NamedTuple):
    path: str
    line: int
    text: str


class Opinion(NamedTuple):
    path: str  # of the task's list
    task: str
    is_done: bool
    why: str
    quotes: Sequence[Quote]


class Review(NamedTuple):
    """A reply to a brief of this very content, with its quotes checked."""

    file: Path
    opinions: Mapping[tuple[str, str], Opinion]  # by list and ID; each quote is at its true line
    refused: Mapping[tuple[str, str], str]  # why an answer does not count
    unknown_tasks: Sequence[str]


@dataclass(frozen=True)
class NotReviewed:
    path: str
    task: str
    reason: str


@dataclass(frozen=True)
class ReviewSummary:
    """The tasks of a report, by what the reader said."""

    done: int
    not_done: int
    not_reviewed: list[NotReviewed]
