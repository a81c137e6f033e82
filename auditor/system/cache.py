"""Scratch data in the user's cache folder. Losing any of it changes no verdict, so no failure here is an error."""

import hashlib
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from auditor.model.limits import MIB

MOST_BYTES = 128 * MIB  # on each namespace
_MOST_FILES = 500


def _folders(namespace: str) -> list[Path]:
    """The usual place, then one for sandboxes in which the home folder is read-only."""
    usual = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    if sys.platform == "win32":
        return [Path(os.environ.get("LOCALAPPDATA") or usual, "closure-auditor", namespace)]
    spare = Path(os.environ.get("TMPDIR") or "/tmp", f"closure-auditor-{os.getuid()}")
    return [home / namespace for home in (Path(usual, "closure-auditor"), spare) if home.is_absolute()]


def _is_ours(namespace: Path) -> bool:
    """Anyone may have made a folder of that name in /tmp."""
    return sys.platform == "win32" or namespace.parent.lstat().st_uid == os.getuid()


def key(*parts: object) -> str:
    return hashlib.sha256(json.dumps([str(part) for part in parts]).encode()).hexdigest()[:32]


def find(namespace: str, name: str) -> Path | None:
    copies = []
    for folder in _folders(namespace):
        with suppress(OSError):
            if _is_ours(folder):
                copies.append(((folder / name).stat().st_mtime_ns, folder / name))
    return max(copies)[1] if copies else None


def _prune(folder: Path) -> None:
    with suppress(OSError):
        newest_first = sorted(os.scandir(folder), key=lambda file: -file.stat().st_mtime_ns)
        total = 0
        for number, file in enumerate(newest_first):
            total += file.stat().st_size
            if number >= _MOST_FILES or total > MOST_BYTES:
                os.unlink(file)


def put(namespace: str, name: str, *pieces: bytes) -> Path | None:
    for folder in _folders(namespace):
        draft = folder / f".{os.getpid()}"
        with suppress(OSError):
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # output can hold secrets
            if _is_ours(folder):
                folder.mkdir(exist_ok=True)
                with draft.open("wb") as file:
                    file.writelines(pieces)
                draft.replace(folder / name)
                _prune(folder)
                return folder / name
        with suppress(OSError):
            draft.unlink()
    return None


def lines(namespace: str, name: str) -> list[bytes]:
    """What `put` wrote, unchecked. Empty if it cannot be read."""
    file = find(namespace, name)
    with suppress(OSError):
        if file and file.is_file() and file.stat().st_size <= MOST_BYTES:  # opening a pipe would wait for ever
            with file.open("rb", buffering=MIB) as opened:
                return opened.readlines()
    return []


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def save(namespace: str, name: str, value: object) -> bool:
    data = json.dumps(value).encode()
    return put(namespace, name, _checksum(data) + b"\n" + data) is not None


def load(namespace: str, name: str) -> Any:
    """None unless the entry is just as `save` wrote it."""
    file = find(namespace, name)
    if file is None:
        return None
    with suppress(OSError, ValueError):
        checksum, _, data = file.read_bytes().partition(b"\n")
        if checksum == _checksum(data):
            return json.loads(data)
    return None


def lasting_folder(namespace: str, name: str) -> Path | None:
    """An empty folder that is never replaced or pruned, so that it can be locked."""
    for folder in _folders(namespace):
        with suppress(OSError):
            folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if _is_ours(folder):
                (folder / name).mkdir(parents=True, exist_ok=True)
                return folder / name
    return None
