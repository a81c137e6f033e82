"""Which files and functions a task's words mean."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache

from auditor.knockout.languages.conventions import is_named_by_its_folder
from auditor.knockout.languages.file_kinds import ending_of, stem_of
from auditor.knockout.languages.shape import Definition
from auditor.knockout.model import Part
from auditor.knockout.wording.words import folded, stems


class Paths:
    """Finds the files that a path in prose may mean. People leave leading folders out."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = sorted(paths)
        self._by_file_name: dict[str, list[str]] = defaultdict(list)
        for path in self._paths:
            self._by_file_name[posixpath.basename(path).casefold()].append(path)
        self.under = cache(self._under)

    def with_file_name_of(self, name: str) -> list[str]:
        return self._by_file_name.get(posixpath.basename(name).casefold(), [])

    def called(self, name: str) -> list[str]:
        name = name.removeprefix("./").lstrip("/")
        paths = self.with_file_name_of(name)
        if name in paths:
            return [name]
        return [path for path in paths if f"/{path}".casefold().endswith(f"/{name}".casefold())]

    def _under(self, name: str) -> list[str]:
        folder = f"/{name.removeprefix('./').strip('/')}/"
        return [path for path in self._paths if folder in f"/{path}"]


def documents_among(documents: Collection[str], paths: Iterable[str]) -> list[str]:
    """The files that words such as "the changelog" mean."""
    return [path for path in paths if stem_of(path).lower().startswith(tuple(documents))] if documents else []


def is_file_name(name: str) -> bool:
    return bool(ending_of(name)) and not name.endswith("/") and not any(character in name for character in "*<{$")


def file_name_in_words(path: str) -> str:
    """Without its ending. An index file or the like goes by its folder."""
    folder, name = posixpath.split(path)
    without_ending = name.rpartition(".")[0] or name
    return f"{posixpath.basename(folder)} {without_ending}" if is_named_by_its_folder(path) else without_ending


def telling_name(path: str) -> str:
    """It is the same for files called `UserCard` and `user-card`, whatever their endings."""
    without_groups = re.sub(r"\(\w+\)/", "", path)  # such a folder only sorts pages, and is no part of their address
    return folded(file_name_in_words(without_groups)).replace(".spec", ".test")


def has_a_like_name(name: str, path: str) -> bool:
    """Whether a file that was made may be the one that was planned: `015_users` for `014_users`."""
    if posixpath.basename(name) == posixpath.basename(path):
        return True
    planned = stems(stem_of(name))
    made = stems(stem_of(path)) | stems(posixpath.basename(posixpath.dirname(path)))
    return bool(planned & made)


def own_name(definition: Definition) -> str:
    return definition.called_as[0] if definition.called_as else definition.name


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def means(name: str, definition: Definition) -> bool:
    """Whether a name in a task means this very definition, and not just its class."""
    holder, _, last = definition.name.rpartition(".")
    if name == definition.name or (name in definition.called_as and name not in holder.split(".")):
        return True
    written_holder, _, written_last = name.rpartition(".")
    is_of_another_class = written_holder[:1].isupper() and holder and not holder.endswith(written_holder)
    return written_last == last and not is_of_another_class


def is_named(definition: Definition, part: Part) -> bool:
    return any(means(name, definition) for name in (*part.calls, *part.names))


def spells_out(title: str, definition: Definition) -> bool:
    """Whether every telling word of the function's name is in the task."""
    words = stems(own_name(definition))
    return bool(words) and words <= stems(title)
