"""Reads the cases that nextest reports, or that `cargo test` printed."""

import posixpath
import re
from collections.abc import Collection
from typing import NamedTuple

from auditor.act.test_runners.cargo_output import is_doctest
from auditor.act.test_runners.shape import Identifier, blames_surroundings
from auditor.model.run import Case, Failure, FailureKind

OUR_PANIC = "AUDITOR_NO_EMPTY_VALUE"  # what a function panics with, where it has no empty value to give

_IN_SRC = re.compile(r"(?P<package>.*/)?(?P<folder>src)/(?P<rest>.+)\.rs")
_BESIDE_SRC = re.compile(r"(?P<package>.*?/)??(?P<folder>tests|examples|benches|fuzz)/(?P<rest>.+)\.rs")
# A failed `assert!` may say anything that its author wrote. So it is the other failures that are told by their words.
_CRASH = re.compile(
    r"called `(?:Option|Result)::unwrap\(\)`|index out of bounds|out of range for"
    r"|attempt to (?:\w+ ){1,3}(?:with overflow|by zero)|divisor of zero|is not a char boundary|is out of bounds"
    r"|entered unreachable code|not (?:yet )?implemented|overflowed its stack|process aborted|^Error: ",
    re.MULTILINE,
)
_ASSERTION = re.compile(r"^assertion\b|test did not panic as expected", re.MULTILINE)


class Location(NamedTuple):
    package: str  # its folder, with a slash at the end unless it is the top
    folder: str
    steps: list[str]


def location_of(path: str) -> Location:
    match = _IN_SRC.fullmatch(path) or _BESIDE_SRC.fullmatch(path)
    if match is None:
        return Location("", "src", path.removesuffix(".rs").split("/"))
    return Location(match["package"] or "", match["folder"], match["rest"].split("/"))


def _module_in(target: str, place: Location) -> list[str] | None:
    """The file's module, if it can be a part of this target: "" is the library, `bin/NAME` a program, `NAME` a test."""
    steps = place.steps
    kind, _, name = target.rpartition("/")
    if place.folder == "src" and steps[0] == "bin":
        if kind != "bin" or steps[1:2] != [name]:
            return None
        steps = steps[2:]
    elif place.folder == "src":
        other_root = "lib" if kind == "bin" else "main"
        if (target and kind != "bin") or steps == [other_root]:
            return None
    elif place.folder != "tests" or kind or not name:
        return None
    elif steps[0] == name:
        steps = steps[1:]
    if steps in (["lib"], ["main"]):
        return []
    return [step for step in steps if step != "mod"]


def _is_folder_of(package: str, place: Location) -> bool:
    folder = posixpath.basename(place.package.rstrip("/")).replace("_", "-")
    return f"-{package.replace('_', '-')}".endswith(f"-{folder}")


def _files_of(case: Case, paths: Collection[str]) -> list[str]:
    """Those whose module is the nearest around the test. A doctest is in none, since it is a part of a comment."""
    if is_doctest(case):
        return []
    package, _, target = case.classname.partition("::")
    test_module = case.name.split("::")[:-1]
    places = {path: location_of(path) for path in sorted(paths)}
    own = {path: place for path, place in places.items() if _is_folder_of(package, place)}
    depths = {}
    for path, place in (own or places).items():
        module = _module_in(target, place)
        if module is None:
            continue
        spellings = [module]
        if module and module[-1].endswith(("_tests", "_test")):  # as in `#[path = "a_tests.rs"] mod tests;`
            spellings.append([*module[:-1], module[-1].rpartition("_")[0], "tests"])
        for spelling in spellings:
            if test_module[: len(spelling)] == spelling:
                depths[path] = len(spelling)
    deepest = max(depths.values(), default=0)
    found = [path for path, depth in depths.items() if depth == deepest]
    if not found and target and "/" not in target:  # Cargo.toml gives this test target a name of its own
        return [path for path, place in (own or places).items() if place.folder == "tests"]
    return found


def _key_of(case: Case) -> str:
    """The name of the test's thread. A doctest is a program of its own, and has none."""
    return "" if is_doctest(case) else case.name


def _is_case_of(case: Case, test_name: str) -> bool:
    """Before the test's name comes its file's module. After it, rstest and test_case put the name of one case."""
    name = f"::{case.name}"
    return name.endswith(f"::{test_name}") or f"::{test_name}::" in name


def _kind_of(case: Case) -> FailureKind:
    if "timeout" in case.failure_type:
        return "timeout"
    if "Couldn't compile the test" in case.failure:
        return "not_loaded"
    if OUR_PANIC in case.failure:
        return "our_crash"
    if _CRASH.search(case.failure) and not _ASSERTION.search(case.failure):
        return "crash"
    return "assertion"


def _error_type(case: Case) -> str:
    if _kind_of(case) == "not_loaded":
        return "a build error"
    return "a failed assertion" if _ASSERTION.search(case.failure) else "a panic"


def read_failure(case: Case) -> Failure:
    return Failure(_kind_of(case), _error_type(case), blames_surroundings=blames_surroundings(case))


IDENTIFIER = Identifier(_key_of, _files_of, _is_case_of)
