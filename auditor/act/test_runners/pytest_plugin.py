"""Runs inside the project's pytest, so it keeps to what Python 3.8 and pytest 7 have."""

from __future__ import annotations

import json
import os
from collections.abc import Generator
from functools import lru_cache
from typing import Any

import pytest

_real_path = lru_cache(maxsize=None)(os.path.realpath)


@lru_cache(maxsize=None)  # noqa: UP033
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


class Wanted:
    def __init__(self, path: str) -> None:
        with open(path, encoding="utf-8") as file:
            wanted = json.load(file)
        self.files = set(map(_real_path, wanted["files"]))
        self._left_out = set(map(_real_path, wanted["left_out"]))
        self._places = {name: place for place, name in enumerate(wanted["cases"])}
        self._tests = set(wanted["tests"])
        self._most_failures = wanted["most_failures"]
        self.is_brief = wanted["is_brief"]

    def has_file(self, path: object) -> bool:
        return not self.files or _real_path(str(path)) in self.files

    def among(self, items: list[Any]) -> list[Any]:
        if self._places:
            items = [item for item in items if _full_name(item.nodeid) in self._places]
            if self._most_failures:
                items.sort(key=lambda item: self._places[_full_name(item.nodeid)])
        elif self._tests:
            items = [item for item in items if _name_in_file(item.nodeid) in self._tests]
        # The files that are left out are still collected, since another test may need what their imports do.
        items = [item for item in items if _real_path(str(item.path)) not in self._left_out]
        return [item for item in items if self.has_file(item.path)]

    def set_options(self, session: Any) -> None:
        """Call it after collecting, since pytest counts a file that does not load as a failure."""
        if self._most_failures:
            session.config.option.maxfail = session.testsfailed + self._most_failures
        if self.is_brief:  # to list the source of a failure, pytest parses its whole file
            session.config.option.tbstyle = "line"


WANTED = Wanted(os.path.splitext(__file__)[0] + ".json")


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: Any, args: list[str]) -> Generator[None, None, None]:
    if "AUDITOR_IS_ALTERED" in os.environ and early_config.pluginmanager.hasplugin("pytest_cov"):
        args.append("--no-cov")
        early_config.known_args_namespace.no_cov = True
    yield


def pytest_configure(config: Any) -> None:
    config.option.maxfail = 0
    config.option.continue_on_collection_errors = True


def pytest_collection(session: Any) -> None:
    # A pytest that one of the tests starts has tests of its own, and must run them all.
    is_distributing = session.config.pluginmanager.hasplugin("dsession")
    if not is_distributing:
        plugins = os.environ.get("PYTEST_PLUGINS", "").split(",")
        os.environ["PYTEST_PLUGINS"] = ",".join(name for name in plugins if not name.startswith("_auditor_"))


def pytest_ignore_collect(collection_path: Any) -> bool | None:
    if collection_path.is_file() and collection_path.name != "__init__.py" and not WANTED.has_file(collection_path):
        return True
    return None


def pytest_collection_modifyitems(items: list[Any]) -> None:
    # A file that the check names outright is collected in spite of the hook above.
    items[:] = WANTED.among(items)
    for item in items:
        _skip_shrinking(getattr(item, "function", None))


def pytest_collection_finish(session: Any) -> None:
    WANTED.set_options(session)


def _skip_shrinking(test: Any) -> None:
    """Hypothesis can spend minutes on the smallest example of a failure, and we only need to know that there is one."""
    settings = getattr(test, "_hypothesis_internal_use_settings", None)
    if settings is not None:
        phases = [phase for phase in settings.phases if phase.name not in ("shrink", "explain")]
        test._hypothesis_internal_use_settings = type(settings)(settings, phases=phases)
