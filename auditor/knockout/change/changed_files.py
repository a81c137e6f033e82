"""The files of a change, and what sort of work each holds."""

import posixpath
from collections.abc import Collection, Sequence
from typing import Literal

from auditor.knockout.change.files import Files, Listing, differing
from auditor.knockout.change.lines import code_lines
from auditor.knockout.change.tree import Repository
from auditor.knockout.languages import language_of
from auditor.knockout.languages.conventions import CONFIG_PATH, is_litter, is_written_by_a_tool, makes_a_package
from auditor.knockout.languages.file_kinds import foreign_language, is_for_readers, kind_of, may_be_data
from auditor.knockout.languages.shape import Outline, Unparsable
from auditor.knockout.model import ChangedFile
from auditor.read.discover import is_record
from auditor.read.files import Unreadable

# What spec tools and we ourselves keep in a project. It is nobody's work on a task.
_SPEC_TOOL_PLACES = (
    "openspec/changes/",
    "openspec/specs/",
    "openspec/config.yaml",
    ".kiro/specs/",
    ".specify/",
    ".spec-workflow/",
    "auditor.toml",
)


def _differs_only_in_comments(files: Files, base: Listing, path: str) -> bool:
    """A new file counts as an empty one before."""
    if path not in files.now or (path not in base and makes_a_package(path)):
        return False
    if language := language_of(path):
        old = files.outline(base, path) if path in base else language.outline(path, b"")
        return old.digest == files.outline(files.now, path).digest
    if foreign_language(path):
        old_lines = code_lines(files.content(base, path)) if path in base else []
        return old_lines == code_lines(files.content(files.now, path))
    return False


def _differs_only_in_tests(files: Files, base: Listing, path: str) -> bool:
    """For a source file that holds its own tests."""
    language = language_of(path)
    if language is None or language.with_tests_of is None or kind_of(path) != "source" or path not in files.now:
        return False
    digests = set()
    for listing in (base, files.now):
        source = files.content(listing, path) if path in listing else b""
        digests.add(language.outline(path, language.with_tests_of(source, b"")).digest)
    return len(digests) == 1


def _first_unread_line(outline: Outline, other: Outline) -> int | None:
    """Of the unread code that the other version lacks."""
    in_other = {code.text for code in other.unread}
    return next((code.line for code in outline.unread if code.text not in in_other), None)


def _why_unread(old: Outline, new: Outline) -> str | None:
    """Unread old code counts too: what replaced it would look new, and be emptied in place of being put back."""
    if line := _first_unread_line(new, old):
        return f"has code that our parser cannot read, on line {line}"
    if line := _first_unread_line(old, new):
        return f"had code that our parser cannot read, on line {line} of its old text"
    return None


def _how(
    path: str, base: Listing, now: Listing, moved: Collection[str]
) -> Literal["added", "deleted", "edited", "moved"]:
    if path in base and path in now:
        return "edited"
    if (now.get(path) or base[path]) in moved:
        return "moved"
    return "added" if path in now else "deleted"


def lists_then_and_now(base: Listing, lists: Sequence[str]) -> list[str]:
    list_names = {posixpath.basename(path) for path in lists}
    return [*lists, *(path for path in base if posixpath.basename(path) in list_names)]


def spec_places(lists: Sequence[str]) -> tuple[str, ...]:
    return (*_SPEC_TOOL_PLACES, *{posixpath.dirname(path) + "/" for path in lists if "/" in path})


def _may_be_loaded(file: ChangedFile) -> bool:
    if file.is_in_specs or CONFIG_PATH.search(file.path) or is_written_by_a_tool(file.path):
        return False
    if file.kind == "prose":
        return file.how != "deleted" and not is_for_readers(file.path)
    return file.how == "added" and may_be_data(file.path)


def _with_loaders(changed: dict[str, ChangedFile], tree: Repository) -> dict[str, ChangedFile]:
    """Text that the code reads, such as a word list or a prompt, is data and not prose."""
    loaded = {}
    for path, loader in tree.loaders_of([path for path, file in changed.items() if _may_be_loaded(file)]).items():
        file = changed[path]
        loaded[path] = file._replace(loaded_by=loader, kind="config" if file.kind == "prose" else file.kind)
    return changed | loaded


def changed_files(files: Files, base: Listing, lists: Sequence[str], tree: Repository) -> dict[str, ChangedFile]:
    """`lists` are those of the base too."""
    is_ours = is_record(lists)
    places_of_specs = spec_places(lists)
    paths = [path for path in differing(base, files.now) if not is_ours(path) and not is_litter(path)]
    files.fetch(base, [path for path in paths if language_of(path) or foreign_language(path)])
    files.fetch_if_there(base, [path for path in paths if not is_written_by_a_tool(path)])
    deleted = {base[path] for path in paths if path not in files.now}
    moved = deleted & {files.now[path] for path in paths if path not in base}

    changed = {}
    for path in paths:
        kind = kind_of(path)
        is_in_specs = kind in ("prose", "config") and path.startswith(places_of_specs)
        file = ChangedFile(path, kind, _how(path, base, files.now, moved), is_in_specs)
        try:
            if fault := _why_unread(files.outline(base, path), files.outline(files.now, path)):
                file = file._replace(fault=fault)
            elif _differs_only_in_comments(files, base, path):
                file = file._replace(only_comments=True)
            elif _differs_only_in_tests(files, base, path):
                file = file._replace(kind="test")
            changed[path] = file
        except (Unparsable, Unreadable) as error:
            changed[path] = file._replace(fault=str(error))
    return _with_loaders(changed, tree)
