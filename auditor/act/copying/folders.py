"""Temporary folders that a check can use, and that are removed whatever it did to them."""

import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from auditor.errors import Refused
from auditor.system import cache
from auditor.system.signals import signals_held


def _open_up(folder: str) -> None:
    """A test may leave a folder that its owner cannot enter or change. No link is followed."""
    if stat.S_IMODE(os.lstat(folder).st_mode) & stat.S_IRWXU != stat.S_IRWXU:
        os.chmod(folder, stat.S_IRWXU)
    with os.scandir(folder) as entries:
        subfolders = [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
    for subfolder in subfolders:
        _open_up(subfolder)


def remove(path: Path) -> None:
    """Of a link, only the link goes."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    try:
        shutil.rmtree(path)
    except PermissionError:
        _open_up(str(path))
        shutil.rmtree(path)


@contextmanager
def temporary_folder(prefix: str, parent: Path | None = None) -> Iterator[Path]:
    """Python's own follows links as it cleans up, before 3.11.8, and ours lead to the user's files."""
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=parent)).resolve()
    try:
        yield folder
    finally:
        with signals_held(), suppress(OSError):
            remove(folder)


def can_run_programs(folder: Path) -> bool:
    if not os.access(folder, os.W_OK | os.X_OK):
        return False
    return not os.statvfs(folder).f_flag & getattr(os, "ST_NOEXEC", 0)


def place_for_copies() -> Path:
    """A project's scripts and builds must be able to run there."""
    for folder in map(Path, (tempfile.gettempdir(), "/tmp", "/var/tmp")):
        if can_run_programs(folder):
            return folder
    in_cache = cache.lasting_folder("copies", "scratch")
    if in_cache and can_run_programs(in_cache):
        return in_cache
    raise Refused("every temporary folder is mounted `noexec`; set TMPDIR to one that is not")
