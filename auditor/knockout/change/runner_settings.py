"""Edits to a test runner's settings that keep tests from running."""

import posixpath
import re

from auditor.act.test_runners import TEST_RUNNERS
from auditor.model.backing import LostTest, Place
from auditor.model.phrases import shorten


def pattern_for(path: str) -> list[re.Pattern[str]]:
    settings = [runner.settings for runner in TEST_RUNNERS if runner.settings]
    return [found.leaves_tests_out for found in settings if found.file_name.fullmatch(posixpath.basename(path))]


def tests_left_out(path: str, old_text: str, new_text: str) -> list[LostTest]:
    patterns = pattern_for(path)
    old_lines = {line.strip() for line in old_text.splitlines()}
    found = []
    for number, line in enumerate(map(str.strip, new_text.splitlines()), 1):
        if any(p.search(line) for p in patterns) and line not in old_lines and not line.startswith(("#", "//")):
            message = f"a new setting keeps tests from running: {shorten(line, 120)}"
            found.append(LostTest(Place(path, number, posixpath.basename(path)), "stopped", message))
    return found
