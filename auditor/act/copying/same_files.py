"""Puts a folder back as it was, so that no run meets what an earlier one left behind."""

import os
import shutil
import stat
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import NamedTuple

from auditor.act.copying.folders import remove


class _Original(NamedTuple):
    mode: int
    stamp: tuple[int, ...]
    source: str  # a file with the same content, or the text of a link


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    """What changes when it is touched. A folder's content is looked at by itself."""
    if stat.S_ISDIR(status.st_mode):
        return (stat.S_IFDIR,)
    return status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


Originals = dict[str, _Original]


class SameFiles:
    def __init__(
        self, folders: Collection[Path], is_left_alone: Callable[[str], bool], store: Path, sources: Mapping[str, str]
    ) -> None:
        """`sources` gives, for files that are plain copies, what they were copied from. Others are kept in `store`."""
        self._folders = folders
        self._is_left_alone = is_left_alone
        self._store = store
        self._numbers = count()
        self._originals: Originals = {}
        for path, status in self._entries():
            self._note(self._originals, path, status, sources.get(path))

    def _entries(self) -> Iterator[tuple[str, os.stat_result]]:
        """A folder comes before its content, which is listed only if the caller has left it there."""
        waiting = list(map(str, self._folders))
        while waiting:
            folder = waiting.pop()
            for path in (f"{folder}/{name}" for name in os.listdir(folder)):
                if self._is_left_alone(path):
                    continue
                status = os.lstat(path)
                yield path, status
                if stat.S_ISDIR(status.st_mode) and os.path.lexists(path):
                    waiting.append(path)

    def _note(self, originals: Originals, path: str, status: os.stat_result, source: str | None = None) -> None:
        if stat.S_ISLNK(status.st_mode):
            source = os.readlink(path)
        elif stat.S_ISREG(status.st_mode):
            source = source or str(shutil.copy2(path, self._store / str(next(self._numbers))))
        elif not stat.S_ISDIR(status.st_mode):
            return  # a socket or a pipe, which ended with the program that made it
        originals[path] = _Original(status.st_mode, _stamp(status), source or "")

    def keep_file(self, file: Path) -> None:
        """From now on it is put back as it is now, or taken away if it is not there."""
        self._originals.pop(str(file), None)
        parents = [parent for parent in file.parents if any(folder in parent.parents for folder in self._folders)]
        for path in (*parents, file):
            if os.path.lexists(path) and str(path) not in self._originals:
                self._note(self._originals, str(path), path.lstat())

    def keep_all(self) -> None:
        present = dict(self._entries())
        self._originals = {path: original for path, original in self._originals.items() if path in present}
        for path, status in present.items():
            if stat.S_ISDIR(status.st_mode) or not _is_unchanged(self._originals.get(path), status):
                self._note(self._originals, path, status)

    def additions(self) -> Originals:
        """What is new or changed. It is kept only for the calls of `put_back` that are given it."""
        added: Originals = {}
        for path, status in self._entries():
            if not _is_unchanged(self._originals.get(path), status):
                self._note(added, path, status)
        return added

    def put_back(self, additions: Originals | None = None) -> None:
        wanted = {**self._originals, **(additions or {})}
        for path, status in self._entries():
            if not _is_unchanged(wanted.get(path), status):
                remove(Path(path))
            elif status.st_mode != (mode := wanted.pop(path).mode):
                os.chmod(path, stat.S_IMODE(mode))
        for path in sorted(wanted):  # so a folder comes before its content
            originals = additions if additions and path in additions else self._originals
            originals[path] = _made_again(path, wanted[path])


def _is_unchanged(original: _Original | None, status: os.stat_result) -> bool:
    return original is not None and original.stamp == _stamp(status)


def _made_again(path: str, original: _Original) -> _Original:
    if stat.S_ISDIR(original.mode):
        os.mkdir(path)
        os.chmod(path, stat.S_IMODE(original.mode))
    elif stat.S_ISLNK(original.mode):
        os.symlink(original.source, path)
    else:
        shutil.copy2(original.source, path)
    return original._replace(stamp=_stamp(os.lstat(path)))
