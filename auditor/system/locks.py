import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from auditor.system import cache


def _open_to_lock(path: Path) -> int:
    if sys.platform != "win32":
        return os.open(path, os.O_RDONLY)
    # Windows cannot open a folder, and a lock there keeps even readers out. So a file in the cache stands for it.
    folder = cache.lasting_folder("locks", cache.key(path))
    if folder is None:
        raise PermissionError(f"{path} cannot be locked, since the cache folder cannot be written")
    return os.open(folder / "lock", os.O_RDWR | os.O_CREAT)


@contextmanager
def locked(path: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Hold a lock on an existing file or folder.

    No lock file is made: agents in different sandboxes share no writable place but the project, which we do not litter.
    """
    from filelock import lock_descriptor

    descriptor = _open_to_lock(path)
    try:
        if not lock_descriptor(descriptor, blocking=False):
            on_wait()
            lock_descriptor(descriptor, poll_interval=0.02)
        yield
    finally:
        os.close(descriptor)
