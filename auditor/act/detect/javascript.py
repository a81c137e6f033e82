"""npm, pnpm and yarn. `npm test` runs a package's script whichever of them installed its node_modules."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from auditor.act.detect.shape import (
    EXIT_CODE_ONLY,
    Ecosystem,
    Found,
    Manifest,
    TestFolder,
    strings_in,
    table_at,
    text_of,
)
from auditor.model.config import Check
from auditor.model.run import SCRIPT_ENDING

JEST_PROPERTIES = "jest-junit-properties.cjs"

_NODE_TEST = re.compile(r"\b(?:node|tsx) (?:[^&|;]* )?--test(?![\w-])")
_TEST_FILE = re.compile(r"(?:^|[/._-])(?:tests?|specs?|__tests__)[/.-]")
_PNPM_PACKAGES = re.compile(r"^packages:(.*(?:\n(?:[ \t#\]-].*)?$)*)", re.MULTILINE)
_DEPENDENCY_TABLES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")

# `npm test --` would put these after the script's file arguments, where node does not read them as flags.
_NODE_REPORTERS = (
    "--test-reporter=spec --test-reporter-destination=stdout"
    ' --test-reporter=junit --test-reporter-destination="{junit}"'
)


def _package_json(folder: Path) -> dict[str, Any]:
    with suppress(ValueError):
        return table_at(json.loads(text_of(folder / "package.json")))
    return {}


def _dependencies(folder: Path, tables: tuple[str, ...] = ("dependencies", "devDependencies")) -> dict[str, str]:
    package = _package_json(folder)
    return {name: str(version) for table in tables for name, version in table_at(package, table).items()}


def _installed_program(place: TestFolder, name: str) -> str:
    """npm and yarn move a member's programs up to the workspace, and pnpm does not."""
    program = f"node_modules/.bin/{name}"
    homes = [home for home in place.upwards if (home / program).exists()]
    home = homes[0] if homes else place.workspace or place.folder
    return os.path.relpath(home / program, place.folder)


def _command(place: TestFolder, runner: str, script: str) -> tuple[list[str], list[str]]:
    """How to start vitest or jest so that it takes our flags, and the notes on that."""
    # The project's own script may hold flags that its tests need, but npm adds ours only to its last command.
    last_command = script.rpartition("&&")[2]
    if runner in last_command and not re.search(r"[;|]|--watch|--outputFile", script):
        return ["npm", "test", "--"], []
    notes = []
    if script:
        notes.append(f"it does not use the test script ({script!r}); add what that needs")
    return [_installed_program(place, runner)], notes


def _vitest(place: TestFolder, script: str) -> Found:
    command, notes = _command(place, "vitest", script)
    run = [*command, "--run", "--reporter=default", "--reporter=junit", "--outputFile.junit={junit}"]
    return Found("vitest", Check(run), "; ".join(notes) or None)


def _jest(place: TestFolder, script: str) -> Found:
    command, notes = _command(place, "jest", script)
    if not any("jest-junit" in _dependencies(home) for home in place.upwards):
        notes.append(f"without jest-junit, {EXIT_CODE_ONLY}; install jest-junit")
        return Found("jest", Check([*command, "--ci"]), "; ".join(notes))
    env = {
        "JEST_JUNIT_OUTPUT_FILE": "{junit}",
        "JEST_JUNIT_ADD_FILE_ATTRIBUTE": "true",
        "JEST_JUNIT_REPORT_TEST_SUITE_ERRORS": "true",
    }
    # jest-junit reads one properties file, so ours would displace the project's own.
    has_own_file = (place.folder / "junitTestCaseProperties.js").exists()
    if has_own_file or "testCaseProperties" in text_of(place.folder / "package.json"):
        notes.append(
            "test.todo and test.failing count as passes until your jest-junit case properties"
            ' include "jest.status": test.status and "jest.failing": Boolean(test.failing)'
        )
    else:
        env["JEST_JUNIT_TEST_CASE_PROPERTIES_JSON_FILE"] = JEST_PROPERTIES
    run = [*command, "--ci", "--reporters=default", "--reporters=jest-junit"]
    return Found("jest", Check(run, env=env), "; ".join(notes) or None)


def _tests_are_plain_scripts(place: TestFolder) -> bool:
    """`node --test` also runs files that only assert, and its report shows no test for those."""
    test_files = [path for path in place.files if "test" in path and SCRIPT_ENDING.search(path)]
    return bool(test_files) and not any("node:test" in text_of(place.folder / path) for path in test_files)


def _node(place: TestFolder, script: str) -> Found:
    if "--test-reporter" in script or "NODE_OPTIONS" in script:
        obstacle = "the test script sets its own reporter or NODE_OPTIONS"
    elif len(_NODE_TEST.findall(script)) > 1:
        obstacle = "the test script starts node --test more than once"
    elif _tests_are_plain_scripts(place):
        obstacle = "no test file uses node:test"
    else:
        return Found("node", Check(["npm", "test"], env={"NODE_OPTIONS": _NODE_REPORTERS}))
    return Found("node", Check(["npm", "test"]), f"{obstacle}, so {EXIT_CODE_ONLY}")


def _other_runner(script: str) -> Found:
    cure = "have it write a JUnit report to {junit}"
    if "mocha" in script:
        cure = f"install mocha-junit-reporter, and {cure}"
    return Found("npm", Check(["npm", "test"]), f"{EXIT_CODE_ONLY}; {cure}")


def _find(place: TestFolder) -> Found | None:
    is_one_of_several = place.inner or place.folder != place.root
    has_tests = any(_TEST_FILE.search(path) and SCRIPT_ENDING.search(path) for path in place.files)
    if is_one_of_several and not has_tests:  # a runner fails where it finds no test
        return None
    script = str(table_at(_package_json(place.folder), "scripts").get("test", ""))
    dependencies = _dependencies(place.folder)
    # What the script runs counts for more than what is installed.
    if "vitest" in script:
        return _vitest(place, script)
    if "jest" in script:
        return _jest(place, script)
    if _NODE_TEST.search(script):
        return _node(place, script)
    if "vitest" in dependencies:
        return _vitest(place, script)
    if "jest" in dependencies:
        return _jest(place, script)
    if script and "no test specified" not in script:
        return _other_runner(script)
    return None


def _pnpm_members(folder: Path) -> list[str]:
    """Reads the one list that we need, in either of YAML's two forms."""
    packages = _PNPM_PACKAGES.search(text_of(folder / "pnpm-workspace.yaml").replace("\r\n", "\n"))
    if not packages:
        return []
    listed = re.sub(r"#.*", "", packages[1]).strip().removeprefix("[").removesuffix("]")
    items = [item.strip().removeprefix("-").strip(" \t'\"") for item in re.split(r"[\n,]", listed)]
    return [item for item in items if item]


def _read(folder: Path) -> Manifest:
    package = _package_json(folder)
    workspaces = package.get("workspaces")
    members = [*strings_in(workspaces), *strings_in(table_at(workspaces).get("packages")), *_pnpm_members(folder)]
    dependencies = _dependencies(folder, _DEPENDENCY_TABLES)
    names = list(dependencies)
    folders = []
    for version in dependencies.values():
        protocol, _, target = version.partition(":")
        if protocol in ("file", "link", "portal") or (protocol == "workspace" and target.startswith(".")):
            folders.append(target)
        elif protocol == "workspace":  # as in "workspace:its-real-name@*"
            names.append(target.rpartition("@")[0])
    return Manifest(str(package.get("name", "")), members, names, folders)


ECOSYSTEM = Ecosystem(("package.json",), _find, _read)
