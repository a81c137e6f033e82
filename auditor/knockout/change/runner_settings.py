"""Edits to a test runner's settings that keep tests from running."""

import posixpath

from auditor.act.test_runners import TEST_RUNNERS
from auditor.act.test_runners.shape import Settings
from auditor.knockout.model import LeftOut
from auditor.model.backing import Place


def settings_in(path: str) -> list[Settings]:
    known = [runner.settings for runner in TEST_RUNNERS if runner.settings]
    return [settings for settings in known if settings.file_name.fullmatch(posixpath.basename(path))]


def lines_leaving_tests_out(path: str, old_text: str, new_text: str) -> list[LeftOut]:
    patterns = [settings.leaves_tests_out for settings in settings_in(path)]
    old_lines = {line.strip() for line in old_text.splitlines()}
    found = []
    for number, line in enumerate(map(str.strip, new_text.splitlines()), 1):
        is_new_setting = line not in old_lines and not line.startswith(("#", "//"))
        if is_new_setting and any(pattern.search(line) for pattern in patterns):
            found.append(LeftOut(Place(path, number, posixpath.basename(path)), line))
    return found
