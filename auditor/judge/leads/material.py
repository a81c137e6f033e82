"""What leads are found in."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from auditor.model.lead import Lead, LeadKind
from auditor.model.task import Task

_QUOTE_CHARACTERS = 100
_TEST_PATH = re.compile(r"(?i:(?:^|[/._-])(?:tests?|testing|spec|e2e)[/._-])|Tests?[./]|Spec\.")


class ListedTask(NamedTuple):
    path: str  # of its list
    task: Task
    details: Sequence[str]  # its sub-bullets
    is_examined: bool  # a tick that leads are wanted for

    @property
    def feature(self) -> str:
        """The name of its spec's folder."""
        return posixpath.basename(posixpath.dirname(self.path))

    def lead(self, kind: LeadKind, message: str) -> Lead:
        return Lead(self.path, self.task.line, self.task.id, kind, message)


class Material(NamedTuple):
    tasks: Sequence[ListedTask]  # of every list in the project, because an ID in the code may mean any of them
    sources: Mapping[str, str]  # the text of each source file, by its path
    has_every_source: bool  # without that, nothing can be called missing
    has_every_list: bool  # without that, no ID is known to be unique


def is_test_file(path: str) -> bool:
    return _TEST_PATH.search(path) is not None


def quote(text: str) -> str:
    words = " ".join(text.split())
    if len(words) > _QUOTE_CHARACTERS:
        words = words[: _QUOTE_CHARACTERS - 1] + "…"
    return f'"{words}"'
