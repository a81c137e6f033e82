"""Which of the files that git ignores go into a copy. Tests may need any of them: a .env, a database, a corpus."""

import os
import stat
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from auditor.model.limits import MIB

# `all` is the project as the user has it. `no_builds` is for a copy whose code will change, so that old build output
# cannot stand in for that code. `no_code` is for a copy of another commit, for which any generated code is wrong.
Wanted = Literal["all", "no_builds", "no_code", "none"]

_CACHES = {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"}
_BUILD_FOLDERS = {"dist", "build", "target", ".next", ".turbo", "coverage", "htmlcov"}
CODE_ENDINGS = (
    ".js",
    ".mjs",
    ".cjs",
    ".ts",
    ".py",
    ".go",
    ".rs",
    ".o",
    ".a",
    ".so",
    ".class",
    ".jar",
    "CMakeCache.txt",
)
_MOST_FILES = 2000  # in one folder
_MOST_BYTES = 64 * MIB
_MOST_BYTES_IN_ALL = 256 * MIB


class Ignored(NamedTuple):
    """Paths are from the top of the repository."""

    to_copy: list[str]  # files, links and folders
    to_link: list[str]  # what is too large to copy, or cannot be copied


class _Entry(NamedTuple):
    paths: list[str]  # itself and what is in it, as far as we looked
    size: int
    can_be_copied: bool
    holds_code: bool


def _below(top: Path, path: str) -> Iterator[tuple[str, os.stat_result]]:
    status = os.lstat(top / path)
    yield path, status
    if stat.S_ISDIR(status.st_mode) and os.access(top / path, os.R_OK | os.X_OK):
        for name in os.listdir(top / path):
            if name not in _CACHES:
                yield from _below(top, f"{path}/{name}")


def _is_code(path: str, status: os.stat_result) -> bool:
    is_program = stat.S_ISREG(status.st_mode) and status.st_mode & stat.S_IXUSR and "." not in os.path.basename(path)
    return bool(is_program) or path.endswith(CODE_ENDINGS)


def _look_at(top: Path, entry: str) -> _Entry:
    paths = []
    size = 0
    holds_code = False
    for path, status in _below(top, entry):
        paths.append(path)
        size += status.st_size
        holds_code = holds_code or _is_code(path, status)
        is_plain = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
        is_readable = stat.S_ISLNK(status.st_mode) or (is_plain and os.access(top / path, os.R_OK))
        if len(paths) > _MOST_FILES or size > _MOST_BYTES or not is_readable:
            return _Entry(paths, size, False, holds_code)
    return _Entry(paths, size, True, holds_code)


def _is_wanted(path: str, entry: _Entry, wanted: Wanted) -> bool:
    if wanted == "all":
        return True
    if _BUILD_FOLDERS.isdisjoint(path.split("/")):
        return wanted == "no_builds" or not entry.holds_code
    return entry.can_be_copied and not entry.holds_code


def _without_holders(entries: Sequence[str]) -> list[str]:
    """git also lists a folder that only holds ignored files. Those files are judged one by one."""
    holders = {str(parent) for entry in entries for parent in Path(entry).parents}
    return [entry for entry in entries if entry not in holders]


def ignored_to_bring(top: Path, entries: Sequence[str], wanted: Wanted, is_left_out: Callable[[str], bool]) -> Ignored:
    """`entries` are the files and folders that git lists as ignored."""
    ignored = Ignored([], [])
    bytes_left = _MOST_BYTES_IN_ALL
    for path in _without_holders(entries) if wanted != "none" else ():
        if is_left_out(path) or not _CACHES.isdisjoint(path.split("/")):
            continue
        try:
            entry = _look_at(top, path)
        except FileNotFoundError:  # a program is at work in it
            ignored.to_link.append(path)
            continue
        if not _is_wanted(path, entry, wanted):
            continue
        if entry.can_be_copied and entry.size <= bytes_left:
            bytes_left -= entry.size
            ignored.to_copy.extend(below for below in entry.paths if not is_left_out(below))
        else:
            ignored.to_link.append(path)
    return ignored
