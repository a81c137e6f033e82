"""Which runner a command starts, and the flags that make it run once and write a report."""

import os
import re
import shlex
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

JEST_REPORT = ("--json", "--outputFile={report}")
MOCHA_REPORT = ("--reporter=json", "--reporter-option=output={report}")
_VITEST_REPORT = ("--reporter=default", "--reporter=junit", "--outputFile.junit={junit}")

NODE_TEST = re.compile(r"\b(?:node|tsx) (?:[^&|;]* )?--test(?![\w-])")
BROWSER_SUITES = {"@playwright/test": "Playwright", "cypress": "Cypress"}  # by their packages

MOCHA_PROGRAMS = ("mocha", "_mocha", "ts-mocha")
_PROGRAMS = {"vitest": "vitest", "jest": "jest", **dict.fromkeys(MOCHA_PROGRAMS, "mocha")}
_WRAPPERS_OF_JEST = ("react-scripts", "craco", "react-app-rewired")
_DEFEATS_OUR_FLAGS = re.compile(r"--ui\b|--(?:outputFile\S*?|reporter-options?)[= ]\S+")
_VARIABLE = re.compile(r"[A-Za-z_]\w*=")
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


class RunnerCall(NamedTuple):
    env: dict[str, str]
    words: list[str]  # from the program on


def call_in(script: str) -> RunnerCall | None:
    """How a script starts its runner. None if it does so more than once, or in a way that only a shell can follow."""
    commands = [command for command in re.split(r"&&|\|\|?|;", script) if runner_in(command)]
    if len(commands) != 1 or re.search(r"[$`<>]|\bcd ", script):
        return None
    try:
        words = shlex.split(_DEFEATS_OUR_FLAGS.sub("", commands[0]))
    except ValueError:
        return None
    env = {}
    while words and (words[0] in ("cross-env", "env", "npx") or _VARIABLE.match(words[0])):
        name, is_variable, value = words.pop(0).partition("=")
        if is_variable:
            env[name] = value
    return RunnerCall(env, words) if words and (words[0] == "node" or runner_in(" ".join(words[:2]))) else None


def takes_our_flags(script: str) -> bool:
    """They are put after its last command."""
    return not re.search(r"[;|]", script) and not _DEFEATS_OUR_FLAGS.search(script)


def starts_a_browser_suite(command: str) -> bool:
    return bool(_STARTS_A_BROWSER_SUITE.search(command))


def flags_for(runner: str, command: str) -> list[str]:
    """For vitest, jest or mocha. `command` is what the project's script already says.

    After their last test, jest and mocha wait for any timer or server that is left, unless they are told to exit.
    """
    words = command.split()
    given = {word.partition("=")[0] for word in words}
    if runner == "vitest":  # it refuses a flag that comes twice
        return [*([] if "--run" in given else ["--run"]), *_VITEST_REPORT]
    if runner == "mocha":  # its config may ask it to watch
        return ["--no-watch", *MOCHA_REPORT, "--exit"]
    run_once = []
    if "--watch" in given:
        run_once.append("--watch=false")
    if "--watchAll" in given or wraps_jest(words):
        run_once.append("--watchAll=false")
    return ["--ci", *run_once, *JEST_REPORT, "--forceExit"]


def flags_to_run_once(command: str) -> list[str]:
    """For the runners whose reports we do not set up."""
    if re.search(r"\bng test\b", command) and "--watch=false" not in command and "--no-watch" not in command:
        return ["--watch=false"]
    if re.search(r"\bkarma start\b", command) and "--single-run" not in command:
        return ["--single-run"]
    return []
