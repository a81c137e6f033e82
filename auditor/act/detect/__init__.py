"""Finds a project's packages and their test runners. A new ecosystem is one module here and one name below."""

import posixpath
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.act.detect import cmake, go, java, javascript, python, rust
from auditor.act.detect.packages import Packages
from auditor.act.detect.rust import NEXTEST_CONFIG
from auditor.act.detect.shape import Ecosystem, Found, TestFolder
from auditor.read.discover import project_files

__all__ = ["NEXTEST_CONFIG", "Detected", "Found", "detect", "detect_checks"]

# The first found at the root is called `tests`. Python comes late, since any project may hold a stray Python test.
_ECOSYSTEMS = (
    rust.ECOSYSTEM,
    go.ECOSYSTEM,
    javascript.ECOSYSTEM,
    python.ECOSYSTEM,
    java.MAVEN,
    java.GRADLE,
    cmake.ECOSYSTEM,
)


class Detected(NamedTuple):
    checks: dict[str, Found]
    without_check: list[str]  # the packages in which no tests, or no runner, were found
    browser_suites: list[tuple[str, str]]  # each with its folder


def _below(folder: str, paths: Collection[str]) -> list[str]:
    prefix = posixpath.join(folder, "")
    return [path.removeprefix(prefix) for path in paths if path.startswith(prefix)]


def _paths(root: Path, folders: Sequence[str]) -> list[str]:
    """Empty, which stands for the whole repository, if one of the folders is not below the root."""
    if any(folder == "" or folder.startswith(("..", "/")) for folder in folders):
        return []
    globs = []
    for folder in folders:
        escaped = re.sub(r"([*?\[\]\\]|^[!#])", r"\\\1", folder)
        globs.append(escaped if (root / folder).is_file() else f"{escaped}/**")
    return globs


def _find_in_packages(
    root: Path, files: Sequence[str], ecosystem: Ecosystem, packages: Packages
) -> dict[str, Found | None]:
    by_folder: dict[str, Found | None] = {}
    # The deepest come first: a folder needs a check only for the tests that they leave over.
    for folder in sorted(packages.workspace_of, reverse=True):
        inner = sorted(_below(folder, [package for package, found in by_folder.items() if found]))
        inner_prefixes = tuple(f"{package}/" for package in inner)
        own_files = [path for path in _below(folder, files) if not path.startswith(inner_prefixes)]
        workspace = packages.workspace_of[folder]
        workspace_folder = None if workspace is None else root / workspace
        found = ecosystem.find(TestFolder(root / folder, root, workspace_folder, own_files, inner))
        if found and folder:
            paths = _paths(root, packages.needed_by(folder))
            found = found._replace(check=found.check._replace(cwd=folder, paths=paths))
        by_folder[folder] = found
    return by_folder


def _name(folder: str, runner: str, taken: Collection[str]) -> str:
    wishes = ["tests", runner]
    if folder:
        wishes = [posixpath.basename(folder), folder, f"{folder}-{runner}"]
    names = [re.sub(r"[^A-Za-z0-9_]+", "-", wish).strip("-_") or runner for wish in wishes]
    names += [f"{names[0]}-{number}" for number in range(2, len(taken) + 2)]
    return next(name for name in names if name not in taken)


def detect(root: Path) -> Detected:
    files = project_files(root)
    places: list[tuple[str, Found | None]] = []
    browser_suites = []
    for ecosystem in _ECOSYSTEMS:
        packages = Packages(root, files, ecosystem)
        places += _find_in_packages(root, files, ecosystem, packages).items()
        for folder in packages.workspace_of:
            browser_suites += [(suite, folder) for suite in packages.browser_suites(folder)]
    checks: dict[str, Found] = {}
    for folder, found in sorted(places, key=lambda place: place[0]):
        if found:
            checks[_name(folder, found.runner, checks)] = found
    with_check = {folder for folder, found in places if found}
    return Detected(checks, sorted({folder for folder, _ in places if folder} - with_check), browser_suites)


def detect_checks(root: Path) -> dict[str, Found]:
    return detect(root).checks
