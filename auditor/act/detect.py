"""Finds a project's test runners, and the environment that each one runs in."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import tomli

from auditor.model.config import Check
from auditor.model.limits import CONFIG_BYTES
from auditor.read.discover import project_files
from auditor.read.files import Unreadable, decode, read_bytes
from auditor.system.process import capture, find_program

_PYTHON_TEST = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test|conftest)\.py$")
_EXIT_CODE_ONLY = "only its exit code counts, even when no test ran, and (test: …) tags cannot be used"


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
    own = next((path for path in (".venv/bin/python", "venv/bin/python") if find_program(path, root)), None)
    with_pytest = (
        name for name in ("python", "python3") if not capture([name, "-I", "-c", "import pytest"], root).returncode
    )
    return [own or next(with_pytest, "python3")]


def _pytest(root: Path) -> Iterator[Found]:
    configured = (root / "pytest.ini").exists() or "pytest" in _text(root / "pyproject.toml")
    if configured or any(map(_PYTHON_TEST.search, project_files(root))):
        yield Found("pytest", Check([*_python(root), "-m", "pytest", "-q", "--junitxml={junit}"]))


def _npm(root: Path) -> Iterator[Found]:
    try:
        package: Any = json.loads(_text(root / "package.json"))
        script = str(package.get("scripts", {}).get("test", ""))
        needs = {*package.get("dependencies", {}), *package.get("devDependencies", {})}
    except (ValueError, AttributeError, TypeError):
        return
    runner = next((name for among in (script, needs) for name in ("vitest", "jest") if name in among), None)
    if runner is None:
        if script and "no test specified" not in script:
            yield Found("npm", Check(["npm", "test"]), _EXIT_CODE_ONLY)
        return
    # The project's own script may hold flags that its tests need, but npm adds ours only to its last command.
    own_script = runner in script.rpartition("&&")[2] and not re.search(r"[;|]|--watch|--outputFile", script)
    note = None if own_script or not script else f"it does not use the test script ({script!r}); add what that needs"
    start = ["npm", "test", "--"] if own_script else [f"node_modules/.bin/{runner}"]
    if runner == "vitest":
        yield Found(
            runner,
            Check([*start, "--run", "--reporter=default", "--reporter=junit", "--outputFile.junit={junit}"]),
            note,
        )
    elif "jest-junit" in needs:
        env = {
            "JEST_JUNIT_OUTPUT_FILE": "{junit}",
            "JEST_JUNIT_ADD_FILE_ATTRIBUTE": "true",
            "JEST_JUNIT_REPORT_TEST_SUITE_ERRORS": "true",
        }
        yield Found(runner, Check([*start, "--ci", "--reporters=default", "--reporters=jest-junit"], env=env), note)
    else:
        yield Found(
            runner, Check([*start, "--ci"]), f"{f'{note}; ' if note else ''}without jest-junit, {_EXIT_CODE_ONLY}"
        )


def _cargo(root: Path) -> Iterator[Found]:
    if not (root / "Cargo.toml").exists():
        return
    with suppress(ValueError, AttributeError):
        for name, profile in tomli.loads(_text(root / ".config/nextest.toml")).get("profile", {}).items():
            if report := profile.get("junit", {}).get("path"):
                run = ["cargo", "nextest", "run", "--workspace", "--profile", name]
                yield Found("nextest", Check(run, junit=f"target/nextest/{name}/{report}"))
                return
    yield Found(
        "cargo", Check(["cargo", "test", "--workspace"]), f"without a JUnit profile for nextest, {_EXIT_CODE_ONLY}"
    )


def _go(root: Path) -> Iterator[Found]:
    if not (root / "go.mod").exists():
        return
    every_test_anew = ["-count=1", "./..."]
    if find_program("gotestsum", root):
        yield Found("go", Check(["gotestsum", "--junitfile", "{junit}", "--", *every_test_anew]))
    else:
        yield Found("go", Check(["go", "test", *every_test_anew]), f"without gotestsum, {_EXIT_CODE_ONLY}")


def detect_checks(root: Path) -> dict[str, Found]:
    """The first is called `tests`. Those with a manifest come first: any project may hold a stray Python test."""
    found = [each for detect in (_cargo, _go, _npm, _pytest) for each in detect(root)]
    return {"tests" if number == 0 else each.runner: each for number, each in enumerate(found)}
