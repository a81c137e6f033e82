"""What each ecosystem's module answers, and what they all use to read manifests."""

import os
import posixpath
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

import tomli

from auditor.model.config import Check
from auditor.model.limits import CONFIG_BYTES
from auditor.read.files import Unreadable, decode, read_bytes

EXIT_CODE_ONLY = "only its exit code counts, even when no test ran, and (test: …) tags cannot be used"


class Found(NamedTuple):
    runner: str
    check: Check
    note: str | None = None
    is_partial: bool = False  # it is not all that the project itself runs, as the note says


class TestFolder(NamedTuple):
    """A folder that may hold tests: the project's root, or one of its packages."""

    folder: Path
    root: Path  # the project's
    workspace: Path | None  # the folder whose manifest lists this one as a member
    files: Sequence[str]  # from the folder
    inner: Sequence[str] = ()  # the packages below it that have a check of their own

    @property
    def upwards(self) -> list[Path]:
        return up_to_root(self.folder, self.root)


class Manifest(NamedTuple):
    name: str = ""
    members: Sequence[str] = ()  # globs; one that starts with "!" leaves folders out
    needed_names: Sequence[str] = ()
    needed_folders: Sequence[str] = ()  # from the manifest's folder
    browser_suites: Sequence[str] = ()  # such as "Playwright". No check that we write starts one.


def _no_manifest(folder: Path) -> Manifest:
    return Manifest()


class Ecosystem(NamedTuple):
    manifests: Sequence[str]  # the files that make a folder a package
    find: Callable[[TestFolder], Found | None]
    read: Callable[[Path], Manifest] = _no_manifest
    builds_subfolders: bool = False  # whether a manifest below another is a part of that one's build
    own_installs: Sequence[str] = ()  # the files that make a folder a package of its own, wherever it is


def up_to_root(folder: Path, root: Path) -> list[Path]:
    """This folder, and then each above it as far as the root."""
    return [home for home in (folder, *folder.parents) if home.is_relative_to(root)]


def way_to(target: Path, folder: Path) -> str:
    """With forward slashes, as a config spells it on any system."""
    return Path(os.path.relpath(target, folder)).as_posix()


def text_of(file: Path) -> str:
    with suppress(Unreadable):
        return decode(read_bytes(file, CONFIG_BYTES))
    return ""


def toml_of(file: Path) -> dict[str, Any]:
    with suppress(ValueError):
        return tomli.loads(text_of(file))
    return {}


def table_at(data: object, *keys: str) -> dict[str, Any]:
    """Empty where the manifest has something else there."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def strings_in(value: object) -> list[str]:
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, str)]


def member_globs(workspace: dict[str, Any]) -> list[str]:
    """From a table with `members` and `exclude`, as uv and Cargo both write it."""
    excluded = [f"!{pattern}" for pattern in strings_in(workspace.get("exclude"))]
    return [*strings_in(workspace.get("members")), *excluded]


def paths_among(dependencies: Iterable[object]) -> list[str]:
    """The folders of those written as `{ path = "…" }`."""
    return strings_in([table_at(dependency).get("path") for dependency in dependencies])


def _steps_match(steps: Sequence[str], pattern: Sequence[str]) -> bool:
    if not pattern:
        return not steps
    if pattern[0] == "**":
        return any(_steps_match(steps[start:], pattern[1:]) for start in range(len(steps) + 1))
    return bool(steps) and fnmatchcase(steps[0], pattern[0]) and _steps_match(steps[1:], pattern[1:])


def is_member(folder: str, globs: Sequence[str]) -> bool:
    """Unlike our own globs, a workspace's `packages/*` does not take in the folders below those."""
    matching = []
    for pattern in globs:
        if _steps_match(folder.split("/"), posixpath.normpath(pattern.removeprefix("!")).split("/")):
            matching.append(pattern)
    return bool(matching) and not any(pattern.startswith("!") for pattern in matching)
