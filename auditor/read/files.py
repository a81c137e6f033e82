import hashlib
import json
import os
import stat
from pathlib import Path
from typing import Any

from auditor.errors import UsageError
from auditor.model.limits import MIB, PAYLOAD_BYTES


class Unreadable(Exception):
    """The message is a phrase that can follow the file's name."""


def over_limit(limit: int) -> Unreadable:
    return Unreadable(f"is over the limit of {limit // MIB} MiB")


def is_absent(path: str | Path) -> bool:
    """Whether it is known that nothing is there. `lexists` also says so of a place that it may not look at."""
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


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


def checksum_of(data: bytes) -> str:
    """What a reviewer repeats, to show which content the review is of."""
    return hashlib.sha256(data).hexdigest()


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def inside(root: Path, path: Path) -> str | None:
    """The path from the root, links followed, or None if it leads out of the project."""
    real = Path(os.path.realpath(path))
    return real.relative_to(root).as_posix() if real.is_relative_to(root) else None


def read_input(path: Path, kind: str) -> bytes:
    """A payload or a reply that the caller named. It may be a pipe, such as /dev/stdin."""
    try:
        with path.open("rb") as file:
            data = file.read(PAYLOAD_BYTES + 1)
    except OSError as error:
        raise UsageError(f"the {kind} {path} cannot be read: {error.strerror}") from error
    if len(data) > PAYLOAD_BYTES:
        raise UsageError(f"the {kind} {path} {over_limit(PAYLOAD_BYTES)}")
    return data


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return dict(pairs)


def parse_json(text: str) -> Any:
    """A repeated key is a ValueError, since one of its values would be dropped unseen."""
    return json.loads(text, object_pairs_hook=_without_repeats)
