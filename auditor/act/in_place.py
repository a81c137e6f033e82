"""Changes a file that others may be appending to. It stays the same file, so it keeps its owner, mode and links.

A kill can cut a long write short. So while a file's text is being moved, a finished copy stands in for it.
"""

import errno
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from auditor.act.writes import put_in_place_of

_QUIET_S = 0.05


class Patch(NamedTuple):
    start: int
    end: int
    new: bytes


def _write_at(descriptor: int, data: bytes, offset: int) -> None:
    os.lseek(descriptor, offset, os.SEEK_SET)
    while data:
        data = data[os.write(descriptor, data) :]


def _read_start(descriptor: int, size: int) -> bytes:
    os.lseek(descriptor, 0, os.SEEK_SET)
    return os.read(descriptor, size)


def _make_room(file: Path, size: int) -> int:
    """Appends blank lines, so that whatever others append comes after them. Gives where they start."""
    with file.open("ab", buffering=0) as end:
        if end.write(b"\n" * size) < size:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return end.tell() - size


def _patched(data: bytes, patches: Sequence[Patch]) -> bytes:
    pieces = []
    position = 0
    for patch in patches:
        pieces += [data[position : patch.start], patch.new]
        position = patch.end
    return b"".join([*pieces, data[position:]])


def _shift(file: Path, descriptor: int, size: int, patches: Sequence[Patch]) -> None:
    """For patches that change the length, and so move all that follows them."""
    growth = sum(len(patch.new) - (patch.end - patch.start) for patch in patches)
    if growth > 0:
        size = _make_room(file, growth)
    new = _patched(_read_start(descriptor, size), patches).ljust(size, b"\n")
    _write_at(descriptor, new[patches[0].start :], patches[0].start)
    if growth < 0:
        # Cutting the file would cut off a line that has just come, so the blank lines stay unless it is quiet.
        time.sleep(_QUIET_S)
        if os.fstat(descriptor).st_size == size:
            os.ftruncate(descriptor, size + growth)
    os.fsync(descriptor)


def _is_at(file: Path, descriptor: int) -> bool:
    return file.exists() and os.path.samestat(file.stat(), os.fstat(descriptor))


def _pass_on_new_lines(stand_in: BinaryIO, file: Path) -> None:
    """Those that were appended to the stand-in. A writer that has just opened it gets a moment."""
    for pause_s in (0, _QUIET_S):
        time.sleep(pause_s)
        if added := stand_in.read():
            with file.open("ab", buffering=0) as end:
                end.write(added)


def _shift_behind_a_stand_in(file: Path, descriptor: int, patches: Sequence[Patch]) -> bool:
    aside = file.with_name(".auditor.aside")
    aside.unlink(missing_ok=True)  # left by a kill
    with suppress(OSError):  # where files can have only one name, the stand-in stays
        os.link(file, aside)
    try:
        size = os.fstat(descriptor).st_size
        new = _patched(_read_start(descriptor, size), patches)
        if not put_in_place_of(file, new, only_if=lambda: _is_at(file, descriptor)):
            return False
        if not _is_at(aside, descriptor):
            return True
        with file.open("rb", buffering=0) as stand_in:
            _shift(aside, descriptor, size, patches)
            if stand_in.read(len(new)) != new or not _is_at(file, stand_in.fileno()):
                return False
            aside.replace(file)
            _pass_on_new_lines(stand_in, file)
        return True
    finally:
        aside.unlink(missing_ok=True)


def patch_file(file: Path, seen: bytes, patches: Sequence[Patch]) -> bool:
    """`patches` are in order, and were worked out from `seen`. False if the file was saved anew meanwhile."""
    with file.open("r+b", buffering=0) as opened:
        descriptor = opened.fileno()
        if _read_start(descriptor, len(seen)) != seen:
            return False
        if any(len(patch.new) != patch.end - patch.start for patch in patches):
            return _shift_behind_a_stand_in(file, descriptor, patches)
        for patch in patches:
            _write_at(descriptor, patch.new, patch.start)
        os.fsync(descriptor)
        return _is_at(file, descriptor)
