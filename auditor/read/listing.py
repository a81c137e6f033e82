"""Lists a project's files: through git, or by a walk where there is no git."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from auditor.model.limits import CONFIG_BYTES
from auditor.read.files import Unreadable, is_absent, read_bytes
from auditor.read.globs import matcher
from auditor.system import git

# What tools leave behind. It is never the project's own content, even where nobody has ignored it.
TOOL_FOLDERS = frozenset(
    {".git", ".hg", ".venv", ".tox", ".nox", "node_modules", "site-packages", "__pycache__"}
    | {".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"}
)


class Walk(NamedTuple):
    """Paths are from the root."""

    files: list[str]
    ignored: list[str]  # the topmost ones; a folder ends with a slash
    not_opened: dict[str, str]  # each with the reason
    links: list[str]  # to folders


def walk_below(root: Path, start: str, is_ignored: Callable[[str], bool] = lambda path: False) -> Walk:
    """Links to folders are not followed, and tools' folders are not entered."""
    found = Walk([], [], {}, [])
    top = os.path.join(root, "")

    def note_failure(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError):
            found.not_opened[os.path.relpath(error.filename, root).replace(os.sep, "/")] = str(error.strerror)

    for folder, subfolders, names in os.walk(top + start, onerror=note_failure):
        prefix = os.path.join(folder, "").removeprefix(top).replace(os.sep, "/")
        to_enter = []
        for name in subfolders:
            if is_ignored(f"{prefix}{name}/"):
                found.ignored.append(f"{prefix}{name}/")
            elif os.path.islink(os.path.join(folder, name)):
                found.links.append(prefix + name)
            elif name not in TOOL_FOLDERS:
                to_enter.append(name)
        subfolders[:] = to_enter
        for name in names:
            if is_ignored(prefix + name):
                found.ignored.append(prefix + name)
            else:
                found.files.append(prefix + name)
    return found


def walk_folders(root: Path) -> Walk:
    """A project outside git. Only the root's .gitignore is heeded."""
    if is_absent(root / ".gitignore"):
        return walk_below(root, "")
    try:
        patterns = read_bytes(root / ".gitignore", CONFIG_BYTES).decode("utf-8-sig", "replace").splitlines()
    except Unreadable as error:
        found = walk_below(root, "")
        found.not_opened[".gitignore"] = f"it {error}"
        return found
    return walk_below(root, "", matcher(patterns))


def list_files(root: Path) -> git.Listing:
    """Tracked and unignored files, from the root."""
    listing = git.files(root)
    if listing is not None:
        return listing
    walked = walk_folders(root)
    return git.Listing(walked.files, set(), walked.not_opened, walked.links)


def list_ignored(root: Path) -> list[str]:
    """The topmost ignored files and folders. A folder ends with a slash."""
    if git.governs(root):
        return git.ignored_entries(root)
    return walk_folders(root).ignored
