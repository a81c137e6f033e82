"""Finds the task lists among a project's files, and says where it could not look."""

import os
import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.errors import UsageError
from auditor.model.config import DEFAULT_SPECS, Config
from auditor.model.entry import DRAFT_LIST, LIST_NAME
from auditor.read.files import is_absent
from auditor.read.globs import anchored, matcher, plain_start
from auditor.read.listing import TOOL_FOLDERS as TOOL_FOLDERS
from auditor.read.listing import Walk, list_files, list_ignored, walk_below
from auditor.read.log import LOG_FILE

_NOT_SPECS = TOOL_FOLDERS | {
    *("venv", "vendor", "vendored", "third_party", "third-party"),
    *("template", "templates", "command-templates", "user-templates"),
    *("fixture", "fixtures", "__fixtures__", "test-fixtures", "testdata"),
}
_PROMPT_FOLDERS = frozenset({"commands", "command", "prompts", "workflows"})
_SPEC_HOMES = frozenset({"specs", "kitty-specs", "changes", "archive"})
_DEPTH_BEHIND_A_LINK = 4
LINK_TO_A_FOLDER = "it is a link to a folder, and links are not followed"
LINK_TO_NOTHING = "it is a link to nothing"


class Discovery(NamedTuple):
    lists: list[str]
    not_opened: dict[str, str]  # what may hide a list or a log, each with the reason
    unmatched: list[str]  # the globs in `specs` that match no list
    files: list[str]  # all that are tracked or not ignored


def project_files(root: Path) -> list[str]:
    return list_files(root).files


def _globs_that_take_in(config: Config) -> list[str]:
    return [pattern for pattern in config.specs if not pattern.startswith("!")]


def spelt_out(config: Config, asked_for: Sequence[str] = ()) -> set[str]:
    """The names between the slashes of `specs` and `asked_for`, in lower case."""
    patterns = [*_globs_that_take_in(config), *asked_for]
    return {name.lower() for pattern in patterns for name in pattern.split("/")}


def _is_left_out(path: str, named: set[str]) -> bool:
    parent = ""
    for folder in path.lower().split("/")[:-1]:
        # `specs/templates` is a spec about templates, and `.claude/commands/tasks.md` is a prompt.
        is_spec_name = parent in _SPEC_HOMES and folder not in TOOL_FOLDERS
        holds_prompts = folder in _PROMPT_FOLDERS and parent.startswith(".")
        if (folder in _NOT_SPECS or holds_prompts) and folder not in named and not is_spec_name:
            return True
        parent = folder
    return False


def _matching(files: Iterable[str], specs: Sequence[str]) -> set[str]:
    if tuple(specs) == DEFAULT_SPECS:
        ending = f"/{LIST_NAME}"
        length = len(ending)
        return {path for path in files if path[-length:].lower() in (ending, LIST_NAME)}
    patterns = [pattern.lower() for pattern in specs]
    is_wanted = matcher(anchored(patterns))
    # A pattern that names a folder matches all that is in it, the log included.
    extensions = {posixpath.splitext(pattern)[1] for pattern in patterns} - {""}
    found = set()
    for path in files:
        lower = path.lower()
        may_be_list = posixpath.splitext(lower)[1] in extensions or posixpath.basename(lower) == LIST_NAME
        if (may_be_list or lower in patterns) and is_wanted(lower):
            found.add(path)
    return found


def select_lists(files: Iterable[str], config: Config, asked_for: Sequence[str] = ()) -> list[str]:
    """The task lists among `files`. A folder that `specs` or `asked_for` names outright is never left out."""
    named = spelt_out(config, asked_for)
    is_excluded = matcher(config.exclude)
    candidates = _matching(files, config.specs)
    return sorted(path for path in candidates if not _is_left_out(path, named) and not is_excluded(path))


def _ignored_but_spelt_out(root: Path, config: Config) -> Walk:
    """Some teams keep `.kiro/` out of git. A glob that spells such a folder out still means it."""
    found = Walk([], [], {}, [])
    if tuple(config.specs) == DEFAULT_SPECS:
        return found
    named = spelt_out(config)
    ignored = list_ignored(root)
    for path in ignored:
        if path.endswith("/") and posixpath.basename(path[:-1]).lower() in named:
            below = walk_below(root, path)
            found.files.extend(below.files)
            found.not_opened.update(below.not_opened)
    rooted_globs = [pattern for pattern in _globs_that_take_in(config) if plain_start(pattern)]
    found.files.extend(_matching(ignored, rooted_globs))
    return found


