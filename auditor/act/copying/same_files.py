"""Puts a folder back as it was, so that no run meets what an earlier one left behind."""

import os
import shutil
import stat
from collections.abc import Collection, Iterator, Mapping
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


class SameFiles:
    def __init__(self, folder: Path, left_alone: Collection[Path], store: Path, sources: Mapping[str, str]) -> None:
        """`sources` gives, for files that are plain copies, what they were copied from. Others are kept in `store`."""
        self._folder = str(folder)
        self._left_alone = set(map(str, left_alone))
        self._store = store
        self._numbers = count()
        self._originals: dict[str, _Original] = {}
        for path, status in self._entries():
            self._note(path, status, sources.get(path))

    def _entries(self) -> Iterator[tuple[str, os.stat_result]]:
        """A folder comes before its content, which is listed only if the caller has left it there."""
        waiting = [self._folder]
        while waiting:
            folder = waiting.pop()
            for path in (f"{folder}/{name}" for name in os.listdir(folder)):
                if path in self._left_alone:
                    continue
                status = os.lstat(path)
                yield path, status
                if stat.S_ISDIR(status.st_mode) and os.path.lexists(path):
                    waiting.append(path)

    def _note(self, path: str, status: os.stat_result, source: str | None = None) -> None:
        if stat.S_ISLNK(status.st_mode):
            source = os.readlink(path)
        elif stat.S_ISREG(status.st_mode):
            source = source or str(shutil.copy2(path, self._store / str(next(self._numbers))))
        elif not stat.S_ISDIR(status.st_mode):
            return  # a socket or a pipe, which ended with the program that made it
        self._originals[path] = _Original(status.st_mode, _stamp(status), source or "")

    def _is_unchanged(self, path: str, status: os.stat_result) -> bool:
        return path in self._originals and self._originals[path].stamp == _stamp(status)

    def keep_file(self, file: Path) -> None:
        """From now on it is put back as it is now, or taken away if it is not there."""
        self._originals.pop(str(file), None)
        for path in (*(parent for parent in file.parents if parent.is_relative_to(self._folder)), file):
            if os.path.lexists(path) and str(path) not in self._originals and str(path) != self._folder:
                self._note(str(path), path.lstat())

    def keep_all(self) -> None:
        present = dict(self._entries())
        self._originals = {path: original for path, original in self._originals.items() if path in present}
        for path, status in present.items():
            if stat.S_ISDIR(status.st_mode) or not self._is_unchanged(path, status):
                self._note(path, status)

    def put_back(self) -> None:
        missing = set(self._originals)
        for path, status in self._entries():
            if not self._is_unchanged(path, status):
                remove(Path(path))
                continue
            missing.remove(path)
            if status.st_mode != self._originals[path].mode:
                os.chmod(path, stat.S_IMODE(self._originals[path].mode))
        for path in sorted(missing):  # so a folder comes before its content
            self._make_again(path, self._originals[path])

    def _make_again(self, path: str, original: _Original) -> None:
        if stat.S_ISDIR(original.mode):
            os.mkdir(path)
            os.chmod(path, stat.S_IMODE(original.mode))
        elif stat.S_ISLNK(original.mode):
            os.symlink(original.source, path)
        else:
            shutil.copy2(original.source, path)
        self._originals[path] = original._replace(stamp=_stamp(os.lstat(path)))
