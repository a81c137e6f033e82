"""Runs as `sitecustomize` in the Python of a check that runs in a copy, so it keeps to what old Pythons have.

An editable install points at the user's checkout, by a path or by a finder. This sends both to the copy under test.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from types import ModuleType

CHECKOUT = os.environ.get("AUDITOR_CHECKOUT", "")
COPY = os.environ.get("AUDITOR_COPY", "")


def _is_under(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(os.path.realpath(folder), ""))


def _moved(path: str) -> str:
    real = os.path.realpath(path)
    if not CHECKOUT or not _is_under(real, CHECKOUT):
        return path
    # The copy and the virtual environment may both lie inside the checkout.
    for folder in (COPY, sys.prefix):
        if folder.startswith((CHECKOUT, COPY)) and _is_under(real, folder):
            return path
    return COPY + real[len(CHECKOUT) :]


class _Redirect:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = self._found_by_others(name, path, target)
        if spec is None or not spec.origin or not spec.has_location:
            return spec
        in_copy = _moved(spec.origin)
        if in_copy == spec.origin:
            return spec
        if not os.path.exists(in_copy):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec_from_file_location(name, in_copy)

    def _found_by_others(self, name: str, path: Sequence[str] | None, target: ModuleType | None) -> ModuleSpec | None:
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec:
                return spec
        return None


def _run_the_one_that_we_hide() -> None:
    """Python runs only the first `sitecustomize` on its path, and Homebrew's Python needs its own."""
    folders = [os.path.realpath(folder) for folder in sys.path]
    ours = os.path.realpath(os.path.dirname(__file__))
    last_of_ours = max((number for number, folder in enumerate(folders) if folder == ours), default=len(folders))
    spec = PathFinder.find_spec("sitecustomize", sys.path[last_of_ours + 1 :])
    if spec and spec.loader:
        sys.modules["sitecustomize"] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules["sitecustomize"])


try:
    _run_the_one_that_we_hide()
finally:  # whatever that one does, the tests must get the copy's code
    sys.path[:] = map(_moved, sys.path)
    sys.meta_path.insert(0, _Redirect())
