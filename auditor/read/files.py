import os
import stat
from pathlib import Path

from auditor.model.limits import MIB


class Unreadable(Exception):
    """The message is a phrase that can follow the file's name."""


def over_limit(limit: int) -> Unreadable:
    return Unreadable(f"is over the limit of {limit // MIB} MiB")


def read_bytes(path: str | Path, limit: int) -> bytes:
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):  # opening a pipe would wait for ever
            raise Unreadable("is not a regular file")
        if status.st_size > limit:
            raise over_limit(limit)
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        raise Unreadable(f"cannot be read: {error.strerror}") from error


def decode(data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Unreadable(f"is not UTF-8 text (line {line}); save it as UTF-8") from error
    if "\0" in text:
        raise Unreadable("is not UTF-8 text (it holds NUL bytes); save it as UTF-8")
    return text
