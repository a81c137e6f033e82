"""What the Python runners share: telling one which tests to run, and making it import the code of a copy."""

import json
import os
import posixpath
import sys
from collections.abc import Collection
from pathlib import Path

from auditor.act.detect.python import above_packages
from auditor.act.test_runners.shape import Copy, Selection, Sources, with_first_in_variable
from auditor.model.config import Check

PATIENCE_S = 5


def selection_as_json(selection: Selection) -> dict[str, object]:
    return {
        "files": list(selection.files),
        "left_out": list(selection.left_out),
        "cases": [case.full_name for case in selection.cases],
        "tests": list(selection.tests),
        "most_failures": selection.most_failures,
        "is_brief": selection.is_brief,
    }


def write_selection(file: Path, selection: Selection) -> None:
    file.write_text(json.dumps(selection_as_json(selection)), encoding="utf-8")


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


def aimed_at(check: Check, sources: Sources, copy: Copy) -> Check:
    # Otherwise a plain install would be tested, and not the copy. Two packages may both have a module called `app`.
    for root in _import_roots(check, sources):
        check = with_first_in_variable(check, "PYTHONPATH", str(copy.root / root), os.pathsep)
    if copy.is_altered:  # the coverage of such code means nothing, and takes time to measure
        check = check._replace(env={**check.env, "AUDITOR_IS_ALTERED": "1"})
    if copy.is_altered and any(b"numba" in sources.text(path) for path in sources.changed):
        check = check._replace(env={**check.env, "NUMBA_DISABLE_JIT": "1"})  # it cannot compile a switch
    return check
