"""The one list of test runners whose checks can be narrowed. A new runner is one module here and one line below."""

import os
import re
from pathlib import Path

from auditor.act.detect.package_json import scripts_of
from auditor.act.detect.package_managers import PACKAGE_MANAGERS
from auditor.act.test_runners import cargo_test, go_test, jest, mocha, node_test, pytest, unittest, vitest
from auditor.act.test_runners.shape import TestRunner
from auditor.model.config import Check

TEST_RUNNERS: list[TestRunner] = [
    pytest.RUNNER,
    unittest.RUNNER,
    vitest.RUNNER,
    jest.RUNNER,
    mocha.RUNNER,
    node_test.RUNNER,
    go_test.RUNNER,
    cargo_test.RUNNER,
]

_TESTS_FAILED_ELSEWHERE = (0, 1, 8, 100)  # Maven that ignores failures, most runners, CTest, nextest


def command_words(check: Check, folder: Path) -> list[str]:
    """The words of the command that gets the check's last arguments: its own, and those of a script that it calls."""
    words = list(check.run)
    if os.path.basename(check.run[0]) in PACKAGE_MANAGERS:
        scripts = scripts_of(folder)
        script = next((scripts[word] for word in check.run[1:] if word in scripts), "")
        words += re.split(r"&&|;", script)[-1].split()
    return words


def runner_of(check: Check, folder: Path) -> TestRunner | None:
    words = command_words(check, folder)
    return next((runner for runner in TEST_RUNNERS if runner.recognises(check, words)), None)


def only_tests_failed(check: Check, folder: Path, exit_code: int | None) -> bool:
    """Whether a run that was asked to go on past failures ended as its runner does when some tests fail."""
    test_runner = runner_of(check, folder)
    if test_runner is None:
        return exit_code in _TESTS_FAILED_ELSEWHERE
    if test_runner is vitest.RUNNER and any(word.startswith("--bail") for word in command_words(check, folder)):
        return False  # its own flag cannot be overruled
    return exit_code in test_runner.failure_codes
