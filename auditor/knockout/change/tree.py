"""The repository around a change, for finding work that is elsewhere. Each part is read when it is first asked for."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property
from typing import Literal

from auditor.knockout.change.files import Files, Listing, differing
from auditor.knockout.change.lines import comment_lines
from auditor.knockout.change.steps import files_when_planned
from auditor.knockout.languages.conventions import is_written_by_a_tool
from auditor.knockout.languages.file_kinds import CODE_KINDS, kind_of
from auditor.knockout.languages.idioms import IMPORTS_AND_EXPORTS
from auditor.knockout.model import ChangedTest
from auditor.knockout.wording.words import folded
from auditor.read.files import Unreadable
from auditor.system import git

_LARGEST_DATA = 1_000_000  # bytes that are searched, of a file that is no code
_WORD = re.compile(r"\w+")
_TRAILING_COMMENT = re.compile(r"\s(?:#|//) .*")
_RENAMED = re.compile(r"\w+(?= as )|\w+(?=: *\w)")
_FILE_NAME = re.compile(r"[\w.-]++")


def searchable(files: Files, listing: Listing, path: str) -> bytes:
    """Nothing, for a file that is absent, not text, written by a tool, or large and no code."""
    if path not in listing or is_written_by_a_tool(path):
        return b""
    try:
        data = files.content(listing, path)
    except Unreadable:
        return b""
    is_large_data = len(data) > _LARGEST_DATA and kind_of(path) not in CODE_KINDS
    return b"" if is_large_data or b"\0" in data else data


def _only_renamed(statement: re.Match[str]) -> str:
    """What is imported under another name may be used under that one."""
    return " ".join(_RENAMED.findall(statement[0])) + "\n" * statement[0].count("\n")


def _uses_in(text: str) -> Mapping[str, list[int]]:
    lines = IMPORTS_AND_EXPORTS.sub(_only_renamed, text.replace("\r\n", "\n")).split("\n")
    comments = comment_lines(lines)
    by_word = defaultdict(list)
    for number, line in enumerate(lines):
        for word in () if number in comments else set(_WORD.findall(_TRAILING_COMMENT.sub("", line))):
            by_word[word].append(number + 1)
    return dict(by_word)


class Repository:
    def __init__(self, files: Files, base: str | None, spec_places: tuple[str, ...], lists: Collection[str]) -> None:
        self._files = files
        self._base = base
        self._spec_places = spec_places
        self._lists = lists
        self.written_since_planned = cache(self._written_since_planned)
        self.tests_in = cache(self._tests_in)
        self._uses = cache(lambda path: _uses_in(self.texts[path]))

    def _is_work(self, path: str) -> bool:
        is_in_specs = path.startswith(self._spec_places) and kind_of(path) in ("prose", "config")
        return not is_in_specs and path not in self._lists

    def _text(self, listing: Listing, path: str) -> str:
        return searchable(self._files, listing, path).decode(errors="replace").lower()

    @cached_property
    def texts(self) -> Mapping[str, str]:
        return {path: self._text(self._files.now, path) for path in self._files.now if self._is_work(path)}

    @cached_property
    def texts_at_base(self) -> Mapping[str, str]:
        base = self._files.at(self._base)
        changed = set(differing(base, self._files.now))
        paths = filter(self._is_work, base)
        return {path: self._text(base, path) if path in changed else self.texts[path] for path in paths}

    @cached_property
    def texts_of_specs(self) -> Mapping[str, str]:
        return {path: self._text(self._files.now, path) for path in self._files.now if not self._is_work(path)}

    def _is_unreadable(self, path: str) -> bool:
        try:
            self._files.content(self._files.now, path)
        except Unreadable:
            return not self._files.now[path].startswith(git.LINK_MODE)  # what a link leads to is listed too
        return False

    @cached_property
    def has_all_code(self) -> bool:
        blank = (path for path, text in self.texts.items() if not text and kind_of(path) in CODE_KINDS)
        return not any(map(self._is_unreadable, blank))

    @cached_property
    def _files_by_word(self) -> Mapping[str, list[str]]:
        by_word = defaultdict(list)
        for path, text in self.texts.items():
            for word in set(_WORD.findall(text)) if kind_of(path) in (*CODE_KINDS, "config") else ():
                by_word[word].append(path)
        return dict(by_word)

    def files_with(self, word: str) -> Sequence[str]:
        return self._files_by_word.get(word.lower(), ())

    def lines_using(self, word: str, path: str) -> Sequence[int]:
        return self._uses(path).get(word.lower(), ())

    def _tests_in(self, path: str) -> Sequence[ChangedTest]:
        outline = self._files.outline_or_none(self._files.now, path)
        source = self._files.text(path)
        return [ChangedTest(path, test, source=source) for test in outline.tests] if outline else []

    @cached_property
    def _folded_code(self) -> str:
        return folded("\n".join(f"{path}\n{text}" for path, text in self.texts.items() if kind_of(path) != "prose"))

    @cached_property
    def _has_submodules(self) -> bool:
        """Their code is not searched, so any name may be there."""
        return bool(git.submodules(self._files.root))

    def has_name(self, name: str) -> bool:
        return folded(name) in self._folded_code or not self.has_all_code or self._has_submodules

    def _written_since_planned(self, list_path: str) -> Mapping[str, Literal["added", "edited"]]:
        planned = files_when_planned(self._files, list_path, self._base)
        if planned is None:
            return {}
        base = self._files.at(self._base)
        written = [path for path in differing(planned, base) if path in base and self._is_work(path)]
        return {path: "edited" if path in planned else "added" for path in written}

    def loaders_of(self, data_files: Collection[str]) -> dict[str, str]:
        """For each of these that some source names in a string, by its own name or its folder's, that source."""
        wanted = {path: _ways_to_name(path) for path in data_files}
        names = {name for ways in wanted.values() for name in ways}
        named_in: dict[str, str] = {}
        for path, text in self.texts.items() if names else ():
            if kind_of(path) == "source":
                named_in |= dict.fromkeys(names.intersection(_names_in_strings(text)) - named_in.keys(), path)
        loaders = {path: [named_in[name] for name in ways if name in named_in] for path, ways in wanted.items()}
        return {path: found[0] for path, found in loaders.items() if found}


_STRING = re.compile(r"""["'`]([\w./*{}$@~-]{2,200})["'`]""")


def _names_in_strings(text: str) -> set[str]:
    """With the folders whose files the code may list."""
    names = {name for string in _STRING.findall(text) for name in _FILE_NAME.findall(string)}
    if not re.search(r"glob|listdir|iterdir|scandir|readdir|read_dir", text):
        return {name for name in names if "." in name}
    return names


def _ways_to_name(path: str) -> list[str]:
    folder, name = posixpath.split(path.lower())
    return [name] if kind_of(path) == "prose" or not folder else [name, posixpath.basename(folder)]
