"""The builds without which a JavaScript check would test old code, or none."""

import json
import posixpath
import re
from collections.abc import Collection

from auditor.act.detect import javascript
from auditor.act.detect.package_json import scripts_of
from auditor.act.detect.package_managers import manager_of
from auditor.act.detect.packages import Packages
from auditor.act.test_runners.shape import Sources
from auditor.model.config import Check
from auditor.model.run import SCRIPT_ENDING

_BUILT_FOLDER = re.compile(rb"""["'`/](dist|build|lib|out)["'`/]""")
_STARTS_A_PROGRAM = re.compile(rb"child_process|execa")


def _package_of(path: str, paths: Collection[str]) -> str | None:
    folder = path
    while folder := posixpath.dirname(folder):
        if f"{folder}/package.json" in paths:
            return folder
    return "" if "package.json" in paths else None


def _has_built_entry_point(sources: Sources, package: str) -> bool:
    manifest = sources.text(posixpath.join(package, "package.json"))
    tracked_folders = {path.removeprefix(f"{package}/").partition("/")[0] for path in sources.paths}
    return any(folder.decode() not in tracked_folders for folder in _BUILT_FOLDER.findall(manifest))


def _tests_use_built_code(sources: Sources, package: str) -> bool:
    """They name the built folder, start a program, or import the package by its name."""
    name = json.loads(sources.text(posixpath.join(package, "package.json")).decode("utf-8-sig")).get("name")
    import_by_name = re.compile(rb"""(?:from |require\(|import\()["']%s["'/]""" % re.escape(str(name).encode()))
    has_built_entry_point = _has_built_entry_point(sources, package)
    for path in sources.paths:
        if not SCRIPT_ENDING.search(path):
            continue
        is_test = sources.is_test(path)
        if not is_test and path.startswith(posixpath.join(package, "")):
            continue
        text = sources.text(path)
        if is_test and re.search(rb"""["'`/](?:dist|build)["'`/]""", text):
            return True
        if has_built_entry_point and (import_by_name.search(text) or (is_test and _STARTS_A_PROGRAM.search(text))):
            return True
    return False


def _packages_to_build(sources: Sources, check_folder: str) -> list[str]:
    """Dependencies come first."""
    packages = {_package_of(path, sources.paths) for path in sources.changed if SCRIPT_ENDING.search(path)}
    if not packages:
        return []
    workspace = Packages(sources.root, list(sources.paths), javascript.ECOSYSTEM)
    # A copy has no build output, so the unchanged packages that these depend on may need building too.
    starts = [package for package in packages if package is not None]
    needed = {*workspace.needed_by(check_folder)[1:]}
    needed.update(folder for package in starts for folder in workspace.needed_by(package))
    builds = []
    for package in sorted(needed, key=lambda package: (len(workspace.needed_by(package)), package)):
        if posixpath.join(package, "package.json") not in sources.paths:
            continue
        if "build" in scripts_of(sources.root / package) and _tests_use_built_code(sources, package):
            builds.append(package)
    return builds


def builds(check: Check, sources: Sources) -> list[Check]:
    packages = _packages_to_build(sources, check.cwd)
    managers = [manager_of(sources.root / package, sources.root) for package in packages]
    return [Check([manager, "run", "build"], cwd=package) for package, manager in zip(packages, managers, strict=True)]
