"""A test's whole name: what a failure prints, and what `known_failures` holds."""

import posixpath
from collections.abc import Collection, Iterable

from auditor.model.config import Check
from auditor.model.phrases import shorten
from auditor.model.run import NODE_CLASSNAME, Case

_MOST_LOGGED = 50
_LONGEST_LOGGED = 200


def _pytest_place(classname: str, files: Collection[str]) -> list[str]:
    """pytest writes tests.test_tz.TestZones for tests/test_tz.py::TestZones."""
    steps = classname.split(".")
    for end in range(len(steps), 0, -1):
        path = "/".join(steps[:end]) + ".py"
        if path in files:
            return [path, *steps[end:]]
    return []


def _relative_file(case: Case, files: Collection[str]) -> str:
    if not case.file.startswith("/"):
        return case.file.removeprefix("./")
    parts = case.file.split("/")
    for start in range(1, len(parts)):
        if (tail := "/".join(parts[start:])) in files:
            return tail
    return ""


def whole_name(case: Case, files: Collection[str]) -> str:
    """`files` holds the project's paths, with and without their leading folders."""
    if not case.is_test:
        return case.name
    file = _relative_file(case, files)
    if case.classname == NODE_CLASSNAME:
        place = [file, *case.groups]
    elif case.classname in ("", case.name):
        place = [file]
    else:
        place = _pytest_place(case.classname, files) or [case.classname]
    return "::".join([*filter(None, place), case.name])


def is_known_failure(case: Case, check: Check, files: Collection[str]) -> bool:
    """A file that did not load is never one, since it would take all its tests with it."""
    if not check.known_failures or not case.is_test:
        return False
    name = whole_name(case, files)
    spellings = {name, posixpath.join(check.cwd, name)}
    if case.classname != NODE_CLASSNAME:  # there, the report's own name leaves the groups out
        spellings.add(case.full_name)
    return not spellings.isdisjoint(check.known_failures)


def for_the_log(names: Iterable[str]) -> list[str]:
    """Without parameters, which can hold secrets, and short enough for one line."""
    bare_names = dict.fromkeys(shorten(name.partition("[")[0], _LONGEST_LOGGED) for name in names)
    return list(bare_names)[:_MOST_LOGGED]
