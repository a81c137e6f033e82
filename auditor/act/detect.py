"""Finds a project's test runners, and the environment that each one runs in."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import tomli

from auditor.model.config import Check
from auditor.model.limits import CONFIG_BYTES
from auditor.model.run import SCRIPT_ENDING
from auditor.read.discover import project_files
from auditor.read.files import Unreadable, decode, read_bytes
from auditor.system.process import capture, find_program

JEST_PROPERTIES = "jest-junit-properties.cjs"
NEXTEST_CONFIG = ".config/nextest.toml"

_PYTHON_TEST = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test|conftest)\.py$")
_NODE_TEST = re.compile(r"\b(?:node|tsx) (?:[^&|;]* )?--test(?![\w-])")
_EXIT_CODE_ONLY = "only its exit code counts, even when no test ran, and (test: …) tags cannot be used"

# `npm test --` would put these after the script's file arguments, where node does not read them as flags.
_NODE_REPORTERS = (
    "--test-reporter=spec --test-reporter-destination=stdout"
    ' --test-reporter=junit --test-reporter-destination="{junit}"'
)


class Found(NamedTuple):
    runner: str
    check: Check
    note: str | None = None


def _text(file: Path) -> str:
    with suppress(Unreadable):
        return decode(read_bytes(file, CONFIG_BYTES))
    return ""


def _python(root: Path) -> list[str]:
    if (root / "uv.lock").exists() and find_program("uv", root):
        return ["uv", "run", "--frozen", "python"]  # --frozen: a check may not change a tracked file
    uses_poetry = (root / "poetry.lock").exists() or "[tool.poetry" in _text(root / "pyproject.toml")
    if uses_poetry and find_program("poetry", root):
        return ["poetry", "run", "python"]
    for own_python in (".venv/bin/python", "venv/bin/python"):
        if find_program(own_python, root):
            return [own_python]
    for name in ("python", "python3"):
        if capture([name, "-I", "-c", "import pytest"], root).returncode == 0:
            return [name]
    return ["python3"]


def _pytest(root: Path) -> Found | None:
    is_configured = (root / "pytest.ini").exists() or "pytest" in _text(root / "pyproject.toml")
    if is_configured or any(_PYTHON_TEST.search(path) for path in project_files(root)):
        return Found("pytest", Check([*_python(root), "-m", "pytest", "-q", "--junitxml={junit}"]))
    return None


def _command(runner: str, script: str) -> tuple[list[str], list[str]]:
    """How to start vitest or jest so that it takes our flags, and the notes on that."""
    # The project's own script may hold flags that its tests need, but npm adds ours only to its last command.
    last_command = script.rpartition("&&")[2]
    if runner in last_command and not re.search(r"[;|]|--watch|--outputFile", script):
        return ["npm", "test", "--"], []
    notes = []
    if script:
        notes.append(f"it does not use the test script ({script!r}); add what that needs")
    return [f"node_modules/.bin/{runner}"], notes


def _vitest(script: str) -> Found:
    command, notes = _command("vitest", script)
    run = [*command, "--run", "--reporter=default", "--reporter=junit", "--outputFile.junit={junit}"]
    return Found("vitest", Check(run), "; ".join(notes) or None)


def _jest(root: Path, script: str, dependencies: set[str]) -> Found:
    command, notes = _command("jest", script)
    if "jest-junit" not in dependencies:
        notes.append(f"without jest-junit, {_EXIT_CODE_ONLY}")
        return Found("jest", Check([*command, "--ci"]), "; ".join(notes))
    env = {
        "JEST_JUNIT_OUTPUT_FILE": "{junit}",
        "JEST_JUNIT_ADD_FILE_ATTRIBUTE": "true",
        "JEST_JUNIT_REPORT_TEST_SUITE_ERRORS": "true",
    }
    # jest-junit reads one properties file, so ours would displace the project's own.
    if (root / "junitTestCaseProperties.js").exists() or "testCaseProperties" in _text(root / "package.json"):
        notes.append(
            "test.todo and test.failing count as passes until your jest-junit case properties"
            ' include "jest.status": test.status and "jest.failing": Boolean(test.failing)'
        )
    else:
        env["JEST_JUNIT_TEST_CASE_PROPERTIES_JSON_FILE"] = JEST_PROPERTIES
    run = [*command, "--ci", "--reporters=default", "--reporters=jest-junit"]
    return Found("jest", Check(run, env=env), "; ".join(notes) or None)


def _tests_are_plain_scripts(root: Path) -> bool:
    """`node --test` also runs files that only assert, and its report shows no test for those."""
    test_files = [path for path in project_files(root) if "test" in path and SCRIPT_ENDING.search(path)]
    return bool(test_files) and not any("node:test" in _text(root / path) for path in test_files)


def _node(root: Path, script: str) -> Found:
    if "--test-reporter" in script or "NODE_OPTIONS" in script:
        obstacle = "the test script sets its own reporter or NODE_OPTIONS"
    elif len(_NODE_TEST.findall(script)) > 1:
        obstacle = "the test script starts node --test more than once"
    elif _tests_are_plain_scripts(root):
        obstacle = "no test file uses node:test"
    else:
        return Found("node", Check(["npm", "test"], env={"NODE_OPTIONS": _NODE_REPORTERS}))
    return Found("node", Check(["npm", "test"]), f"{obstacle}, so {_EXIT_CODE_ONLY}")


def _npm(root: Path) -> Found | None:
    try:
        package: Any = json.loads(_text(root / "package.json"))
        script = str(package.get("scripts", {}).get("test", ""))
        dependencies = {*package.get("dependencies", {}), *package.get("devDependencies", {})}
    except (ValueError, AttributeError, TypeError):
        return None
    # What the script runs counts for more than what is installed.
    if "vitest" in script:
        return _vitest(script)
    if "jest" in script:
        return _jest(root, script, dependencies)
    if _NODE_TEST.search(script):
        return _node(root, script)
    if "vitest" in dependencies:
        return _vitest(script)
    if "jest" in dependencies:
        return _jest(root, script, dependencies)
    if script and "no test specified" not in script:
        return Found("npm", Check(["npm", "test"]), _EXIT_CODE_ONLY)
    return None


def _nextest(root: Path) -> Found | None:
    with suppress(ValueError, AttributeError):
        profiles = tomli.loads(_text(root / NEXTEST_CONFIG)).get("profile", {})
        for name, profile in profiles.items():
            report = profile.get("junit", {}).get("path")
            if report:
                run = ["cargo", "nextest", "run", "--workspace", "--profile", name]
                note = 'ignored tests show only with report-skipped = "ignored", in nextest 0.9.143 or later'
                return Found("nextest", Check(run, junit=f"target/nextest/{name}/{report}"), note)
    return None


def _cargo(root: Path) -> Found | None:
    if not (root / "Cargo.toml").exists():
        return None
    if nextest := _nextest(root):
        return nextest
    note = f"without a JUnit profile for nextest, {_EXIT_CODE_ONLY}"
    return Found("cargo", Check(["cargo", "test", "--workspace"]), note)


def _go(root: Path) -> Found | None:
    if not (root / "go.mod").exists():
        return None
    every_test_anew = ["-count=1", "./..."]
    if find_program("gotestsum", root):
        return Found("go", Check(["gotestsum", "--junitfile", "{junit}", "--", *every_test_anew]))
    return Found("go", Check(["go", "test", *every_test_anew]), f"without gotestsum, {_EXIT_CODE_ONLY}")


def detect_checks(root: Path) -> dict[str, Found]:
    """The first is called `tests`. Those with a manifest come first: any project may hold a stray Python test."""
    checks: dict[str, Found] = {}
    for detect in (_cargo, _go, _npm, _pytest):
        found = detect(root)
        if found:
            name = found.runner if checks else "tests"
            checks[name] = found
    return checks
