"""A plugin does the narrowing, so that it holds whatever paths the check names, and through a wrapper script."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from auditor.act.test_runners.pytest_cases import IDENTIFIER, read_failure
from auditor.act.test_runners.python_runs import PATIENCE_S, aimed_at, selection_as_json, write_selection
from auditor.act.test_runners.shape import (
    Launch,
    Selection,
    Settings,
    TestRunner,
    Warming,
    is_started_directly,
    starts,
    with_first_in_variable,
)
from auditor.model.config import Check

_PLUGIN = "_auditor_selection"
_FORKING_PLUGIN = "_auditor_forks"
_OWN_SECTION = re.compile(r"^\[(?:tool[.:])?pytest.*(?:\n(?!\[).*)*", re.MULTILINE)
_HOOK = re.compile(r"^(?:def pytest_|collect_ignore|pytest_plugins).*(?:\n(?![\w@]).*)*", re.MULTILINE)


def _deciding_part(name: str, text: str) -> str:
    return "\n".join((_HOOK if name == "conftest.py" else _OWN_SECTION).findall(text))


_SETTINGS = Settings(
    re.compile(r"pyproject\.toml|\.?pytest\.(?:ini|toml)|setup\.cfg|tox\.ini|conftest\.py"),
    re.compile(r"--deselect|--ignore\b|collect_ignore|norecursedirs|-[km]\W{1,4}not\b"),
    _deciding_part,
)


def _recognises(check: Check, words: Sequence[str]) -> bool:
    texts = [*words, *check.env.values()]
    return starts("pytest", words) or any("--junitxml" in text or "--junit-xml" in text for text in texts)


def _narrow(launch: Launch, selection: Selection) -> Check:
    check = launch.check
    shutil.copy(Path(__file__).with_name("pytest_plugin.py"), launch.scratch / f"{_PLUGIN}.py")
    write_selection(launch.scratch / f"{_PLUGIN}.json", selection)
    check = with_first_in_variable(check, "PYTHONPATH", str(launch.scratch), os.pathsep)
    return with_first_in_variable(check, "PYTEST_PLUGINS", _PLUGIN, ",")


def _can_fork(words: Sequence[str]) -> bool:
    return is_started_directly(("pytest", "py.test"), words)


def _waiting_to_fork(launch: Launch) -> Check:
    shutil.copy(Path(__file__).with_name("pytest_forks.py"), launch.scratch / f"{_FORKING_PLUGIN}.py")
    return with_first_in_variable(launch.check, "PYTEST_PLUGINS", f"{_PLUGIN},{_FORKING_PLUGIN}", ",")


RUNNER = TestRunner(
    name="pytest",
    language="Python",
    recognises=_recognises,
    narrow=_narrow,
    identify=IDENTIFIER,
    read_failure=read_failure,
    aimed_at=aimed_at,
    warming=Warming(_can_fork, _waiting_to_fork, selection_as_json, forks=True),
    stops_early=True,
    patience_s=PATIENCE_S,
    settings=_SETTINGS,
    fixture_files=("conftest.py",),
)
