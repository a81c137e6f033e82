"""A plugin does the narrowing, so that it holds whatever paths the check names, and through a wrapper script."""

import json
import os
import posixpath
import re
import shutil
import sys
from collections.abc import Collection, Sequence
from pathlib import Path

from auditor.act.test_runners.pytest_cases import IDENTIFIER, read_failure
from auditor.act.test_runners.shape import (
    Copy,
    Launch,
    Selection,
    Session,
    Settings,
    Sources,
    TestRunner,
    starts,
    with_first_in_variable,
)
from auditor.model.config import Check

_PLUGIN = "_auditor_selection"
_SETTINGS = Settings(
    re.compile(r"pyproject\.toml|pytest\.ini|setup\.cfg|tox\.ini|conftest\.py"),
    re.compile(r"--deselect|--ignore\b|collect_ignore|norecursedirs|-[km]\W{1,4}not\b"),
)


def _recognises(check: Check, words: Sequence[str]) -> bool:
    texts = [*words, *check.env.values()]
    return starts("pytest", words) or any("--junitxml" in text or "--junit-xml" in text for text in texts)


def _narrow(launch: Launch, selection: Selection) -> Check:
    check = launch.check
    shutil.copy(Path(__file__).with_name("pytest_plugin.py"), launch.scratch / f"{_PLUGIN}.py")
    wanted = {
        "files": list(selection.files),
        "cases": [case.full_name for case in selection.cases],
        "tests": list(selection.tests),
    }
    (launch.scratch / f"{_PLUGIN}.json").write_text(json.dumps(wanted), encoding="utf-8")
    check = with_first_in_variable(check, "PYTHONPATH", str(launch.scratch), os.pathsep)
    return with_first_in_variable(check, "PYTEST_PLUGINS", _PLUGIN, ",")


def _import_root(path: str, paths: Collection[str]) -> str | None:
    folder = posixpath.dirname(path)
    if f"{folder}/__init__.py" not in paths:
        return folder if posixpath.basename(folder) == "src" else None
    while f"{folder}/__init__.py" in paths:
        folder = posixpath.dirname(folder)
    return folder


def _hides_standard_library(root: str, paths: Collection[str]) -> bool:
    """A folder with its own `email` or `types` cannot be one that imports start from."""
    for name in sys.stdlib_module_names:
        module = posixpath.join(root, name)
        if f"{module}.py" in paths or f"{module}/__init__.py" in paths:
            return True
    return False


def _import_roots(check: Check, sources: Sources) -> list[str]:
    """The folders, such as `src`, that hold the changed packages. The check's own come last."""
    found = {_import_root(path, sources.paths) for path in sources.changed if path.endswith(".py")}
    roots = [root for root in found if root is not None and not _hides_standard_library(root, sources.paths)]
    return sorted(roots, key=lambda root: (f"{root}/".startswith(f"{check.cwd}/"), root))


def _open(check: Check, sources: Sources, copy: Copy) -> Session:
    # Otherwise a plain install would be tested, and not the copy. Two packages may both have a module called `app`.
    for root in _import_roots(check, sources):
        check = with_first_in_variable(check, "PYTHONPATH", str(copy.root / root), os.pathsep)
    if copy.is_altered and any(b"numba" in sources.text(path) for path in sources.changed):
        check = check._replace(env={**check.env, "NUMBA_DISABLE_JIT": "1"})  # it cannot compile a switch
    return Session(check, copy)


RUNNER = TestRunner(
    name="pytest",
    language="Python",
    recognises=_recognises,
    narrow=_narrow,
    identify=IDENTIFIER,
    read_failure=read_failure,
    open=_open,
    settings=_SETTINGS,
    fixture_files=("conftest.py",),
)
