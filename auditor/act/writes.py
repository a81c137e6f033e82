"""Writes into a project: never through a link that leaves it, and never half a file."""

import errno
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from auditor.errors import Refused
from auditor.read.files import inside


@contextmanager
def writing(root: Path, path: str) -> Iterator[Path]:
    """Gives the real file behind `path`, and turns a failure to write it into a refusal."""
    real = inside(root, root / path)
    if real is None or ".git" in real.split("/"):
        raise Refused(f"{path} leads out of the project's files, so it was not written")
    try:
        yield root / real
    except OSError as error:
        raise Refused(f"{path} could not be written: {error.strerror}") from error


def put_in_place_of(target: Path, data: bytes, only_if: Callable[[], bool] = lambda: True) -> bool:
    """In one step, with the same owner and mode. `only_if` is asked at the last moment."""
    draft = target.with_name(".auditor.tmp")
    draft.unlink(missing_ok=True)  # left by a kill, or planted as a link
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if sys.platform != "win32":
            with suppress(FileNotFoundError, PermissionError):  # only root may give a file away
                status = target.stat()
                os.chown(draft, status.st_uid, status.st_gid)
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        if not only_if():
            return False
        draft.replace(target)
        return True
    finally:
        draft.unlink(missing_ok=True)


def replace_file(root: Path, path: str, data: bytes) -> None:
    with writing(root, path) as target:
        if target.exists() and not os.access(target, os.W_OK):  # a rename would get round it
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        target.parent.mkdir(parents=True, exist_ok=True)
        put_in_place_of(target, data)
