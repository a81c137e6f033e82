"""What the Python runners share: telling one which tests to run, and making it import the code of a copy."""

import json
import os
import posixpath
import sys
from collections.abc import Collection
from pathlib import Path

from auditor.act.detect.python import above_packages
from auditor.act.test_runners.shape import Copy, Selection, Session, Sources, with_first_in_variable
from auditor.model.config import Check


def write_selection(file: Path, selection: Selection) -> None:
    wanted = {
        "files": list(selection.files),
        "cases": [case.full_name for case in selection.cases],
        "tests": list(selection.tests),
    }
    file.write_text(json.dumps(wanted), encoding="utf-8")


def _import_root(path: str, paths: Collection[str]) -> str | None:
    folder = posixpath.dirname(path)
    if f"{folder}/__init__.py" not in paths:
        return folder if posixpath.basename(folder) == "src" else None
    return above_packages(folder, paths)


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


def open_session(check: Check, sources: Sources, copy: Copy) -> Session:
    # Otherwise a plain install would be tested, and not the copy. Two packages may both have a module called `app`.
    for root in _import_roots(check, sources):
        check = with_first_in_variable(check, "PYTHONPATH", str(copy.root / root), os.pathsep)
    if copy.is_altered and any(b"numba" in sources.text(path) for path in sources.changed):
        check = check._replace(env={**check.env, "NUMBA_DISABLE_JIT": "1"})  # it cannot compile a switch
    return Session(check, copy)
