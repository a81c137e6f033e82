"""The one list of test runners whose checks can be narrowed. A new runner is one module here and one line below."""

import json
import os
import re
from pathlib import Path

from auditor.act.test_runners import jest, node_test, pytest, vitest
from auditor.act.test_runners.shape import TestRunner
from auditor.model.config import Check
from auditor.model.limits import CONFIG_BYTES
from auditor.read.files import Unreadable, decode, read_bytes

TEST_RUNNERS: list[TestRunner] = [pytest.RUNNER, vitest.RUNNER, jest.RUNNER, node_test.RUNNER]

_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn")


def package_scripts(folder: Path) -> dict[str, str]:
    """The scripts in a folder's package.json. One that cannot be read names no runner, so none is narrowed."""
    try:
        scripts = json.loads(decode(read_bytes(folder / "package.json", CONFIG_BYTES)))["scripts"]
        return {name: str(script) for name, script in scripts.items()}
    except (Unreadable, ValueError, LookupError, TypeError, AttributeError):
        return {}


def command_words(check: Check, folder: Path) -> list[str]:
    """The words of the command that gets the check's last arguments: its own, and those of a script that it calls."""
    words = list(check.run)
    if os.path.basename(check.run[0]) in _PACKAGE_MANAGERS:
        scripts = package_scripts(folder)
        script = next((scripts[word] for word in check.run[1:] if word in scripts), "")
        words += re.split(r"&&|;", script)[-1].split()
    return words


def runner_of(check: Check, folder: Path) -> TestRunner | None:
    words = command_words(check, folder)
    return next((runner for runner in TEST_RUNNERS if runner.recognises(check, words)), None)
