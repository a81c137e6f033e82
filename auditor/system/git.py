"""All that the auditor asks of git. Nothing here writes to `.git` or runs a program that a repository names."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from auditor.system.process import capture

_READ_ONLY = ["git", "--no-optional-locks", "--no-replace-objects", "-c", "core.fsmonitor=false"]


def _ask(folder: Path, *args: str, stdin: bytes = b"", env: Mapping[str, str] = {}) -> bytes | None:
    done = capture([*_READ_ONLY, *args], folder, {"GIT_NO_LAZY_FETCH": "1", **env}, stdin)
    return done.stdout if done.returncode == 0 else None


def _records(output: bytes | None) -> list[str]:
    return os.fsdecode(output or b"").split("\0")[:-1]


def top_level(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def governs(folder: Path) -> bool:
    """Whether git's view of this folder means anything: it is in a work tree, and not in an ignored part of one."""
    top = top_level(folder)
    return top is not None and (top == folder or not ignored(top, [folder.relative_to(top).as_posix()]))


def files(folder: Path) -> list[str] | None:
    """Tracked and unignored files, or None where git cannot say. Tracked ones may have been deleted since."""
    output = _ask(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard") if governs(folder) else None
    return None if output is None else _records(output)


def ignored(folder: Path, paths: Iterable[str]) -> list[str]:
    asked = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
    return [path.removeprefix("./") for path in _records(_ask(folder, "check-ignore", "-z", "--stdin", stdin=asked))]


def ignored_folders(folder: Path) -> list[str]:
    if not governs(folder):
        return []
    listed = _records(_ask(folder, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"))
    # git also lists a folder that merely holds nothing but ignored files today.
    return ignored(folder, [path[:-1] for path in listed if path.endswith("/")])
