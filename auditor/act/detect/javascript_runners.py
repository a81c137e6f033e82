"""Which runner a command starts, and the flags that make it run once and write a report."""

import os
import re
from collections.abc import Sequence
from itertools import pairwise

JEST_REPORT = ("--json", "--outputFile={report}")
MOCHA_REPORT = ("--reporter=json", "--reporter-option=output={report}")
_VITEST_REPORT = ("--reporter=default", "--reporter=junit", "--outputFile.junit={junit}")

NODE_TEST = re.compile(r"\b(?:node|tsx) (?:[^&|;]* )?--test(?![\w-])")
BROWSER_SUITES = {"@playwright/test": "Playwright", "cypress": "Cypress"}  # by their packages

_PROGRAMS = {"vitest": "vitest", "jest": "jest", "mocha": "mocha", "_mocha": "mocha", "ts-mocha": "mocha"}
_WRAPPERS_OF_JEST = ("react-scripts", "craco", "react-app-rewired")
_STARTS_A_BROWSER_SUITE = re.compile(r"(?<![\w-])(?:playwright(?:@\S+)? test|cypress (?:run|open))\b")


def wraps_jest(words: Sequence[str]) -> bool:
    return any(os.path.basename(word) in _WRAPPERS_OF_JEST and then == "test" for word, then in pairwise(words))


def runner_in(command: str) -> str | None:
    words = re.split(r"[\s;&|]+", command)
    for word in words:
        program = re.sub(r"\.[cm]?js$", "", os.path.basename(word))
        if program in _PROGRAMS:
            return _PROGRAMS[program]
    if wraps_jest(words):
        return "jest"
    return "node" if NODE_TEST.search(command) else None


def starts_a_browser_suite(command: str) -> bool:
    return bool(_STARTS_A_BROWSER_SUITE.search(command))


def flags_for(runner: str, command: str) -> list[str]:
    """For vitest, jest or mocha. `command` is what the project's script already says."""
    words = command.split()
    given = {word.partition("=")[0] for word in words}
    if runner == "vitest":  # it refuses a flag that comes twice
        return [*([] if "--run" in given else ["--run"]), *_VITEST_REPORT]
    if runner == "mocha":  # its config may ask it to watch
        return ["--no-watch", *MOCHA_REPORT]
    run_once = []
    if "--watch" in given:
        run_once.append("--watch=false")
    if "--watchAll" in given or wraps_jest(words):
        run_once.append("--watchAll=false")
    return ["--ci", *run_once, *JEST_REPORT]


def flags_to_run_once(command: str) -> list[str]:
    """For the runners whose reports we do not set up."""
    if re.search(r"\bng test\b", command) and "--watch=false" not in command and "--no-watch" not in command:
        return ["--watch=false"]
    if re.search(r"\bkarma start\b", command) and "--single-run" not in command:
        return ["--single-run"]
    return []
