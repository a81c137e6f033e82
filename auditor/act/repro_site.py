"""Runs as `sitecustomize` in the Python of a check that `repro` starts, so it keeps to what old Pythons have.

An editable install points at the user's checkout, by a path or by a finder. This sends both to the copy under test.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from types import ModuleType

CHECKOUT = os.environ.get("AUDITOR_REPRO_CHECKOUT", "")
COPY = os.environ.get("AUDITOR_REPRO_COPY", "")


def _is_under(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(os.path.realpath(folder), ""))


def _moved(path: str) -> str:
    real = os.path.realpath(path)
    if not _is_under(real, CHECKOUT) or any(
        _is_under(real, each) for each in (COPY, sys.prefix) if each.startswith((CHECKOUT, COPY))
    ):
        return path
    return COPY + real[len(CHECKOUT) :]


class _Redirect:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        others = (finder for finder in sys.meta_path[sys.meta_path.index(self) + 1 :] if hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if not (spec and spec.origin and spec.has_location) or _moved(spec.origin) == spec.origin:
            return spec
        if not os.path.exists(_moved(spec.origin)):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return spec_from_file_location(name, _moved(spec.origin))


if CHECKOUT:
    sys.path[:] = map(_moved, sys.path)
    sys.meta_path.insert(0, _Redirect())
