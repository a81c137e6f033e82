"""What git makes of the files in a work tree: line ends, filters, modes and submodules."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.system import git

_FALSE = ("false", "no", "off", "0")


class Settings(NamedTuple):
    trusts_modes: bool
    has_links: bool
    has_lfs: bool


def settings(top: Path) -> Settings:
    values = git.config_values(top, r"^(core\.(filemode|symlinks)|filter\.lfs\.(clean|process))$")
    return Settings(
        trusts_modes=values.get("core.filemode", "").lower() not in _FALSE,
        has_links=values.get("core.symlinks", "").lower() not in _FALSE,
        has_lfs=any(key.startswith("filter.") for key in values),
    )


def _quoted(path: str) -> bytes:
    escaped = os.fsencode(path).replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n")
    return b'"' + escaped + b'"\n'


def object_ids(top: Path, paths: Sequence[str], run_filters: bool) -> dict[str, str]:
    """The ID that `git add` would give each file."""
    env = {} if run_filters else git.without_filters(top)
    stdin = b"".join(map(_quoted, paths))
    printed = git.ask(top, "-c", "core.safecrlf=false", "hash-object", "--stdin-paths", stdin=stdin, env=env)
    return dict(zip(paths, printed.decode().split(), strict=True))


def submodule_ignore(top: Path, path: str) -> str:
    """What git is told to overlook in a submodule: "all", "dirty", "untracked" or "none"."""
    values = git.config_values(top, r"^(submodule\..*\.ignore|diff\.ignoresubmodules)$")
    if (top / ".gitmodules").is_file():
        values = git.config_values(top, r"^submodule\.", "--file", ".gitmodules") | values
    for key, value in values.items():
        if key.endswith(".path") and value == path and (own := values.get(key.removesuffix("path") + "ignore")):
            return own
    return values.get("diff.ignoresubmodules", "none")


def traces(folder: Path, *names: str) -> list[Path]:
    """Where git keeps these files of its own."""
    args = [word for name in names for word in ("--git-path", name)]
    return [folder / line for line in os.fsdecode(git.ask(folder, "rev-parse", *args)).splitlines()]
