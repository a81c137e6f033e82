"""Runs inside the project's pytest, so it keeps to what Python 3.8 and pytest 7 have."""

from __future__ import annotations

import json
import os
from typing import Any

with open(os.path.splitext(__file__)[0] + ".json", encoding="utf-8") as _file:
    _WANTED = json.load(_file)
_FILES = {os.path.realpath(path) for path in _WANTED["files"]}
_CASES = set(_WANTED["cases"])
_TESTS = set(_WANTED["tests"])


def _full_name(node_id: str) -> str:
    """The test's name as its JUnit report spells it."""
    address, bracket, parameters = node_id.partition("[")
    path, *groups = address.split("::")
    module = (path[: -len(".py")] if path.endswith(".py") else path).replace("/", ".")
    classname = ".".join([module, *groups[:-1]])
    name = "".join(groups[-1:]) + bracket + parameters
    return name if classname == name else f"{classname}::{name}"


def _name_in_file(node_id: str) -> str:
    """With its class, and without its parameters."""
    return node_id.partition("::")[2].partition("[")[0]


def _is_in_wanted_file(path: object) -> bool:
    return not _FILES or os.path.realpath(str(path)) in _FILES


def pytest_configure(config: Any) -> None:
    config.option.maxfail = 0
    config.option.continue_on_collection_errors = True


def pytest_collection(session: Any) -> None:
    # A pytest that one of the tests starts has tests of its own, and must run them all.
    is_distributing = session.config.pluginmanager.hasplugin("dsession")
    if not is_distributing:
        others = [name for name in os.environ.get("PYTEST_PLUGINS", "").split(",") if name != __name__]
        os.environ["PYTEST_PLUGINS"] = ",".join(others)


def pytest_ignore_collect(collection_path: Any) -> bool | None:
    if collection_path.is_file() and collection_path.name != "__init__.py" and not _is_in_wanted_file(collection_path):
        return True
    return None


def pytest_collection_modifyitems(items: list[Any]) -> None:
    # A file that the check names outright is collected in spite of the hook above.
    items[:] = [item for item in items if _is_in_wanted_file(item.path)]
    if _CASES:
        items[:] = [item for item in items if _full_name(item.nodeid) in _CASES]
    elif _TESTS:
        items[:] = [item for item in items if _name_in_file(item.nodeid) in _TESTS]
    for item in items:
        _skip_shrinking(getattr(item, "function", None))


def _skip_shrinking(test: Any) -> None:
    """Hypothesis can spend minutes on the smallest example of a failure, and we only need to know that there is one."""
    settings = getattr(test, "_hypothesis_internal_use_settings", None)
    if settings is not None:
        phases = [phase for phase in settings.phases if phase.name not in ("shrink", "explain")]
        test._hypothesis_internal_use_settings = type(settings)(settings, phases=phases)
