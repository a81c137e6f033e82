"""Reads the files of a change, and parses those that we can."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from typing import Literal

from auditor.knockout.change.difference import Located, Outlines, compare_code, compare_tests, last_name
from auditor.knockout.change.doctests import used_by_doctests
from auditor.knockout.change.files import Files, Listing, differing
from auditor.knockout.change.runner_settings import lines_leaving_tests_out, settings_in
from auditor.knockout.change.steps import Step
from auditor.knockout.languages import language_of
from auditor.knockout.languages.conventions import makes_a_package
from auditor.knockout.languages.file_kinds import foreign_language, kind_of, may_hold_tests
from auditor.knockout.languages.shape import OldText, Outline, Unparsable
from auditor.knockout.model import Change, ChangedFile, ChangedTest, LeftOut, Piece
from auditor.knockout.wording.naming import files_called
from auditor.read.discover import is_record
from auditor.read.files import Unreadable
from auditor.system import git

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
_COMMENT_STARTS = (b"//", b"# ", b"-- ", b"/*", b"* ", b"*/", b"<!--")


def _code_lines(data: bytes) -> list[bytes]:
    lines = (line.strip() for line in data.splitlines())
    return [line for line in lines if line and not line.startswith(_COMMENT_STARTS)]


def _differs_only_in_comments(files: Files, base: Listing, path: str) -> bool:
    """A new file counts as an empty one before."""
    if path not in files.now or (path not in base and makes_a_package(path)):
        return False
    if language := language_of(path):
        old = files.outline(base, path) if path in base else language.outline(path, b"")
        return old.digest == files.outline(files.now, path).digest
    if foreign_language(path):
        old_lines = _code_lines(files.content(base, path)) if path in base else []
        return old_lines == _code_lines(files.content(files.now, path))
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


def _changed_files(files: Files, base: Listing, lists: Sequence[str]) -> dict[str, ChangedFile]:
    list_names = {posixpath.basename(path) for path in lists}
    old_lists = [path for path in base if posixpath.basename(path) in list_names]
    is_ours = is_record([*lists, *old_lists])
    spec_folders = {posixpath.dirname(path) + "/" for path in (*lists, *old_lists) if "/" in path}
    spec_places = (*_SPEC_TOOL_PLACES, *spec_folders)
    paths = [path for path in differing(base, files.now) if not is_ours(path)]
    files.fetch(base, [path for path in paths if language_of(path) or foreign_language(path)])
    deleted = {base[path] for path in paths if path not in files.now}
    moved = deleted & {files.now[path] for path in paths if path not in base}

    changed = {}
    for path in paths:
        kind = kind_of(path)
        is_in_specs = kind in ("prose", "config") and path.startswith(spec_places)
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
    return changed


def _is_source(path: str) -> bool:
    return kind_of(path) == "source"


def _outlines(
    files: Files, before: Listing, after: Listing, is_wanted: Callable[[str], bool]
) -> tuple[Outlines, Outlines]:
    """Of the wanted files that differ, and that parse on both sides."""
    paths = [path for path in differing(before, after) if language_of(path) and is_wanted(path)]
    for listing in (before, after):
        if listing is not files.now:
            files.fetch(listing, paths)
    old_outlines = {}
    new_outlines = {}
    for path in paths:
        old = files.outline_or_none(before, path)
        new = files.outline_or_none(after, path)
        if old is not None and new is not None:
            old_outlines[path] = old
            new_outlines[path] = new
    return old_outlines, new_outlines


def _old_text(files: Files, listing: Listing, old: Located | None) -> OldText | None:
    """A stub is no old behaviour: any test that only calls it would fail."""
    if old is None or old.definition.stub == "not_implemented":
        return None
    return OldText(files.content(listing, old.path), old.definition)


def _steps_of_code(files: Files, steps: Sequence[Step]) -> dict[tuple[str, str], dict[int, OldText | None]]:
    touched: dict[tuple[str, str], dict[int, OldText | None]] = defaultdict(dict)
    for number, step in enumerate(steps):
        difference = compare_code(*_outlines(files, step.before, step.after, _is_source))
        for new, old in difference.changed:
            touched[new.path, new.definition.name][number] = _old_text(files, step.before, old)
        left_behind = {gone.definition.digest: gone for gone in difference.gone}
        for new in difference.moved:
            old = left_behind[new.definition.digest]
            touched[new.path, new.definition.name] = dict(touched[old.path, old.definition.name])
    return touched


def _steps_of_tests(files: Files, steps: Sequence[Step]) -> dict[tuple[str, str], list[int]]:
    touched = defaultdict(list)
    for number, step in enumerate(steps):
        for new, old in compare_tests(*_outlines(files, step.before, step.after, may_hold_tests)).pairs:
            if old is None or (old.digest, old.mark) != (new.test.digest, new.test.mark):
                touched[new.path, new.test.name].append(number)
    return touched


def _left_out_by_settings(files: Files, base: Listing, changed: Iterable[str]) -> list[LeftOut]:
    found = []
    for path in filter(settings_in, changed):
        with suppress(Unreadable):  # then the runner cannot read it either
            old_text, new_text = (_text(files, listing, path) for listing in (base, files.now))
            found += lines_leaving_tests_out(path, old_text, new_text)
    return found


def _text(files: Files, listing: Listing, path: str) -> str:
    return files.content(listing, path).decode(errors="replace") if path in listing else ""


def _ignored(files: Files, named_paths: Iterable[str]) -> list[str]:
    plain = [path for path in named_paths if not path.startswith(("/", "../", "~")) and path not in files.now]
    return git.ignored(files.root, plain) if plain else []


def read_change(files: Files, lists: Sequence[str], steps: Sequence[Step], named_paths: Collection[str]) -> Change:
    base = steps[0].before
    changed_files = _changed_files(files, base, lists)

    code = compare_code(*_outlines(files, base, files.now, _is_source))
    code_steps = _steps_of_code(files, steps)

    def piece(new: Located, old: Located | None) -> Piece:
        touched = code_steps.get((new.path, new.definition.name), {})
        return Piece(new.path, new.definition, _old_text(files, base, old), touched)

    tests = compare_tests(*_outlines(files, base, files.now, may_hold_tests))
    test_steps = _steps_of_tests(files, steps)
    every_test = [ChangedTest(new.path, new.test, old, test_steps[new.path, new.test.name]) for new, old in tests.pairs]

    outlines = {}
    named_files = [path for name in named_paths for path in files_called(name, files.now)[:5]]
    for path in (*changed_files, *named_files):
        if path in files.now and language_of(path) and (outline := files.outline_or_none(files.now, path)):
            outlines[path] = outline

    return Change(
        files=changed_files,
        paths=files.now.keys(),
        ignored=_ignored(files, named_paths),
        sources={path: files.content(files.now, path) for path in outlines},
        outlines=outlines,
        pieces=[piece(new, old) for new, old in code.changed],
        moved=[piece(new, None) for new in code.moved],
        gone_names={last_name(gone.definition) for gone in code.gone},
        tests=[test for test in every_test if test.old is None or test.old.digest != test.digest or _was_woken(test)],
        marked=[test for test in every_test if _gained_a_mark(test)],
        deleted_tests=[ChangedTest(old.path, old.test) for old in tests.deleted if old.test.mark is None],
        left_out=_left_out_by_settings(files, base, changed_files),
        in_doctests=used_by_doctests(files, outlines),
    )


def _was_woken(test: ChangedTest) -> bool:
    return test.old is not None and test.old.mark is not None and test.test.mark is None


def _gained_a_mark(test: ChangedTest) -> bool:
    return test.test.mark is not None and (test.old is None or test.old.mark not in (test.test.mark, "skip"))
