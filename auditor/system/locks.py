import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def locked(path: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Hold a lock on an existing file or folder.

    No lock file is made: agents in different sandboxes share no writable place but the project, which we do not litter.
    """
    from filelock import lock_descriptor

    descriptor = os.open(path, os.O_RDONLY)
    try:
        if not lock_descriptor(descriptor, blocking=False):
            on_wait()
            lock_descriptor(descriptor, poll_interval=0.02)
        yield
    finally:
        os.close(descriptor)
