"""Finds a project's files, and the task lists among them."""

import os
import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from auditor.model.config import DEFAULT_SPECS, Config
from auditor.model.entry import DRAFT_LIST, LIST_NAME
from auditor.model.limits import CONFIG_BYTES
from auditor.read.files import Unreadable, decode, read_bytes
from auditor.read.globs import anchored, matcher
from auditor.read.log import LOG_FILE
from auditor.system import git

# What tools leave behind. It is never the project's own content, even where nobody has ignored it.
TOOL_FOLDERS = frozenset(
    {".git", ".hg", ".venv", ".tox", ".nox", "node_modules", "site-packages", "__pycache__"}
    | {".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"}
)
_NOT_SPECS = TOOL_FOLDERS | {
    *("venv", "vendor", "vendored", "third_party", "third-party"),
    *("template", "templates", "command-templates", "user-templates"),
    *("fixture", "fixtures", "__fixtures__", "test-fixtures", "testdata"),
}
_PROMPT_FOLDERS = frozenset({"commands", "command", "prompts", "workflows"})
_SPEC_HOMES = frozenset({"specs", "kitty-specs", "changes", "archive"})


def project_files(root: Path) -> list[str]:
    """Tracked and unignored files, from the root. Outside git, only the root's .gitignore is heeded."""
    listed = git.files(root)
    return walk(root) if listed is None else listed.files


def walk(root: Path) -> list[str]:
    is_ignored = matcher(())
    with suppress(Unreadable):
        is_ignored = matcher(decode(read_bytes(root / ".gitignore", CONFIG_BYTES)).splitlines())
    found: list[str] = []
    top = os.path.join(root, "")
    for folder, subfolders, names in os.walk(top):
        prefix = os.path.join(folder, "")[len(top) :].replace(os.sep, "/")
        subfolders[:] = [name for name in subfolders if name not in TOOL_FOLDERS and not is_ignored(f"{prefix}{name}/")]
        found += [prefix + name for name in names if not is_ignored(prefix + name)]
    return found


def _is_left_out(path: str, named: set[str]) -> bool:
    parent = ""
    for folder in path.lower().split("/")[:-1]:
        # `specs/templates` is a spec about templates, and `.claude/commands/tasks.md` is a prompt.
        unwanted = folder in _NOT_SPECS or (folder in _PROMPT_FOLDERS and parent.startswith("."))
        if unwanted and folder not in named and (parent not in _SPEC_HOMES or folder in TOOL_FOLDERS):
            return True
        parent = folder
    return False


def select_lists(files: Iterable[str], config: Config, asked_for: Sequence[str] = ()) -> list[str]:
    """The task lists among `files`. A folder that `specs` or `asked_for` names outright is never left out."""
    named = {part.lower() for pattern in (*config.specs, *asked_for) for part in pattern.split("/")}
    if tuple(config.specs) == DEFAULT_SPECS:
        candidates = {path for path in files if f"/{path[-9:]}".lower().endswith(f"/{LIST_NAME}")}
    else:
        wanted = matcher(anchored([pattern.lower() for pattern in config.specs]))
        # A pattern that names a folder matches all that is in it, the log included.
        lists = {posixpath.splitext(pattern.lower())[1] for pattern in config.specs} - {""}
        candidates = {
            path
            for path in files
            if (posixpath.splitext(path.lower())[1] in lists or posixpath.basename(path).lower() == LIST_NAME)
            and wanted(path.lower())
        }
    excluded = matcher(config.exclude)
    return sorted(path for path in candidates if not _is_left_out(path, named) and not excluded(path))


def find_lists(root: Path, config: Config, asked_for: Sequence[str] = ()) -> list[str]:
    lists = select_lists(project_files(root), config, asked_for)
    return [path for path in lists if os.path.lexists(f"{root}/{path}")]


def spec_names(lists: Sequence[str]) -> dict[str, str]:
    """For each list, the shortest name that fits no other: its folder's name, its folder's path, or its own path."""
    folders = {path: posixpath.dirname(path) for path in lists}
    folder_uses = Counter(folders.values())
    name_uses = Counter(map(posixpath.basename, folders.values()))
    names = {}
    for path, folder in folders.items():
        name = posixpath.basename(folder)
        if folder_uses[folder] > 1 or path.lower() == LIST_NAME:
            name = path
        elif not folder:
            name = "."
        elif name_uses[name] > 1 or name.startswith("-"):
            name = folder
        names[path] = f"./{name}" if name.startswith("-") else name
    return names


def is_record(lists: Iterable[str]) -> Callable[[str], bool]:
    """A test for the files that closing a task changes: these lists, and the logs and drafts beside them."""
    known = set(lists)
    folders = set(map(posixpath.dirname, known))

    def test(path: str) -> bool:
        if path[-4:].lower() not in (".log", ".tmp"):
            return path in known
        folder, name = posixpath.split(path)
        return folder in folders and (name == DRAFT_LIST or bool(LOG_FILE.fullmatch(name)))

    return test