def _may_hold_a_list(folder: str, config: Config, asked_for: Sequence[str]) -> bool:
    if folder == ".":
        return True
    example = f"{folder}/{LIST_NAME}"
    if _is_left_out(example, spelt_out(config, asked_for)) or matcher(config.exclude)(example):
        return False
    names = folder.lower().split("/")
    for pattern in _globs_that_take_in(config):
        start = plain_start(pattern.lower())
        if start[: len(names)] == names[: len(start)]:
            return True
    return False


def _places_that_matter(
    not_opened: dict[str, str], lists: Sequence[str], config: Config, asked_for: Sequence[str]
) -> dict[str, str]:
    list_folders = set(map(posixpath.dirname, lists))
    places = {}
    for path, reason in not_opened.items():
        folder = path
        if posixpath.basename(path) == ".gitignore":
            folder = posixpath.dirname(path) or "."
        # Reading a list reports its own folder.
        if path not in list_folders and _may_hold_a_list(folder, config, asked_for):
            places[path] = reason
    return places


def _walk_behind(root: Path, link: str) -> Walk:
    """Near the top only, since a link may lead to a whole disk."""
    if not os.path.isdir(root / link):
        return Walk([], [], {}, [])
    depth = link.count("/") + _DEPTH_BEHIND_A_LINK
    return walk_below(root, link, is_ignored=lambda path: path.count("/") > depth)


def _links_that_hide_lists(
    root: Path, links: Iterable[str], lists: Sequence[str], config: Config, asked_for: Sequence[str]
) -> dict[str, str]:
    """A link is not followed, since git keeps nothing behind it. That is no loss if its lists are found elsewhere."""
    hiding = {}
    links = [link for link in links if _may_hold_a_list(link, config, asked_for)]
    found = {os.path.realpath(root / path) for path in lists} if links else set()
    for link in links:
        behind = _walk_behind(root, link)
        lists_behind = select_lists(behind.files, config, asked_for)
        if behind.not_opened or any(os.path.realpath(root / path) not in found for path in lists_behind):
            hiding[link] = LINK_TO_A_FOLDER
        elif not os.path.exists(root / link) and not _SPEC_HOMES.isdisjoint(link.lower().split("/")[-2:]):
            hiding[link] = LINK_TO_NOTHING
    return {link: reason for link, reason in hiding.items() if link not in lists and not is_absent(root / link)}


def _logs_not_checked_out(sparse: set[str], lists: Sequence[str]) -> dict[str, str]:
    present_lists = [path for path in lists if path not in sparse]
    return dict.fromkeys(filter(is_record(present_lists), sparse), "it is outside the sparse checkout")


def discover(root: Path, config: Config, asked_for: Sequence[str] = ()) -> Discovery:
    listing = list_files(root)
    ignored = _ignored_but_spelt_out(root, config)
    files = listing.files + ignored.files
    sparse = {path for path in listing.sparse if is_absent(f"{root}/{path}")}
    if "auditor.toml" in sparse:
        raise UsageError(f"{root}/auditor.toml is outside the sparse checkout; add it with `git sparse-checkout add`")

    # A list that is gone was deleted, unless a sparse checkout left it out. Then reading it will say so.
    selected = select_lists(files, config, asked_for)
    lists = [path for path in selected if path in sparse or not is_absent(f"{root}/{path}")]

    not_opened = _places_that_matter(listing.not_opened | ignored.not_opened, lists, config, asked_for)
    not_opened |= _links_that_hide_lists(root, listing.links, lists, config, asked_for)
    if sparse:
        not_opened |= _logs_not_checked_out(sparse, lists)
    unmatched = []
    if lists and len(config.specs) > 1:
        for pattern in _globs_that_take_in(config):
            if not _matching(lists, [pattern]) and not _matching(files, [pattern]):
                unmatched.append(pattern)
    return Discovery(lists, not_opened, unmatched, listing.files)


def find_lists(root: Path, config: Config, asked_for: Sequence[str] = ()) -> list[str]:
    """For a caller that gives no verdict on the project as a whole. One that does needs all of `discover`."""
    return discover(root, config, asked_for).lists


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
