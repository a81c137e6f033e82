"""Edits to what runs the tests: a runner's settings, its hooks, and the scripts that start it."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from auditor.act.test_runners import TEST_RUNNERS
from auditor.act.test_runners.shape import Settings
from auditor.knockout.change.files import Files, Listing
from auditor.knockout.change.tree import searchable
from auditor.knockout.languages import idioms
from auditor.knockout.languages.file_kinds import foreign_language
from auditor.knockout.languages.shape import Definition
from auditor.knockout.model import ChangedFile, Line
from auditor.knockout.wording.naming import own_name

_SETTINGS = [runner.settings for runner in TEST_RUNNERS if runner.settings]


def settings_in(path: str) -> list[Settings]:
    return [settings for settings in _SETTINGS if settings.file_name.fullmatch(posixpath.basename(path))]


def _leaves_tests_out(line: Line) -> bool:
    return any(settings.leaves_tests_out.search(line.text) for settings in settings_in(line.path))


def lines_leaving_tests_out(lines: Iterable[Line]) -> list[Line]:
    return [line for line in lines if not line.is_comment and _leaves_tests_out(line)]


def _edits_of_settings(files: Files, base: Listing, path: str, added: Sequence[Line]) -> Iterator[Line]:
    texts = [searchable(files, listing, path).decode(errors="replace") for listing in (base, files.now)]
    for settings in settings_in(path):
        old, new = (settings.deciding_part(posixpath.basename(path), text) for text in texts)
        if old.split() != new.split():
            yield from [line for line in added if line.text.strip(" \t,") in new] or [Line(path, 1, "")]


def _may_hide_a_failure(line: Line, file: ChangedFile, edited_names: set[str]) -> bool:
    if file.kind == "config" or foreign_language(file.path) == "shell":
        return bool(idioms.FORCES_SUCCESS.search(line.text) and idioms.RUNS_TESTS.search(line.text))
    if file.kind not in ("test", "support"):
        return False
    if idioms.FORCES_SUCCESS.search(line.text):
        return True
    replaces_edited_code = idioms.REPLACES.search(line.text) and edited_names.intersection(
        re.findall(r"\w+", line.text)
    )
    steps_in = idioms.REWRITES_OUTCOMES.search(line.text) or idioms.SKIPS.search(line.text)
    return file.kind == "support" and bool(replaces_edited_code or steps_in)


def harness_edits(
    files: Files,
    base: Listing,
    changed: Mapping[str, ChangedFile],
    added: Mapping[str, Sequence[Line]],
    edited: Iterable[Definition],
) -> list[Line]:
    """This casts a wide net, since it only decides whether the old tests are run."""
    edited_names = set(map(own_name, edited))
    found: list[Line] = []
    for path, file in changed.items():
        code = [line for line in added[path] if not line.is_comment]
        if settings_in(path) and not file.only_comments:
            found += _edits_of_settings(files, base, path, code)
        found += [line for line in code if _may_hide_a_failure(line, file, edited_names)]
    return list(dict.fromkeys(found))
