"""Edits to a test runner's settings that keep tests from running."""

import posixpath
import re

from auditor.model.backing import LostTest, Place
from auditor.model.phrases import shorten

_PYTEST_FILES = ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini", "conftest.py")
# Such as vitest.config.ts or vitest.workspace.json, but not a module called vitest.py.
_JAVASCRIPT_SETTINGS_FILE = re.compile(r"vitest\..+\.|vite\.config\.|jest\.config\.")
_LEAVES_OUT_IN_PYTEST = re.compile(r"--deselect|--ignore\b|collect_ignore|norecursedirs|-[km]\W{1,4}not\b")
_LEAVES_OUT_IN_JAVASCRIPT = re.compile(r"testPathIgnorePatterns|--testNamePattern|exclude\b.*\.(?:test|spec)\.\w")
_LEAVES_OUT_IN_RUST = re.compile(r"^(?:autotests|doctest) *= *false|^default-filter\b")


def pattern_for(path: str) -> re.Pattern[str] | None:
    name = posixpath.basename(path)
    if name in _PYTEST_FILES:
        return _LEAVES_OUT_IN_PYTEST
    if name == "package.json" or _JAVASCRIPT_SETTINGS_FILE.match(name):
        return _LEAVES_OUT_IN_JAVASCRIPT
    if name in ("Cargo.toml", "nextest.toml"):
        return _LEAVES_OUT_IN_RUST
    return None


def tests_left_out(path: str, old_text: str, new_text: str) -> list[LostTest]:
    pattern = pattern_for(path)
    old_lines = {line.strip() for line in old_text.splitlines()}
    found = []
    for number, line in enumerate(map(str.strip, new_text.splitlines()), 1):
        if pattern and pattern.search(line) and line not in old_lines and not line.startswith(("#", "//")):
            message = f"a new setting keeps tests from running: {shorten(line, 120)}"
            found.append(LostTest(Place(path, number, posixpath.basename(path)), "stopped", message))
    return found
