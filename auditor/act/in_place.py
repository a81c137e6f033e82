"""Changes a file that others may be appending to. It stays the same file, so it keeps its owner, mode and links."""

import errno
import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

_QUIET_S = 0.05


class Patch(NamedTuple):
    start: int
    end: int
    new: bytes


def _write_at(descriptor: int, data: bytes, offset: int) -> None:
    while data:
        written = os.pwrite(descriptor, data, offset)
        data = data[written:]
        offset += written


def _make_room(file: Path, size: int) -> int:
    """Appends blank lines, so that whatever others append comes after them. Gives where they start."""
    with file.open("ab", buffering=0) as end:
        if end.write(b"\n" * size) < size:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return end.tell() - size


def _shift(file: Path, descriptor: int, size: int, patches: Sequence[Patch]) -> None:
    """For patches that change the length, and so move all that follows them."""
    growth = sum(len(patch.new) - (patch.end - patch.start) for patch in patches)
    if growth > 0:
        size = _make_room(file, growth)
    old = os.pread(descriptor, size, 0)
    pieces = []
    position = patches[0].start
    for patch in patches:
        pieces += [old[position : patch.start], patch.new]
        position = patch.end
    pieces.append(old[position:])
    if growth < 0:
        pieces.append(b"\n" * -growth)
    _write_at(descriptor, b"".join(pieces), patches[0].start)
    if growth < 0:
        # Cutting the file would cut off a line that has just come, so the blank lines stay unless it is quiet.
        time.sleep(_QUIET_S)
        if os.fstat(descriptor).st_size == size:
            os.ftruncate(descriptor, size + growth)


def patch_file(file: Path, seen: bytes, patches: Sequence[Patch]) -> bool:
    """`patches` are in order, and were worked out from `seen`. False if the file was saved anew meanwhile."""
    with file.open("r+b", buffering=0) as opened:
        descriptor = opened.fileno()
        if os.pread(descriptor, len(seen), 0) != seen:
            return False
        if all(len(patch.new) == patch.end - patch.start for patch in patches):
            for patch in patches:
                _write_at(descriptor, patch.new, patch.start)
        else:
            _shift(file, descriptor, len(seen), patches)
        os.fsync(descriptor)
        return file.exists() and os.path.samestat(file.stat(), os.fstat(descriptor))
