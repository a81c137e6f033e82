"""What Cargo's usual layout says about a file, from its path alone."""

import posixpath
import re
from collections.abc import Collection
from typing import NamedTuple

from auditor.act.test_runners.cargo_output import is_doctest
from auditor.knockout.languages.shape import Role
from auditor.model.run import Case

_TEST_FILE = re.compile(r"(?:^|/)tests/|(?:^|/|_)tests\.rs$|_test\.rs$|(?:^|/)src/test(?:\.rs$|/)")
_SUPPORT_FILE = re.compile(r"(?:^|/)test_?(?:utils?|helpers?|support)(?:\.rs$|/)")
_PLACE = re.compile(r"(?P<package>.*/)?(?P<folder>src)/(?P<rest>.+)\.rs")
_PLACE_BESIDE_SRC = re.compile(r"(?P<package>.*?/)??(?P<folder>tests|examples|benches|fuzz)/(?P<rest>.+)\.rs")
_ROOTS = ("lib", "main")


class _Place(NamedTuple):
    package: str  # its folder, with a slash at the end unless it is the top
    folder: str
    steps: list[str]


def _place_of(path: str) -> _Place:
    match = _PLACE.fullmatch(path) or _PLACE_BESIDE_SRC.fullmatch(path)
    if match is None:
        return _Place("", "src", path.removesuffix(".rs").split("/"))
    return _Place(match["package"] or "", match["folder"], match["rest"].split("/"))


def role(path: str) -> Role:
    folder = _place_of(path).folder
    if folder in ("examples", "benches", "fuzz") or _SUPPORT_FILE.search(path):
        return "support"
    if _TEST_FILE.search(path):
        return "test"
    if posixpath.basename(path) == "build.rs" and not _PLACE.fullmatch(path):
        return "config"
    return "source"


def resolve(importer: str, name: str, paths: Collection[str]) -> list[str]:
    package = _place_of(importer).package
    steps = [step for step in name.partition(" as ")[0].split("::") if step not in ("", "self", "super", "crate")]
    if not steps:
        candidates = [f"{package}src/{root}.rs" for root in _ROOTS]
        if role(importer) == "test":  # it may start any of the package's programs
            candidates += sorted(path for path in paths if path.startswith(f"{package}src/bin/"))
        return [path for path in candidates if path in paths and path != importer]
    candidates = []
    starts = [(importer.removesuffix(".rs"), steps), (posixpath.dirname(importer), steps), (f"{package}src", steps)]
    if _place_of(importer).folder != "src":  # the first step may be the package's own name
        starts.append((f"{package}src", steps[1:]))
    for folder, modules in starts:
        for length in range(len(modules), 0, -1):
            module = posixpath.join(folder, *modules[:length])
            candidates += [f"{module}.rs", f"{module}/mod.rs"]
    for crate in (steps[0], steps[0].replace("_", "-")):
        for folder in (posixpath.dirname(package.rstrip("/")), "crates"):
            candidates.append(posixpath.join(folder, crate, "src/lib.rs"))
    return [path for path in dict.fromkeys(candidates) if path in paths and path != importer]


def _module_in(target: str, place: _Place) -> list[str] | None:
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


def _is_folder_of(package: str, place: _Place) -> bool:
    folder = posixpath.basename(place.package.rstrip("/")).replace("_", "-")
    return f"-{package.replace('_', '-')}".endswith(f"-{folder}")


def files_of(case: Case, paths: Collection[str]) -> list[str]:
    """Those whose module is the nearest around the test. A doctest is in none, since it is a part of a comment."""
    if is_doctest(case):
        return []
    package, _, target = case.classname.partition("::")
    test_module = case.name.split("::")[:-1]
    places = {path: _place_of(path) for path in sorted(paths)}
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
