"""What a scratch copy needs before its tests see its own code."""

import json
import posixpath
import re
import sys
from collections.abc import Collection, Iterable

from auditor.act.detect import javascript
from auditor.act.detect.packages import Packages
from auditor.act.test_runners import package_scripts
from auditor.knockout.change.files import Files
from auditor.knockout.languages import language_of
from auditor.knockout.languages.file_kinds import TEST_KINDS, kind_of
from auditor.read.files import Unreadable

_BUILT_FOLDER = re.compile(rb"""["'`/](dist|build|lib|out)["'`/]""")
_STARTS_A_PROGRAM = re.compile(rb"child_process|execa")


def _python_root(path: str, paths: Collection[str]) -> str | None:
    folder = posixpath.dirname(path)
    if f"{folder}/__init__.py" not in paths:
        return folder if posixpath.basename(folder) == "src" else None
    while f"{folder}/__init__.py" in paths:
        folder = posixpath.dirname(folder)
    return folder


def _hides_standard_library(root: str, paths: Collection[str]) -> bool:
    """A folder with its own `email` or `types` cannot be one that imports start from."""
    for name in sys.stdlib_module_names:
        module = posixpath.join(root, name)
        if f"{module}.py" in paths or f"{module}/__init__.py" in paths:
            return True
    return False


def python_roots(paths: Collection[str], changed: Iterable[str]) -> list[str]:
    """The folders, such as `src`, that hold the packages of these files."""
    roots = {_python_root(path, paths) for path in changed if path.endswith(".py")}
    return sorted(root for root in roots if root is not None and not _hides_standard_library(root, paths))


def _package_of(path: str, paths: Collection[str]) -> str | None:
    folder = path
    while folder := posixpath.dirname(folder):
        if f"{folder}/package.json" in paths:
            return folder
    return "" if "package.json" in paths else None


def _text(files: Files, path: str) -> bytes:
    try:
        return files.content(files.now, path)
    except Unreadable:
        return b""  # then no build is made for its sake, and tests that need one give `unknown`


def _has_built_entry_point(files: Files, package: str) -> bool:
    manifest = _text(files, posixpath.join(package, "package.json"))
    tracked_folders = {path.removeprefix(f"{package}/").partition("/")[0] for path in files.now}
    return any(folder.decode() not in tracked_folders for folder in _BUILT_FOLDER.findall(manifest))


def _tests_use_built_code(files: Files, package: str) -> bool:
    """They name the built folder, start a program, or import the package by its name."""
    name = json.loads(_text(files, posixpath.join(package, "package.json")).decode("utf-8-sig")).get("name")
    import_by_name = re.compile(rb"""(?:from |require\(|import\()["']%s["'/]""" % re.escape(str(name).encode()))
    has_built_entry_point = _has_built_entry_point(files, package)
    for path in files.now:
        if not language_of(path) or path.endswith(".py"):
            continue
        is_test = kind_of(path) in TEST_KINDS
        if not is_test and path.startswith(posixpath.join(package, "")):
            continue
        text = _text(files, path)
        if is_test and re.search(rb"""["'`/](?:dist|build)["'`/]""", text):
            return True
        if has_built_entry_point and (import_by_name.search(text) or (is_test and _STARTS_A_PROGRAM.search(text))):
            return True
    return False


def builds_needed(files: Files, changed: Iterable[str], check_folder: str) -> list[str]:
    """The packages without whose `build` script a check would run old code, or none. Dependencies come first."""
    packages = {_package_of(path, files.now) for path in changed if not path.endswith(".py")}
    if not packages:
        return []
    workspace = Packages(files.root, list(files.now), javascript.ECOSYSTEM)
    # A copy has no build output, so the unchanged packages that these depend on may need building too.
    starts = [package for package in packages if package is not None]
    needed = {*workspace.needed_by(check_folder)[1:]}
    needed.update(folder for package in starts for folder in workspace.needed_by(package))
    builds = []
    for package in sorted(needed, key=lambda package: (len(workspace.needed_by(package)), package)):
        if posixpath.join(package, "package.json") not in files.now:
            continue
        if "build" in package_scripts(files.root / package) and _tests_use_built_code(files, package):
            builds.append(package)
    return builds
