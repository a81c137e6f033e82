"""Chooses the check of a package.json: its own test script where we can, and else its runner itself."""

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from auditor.act.detect.javascript_runners import (
    BROWSER_SUITES,
    NODE_TEST,
    RunnerCall,
    call_in,
    flags_for,
    flags_to_run_once,
    runner_in,
    starts_a_browser_suite,
    takes_our_flags,
)
from auditor.act.detect.package_json import dependencies_of, package_json, scripts_of
from auditor.act.detect.package_managers import manager_of, script_check
from auditor.act.detect.shape import (
    EXIT_CODE_ONLY,
    Ecosystem,
    Found,
    Manifest,
    TestFolder,
    strings_in,
    table_at,
    text_of,
    way_to,
)
from auditor.model.config import Check
from auditor.model.run import SCRIPT_ENDING

_TEST_FILE = re.compile(r"(?:^|[/._-])(?:tests?|specs?|__tests__)[/.-]")
_PNPM_PACKAGES = re.compile(r"^packages:(.*(?:\n(?:[ \t#\]-].*)?$)*)", re.MULTILINE)
_DEPENDENCY_TABLES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_USUAL_SCRIPTS = ("test", "test:run", "test:ci", "test:unit")
_SCRIPT_NAME = re.compile(r"[\w:.*-]+")
_INSTALLS = re.compile(r"\b(?:npm|pnpm|yarn) (?:install|i|ci|add|dlx)\b|\bnpx (?:-y|--yes)\b")

# `npm test --` would put these after the script's file arguments, where node does not read them as flags.
_NODE_REPORTERS = (
    "--test-reporter=spec --test-reporter-destination=stdout"
    ' --test-reporter=junit --test-reporter-destination="{junit}"'
)


def _called_by(script: str, scripts: Mapping[str, str]) -> Iterator[str]:
    """The scripts that this one may start, as `npm run test:unit` and `run-s test:*` do."""
    if re.search(r"\b(?:npm|pnpm|yarn|run-[sp]|concurrently|start-server-and-test)\b", script):
        for word in _SCRIPT_NAME.findall(script):
            yield from (name for name in scripts if fnmatchcase(name, word.removeprefix("npm:")))


def _all_started_by(name: str, scripts: Mapping[str, str]) -> list[str]:
    """The script itself comes first."""
    found = [name]
    for one in found:
        others = [f"pre{one}", *_called_by(scripts[one], scripts), f"post{one}"]
        found += [other for other in dict.fromkeys(others) if other in scripts and other not in found]
    return found


def _may_be_started(name: str, scripts: Mapping[str, str]) -> bool:
    commands = [scripts[one] for one in _all_started_by(name, scripts)]
    return not any(starts_a_browser_suite(command) or _INSTALLS.search(command) for command in commands)


def _installed_program(place: TestFolder, manager: str, name: str) -> list[str]:
    """npm moves a member's programs up to the workspace, and pnpm does not. yarn may keep no node_modules."""
    if manager == "yarn":
        return ["yarn", "run", name]
    program = f"node_modules/.bin/{name}"
    homes = [home for home in place.upwards if (home / program).exists()]
    home = homes[0] if homes else place.workspace or place.folder
    return [way_to(home / program, place.folder)]


def _tests_are_plain_scripts(place: TestFolder) -> bool:
    """`node --test` also runs files that only assert, and its report shows no test for those."""
    test_files = [path for path in place.files if "test" in path and SCRIPT_ENDING.search(path)]
    return bool(test_files) and not any("node:test" in text_of(place.folder / path) for path in test_files)


def _node(place: TestFolder, check: Check, script: str) -> Found:
    if "--test-reporter" in script or "NODE_OPTIONS" in script:
        obstacle = "the test script sets its own reporter or NODE_OPTIONS"
    elif len(NODE_TEST.findall(script)) > 1:
        obstacle = "the test script starts node --test more than once"
    elif _tests_are_plain_scripts(place):
        obstacle = "no test file uses node:test"
    else:
        return Found("node", check._replace(env={**check.env, "NODE_OPTIONS": _NODE_REPORTERS}))
    return Found("node", check, f"{obstacle}, so {EXIT_CODE_ONLY}")


def _through_script(place: TestFolder, manager: str, name: str, script: str) -> Found | None:
    """The project's own script may hold flags that its tests need, but ours reach only its last command."""
    if runner_in(script) == "node":
        return _node(place, script_check(manager, name, script, []), script)
    last_command = script.rpartition("&&")[2]
    runner = runner_in(last_command)
    if runner and takes_our_flags(script):
        return Found(runner, script_check(manager, name, script, flags_for(runner, last_command)))
    if flags := flags_to_run_once(last_command):
        return Found(manager, script_check(manager, name, script, flags), EXIT_CODE_ONLY)
    return None


def _through_any_script(place: TestFolder, manager: str, scripts: Mapping[str, str]) -> Found | None:
    called = _all_started_by("test", scripts) if "test" in scripts else []
    names = [*called, *(name for name in _USUAL_SCRIPTS if name in scripts)]
    if sum(runner_in(scripts[name]) is not None for name in called) > 1:  # any one of them would leave tests out
        names = ["test"]
    for name in names:
        if _may_be_started(name, scripts) and (found := _through_script(place, manager, name, scripts[name])):
            return found
    return None


def _without_script(place: TestFolder, manager: str, script: str) -> Found | None:
    """What the script runs counts for more than what is installed."""
    dependencies = dependencies_of(place.folder)
    installed = [runner for runner in ("vitest", "jest", "mocha") if runner in dependencies]
    runner = runner_in(script) or next(iter(installed), None)
    if runner is None or runner == "node":
        return None
    call = call_in(script) or RunnerCall({}, [runner])
    program, *arguments = call.words
    start = [program] if program == "node" or "/" in program else _installed_program(place, manager, program)
    return Found(runner, Check([*start, *arguments, *flags_for(runner, " ".join(call.words))], env=call.env))


def _find(place: TestFolder) -> Found | None:
    is_one_of_several = place.inner or place.folder != place.root
    has_tests = any(_TEST_FILE.search(path) and SCRIPT_ENDING.search(path) for path in place.files)
    if is_one_of_several and not has_tests:  # a runner fails where it finds no test
        return None
    scripts = scripts_of(place.folder)
    script = scripts.get("test", "")
    if "no test specified" in script:
        script = ""
    manager = manager_of(place.folder, place.root)
    found = _through_any_script(place, manager, scripts) or _without_script(place, manager, script)
    whole_script = script_check(manager, "test", script, [])
    if found and script and found.check.run[: len(whole_script.run)] != whole_script.run:
        notes = [f"it runs only the {found.runner} tests, and not the whole test script ({script!r})", found.note]
        return found._replace(note="; ".join(filter(None, notes)), is_partial=True)
    if found or not script or not _may_be_started("test", scripts):
        return found
    note = f"{EXIT_CODE_ONLY}; have it write a JUnit report to {{report}}"
    return Found(manager, whole_script, note)


def _browser_suites(folder: Path) -> list[str]:
    commands = " ; ".join(scripts_of(folder).values())
    dependencies = dependencies_of(folder)
    suites = [suite for package, suite in BROWSER_SUITES.items() if package in dependencies]
    if starts_a_browser_suite(commands):
        suites += [suite for suite in BROWSER_SUITES.values() if suite.lower() in commands]
    return list(dict.fromkeys(suites))


def _pnpm_members(folder: Path) -> list[str]:
    """Reads the one list that we need, in either of YAML's two forms."""
    packages = _PNPM_PACKAGES.search(text_of(folder / "pnpm-workspace.yaml").replace("\r\n", "\n"))
    if not packages:
        return []
    listed = re.sub(r"#.*", "", packages[1]).strip().removeprefix("[").removesuffix("]")
    items = [item.strip().removeprefix("-").strip(" \t'\"") for item in re.split(r"[\n,]", listed)]
    return [item for item in items if item]


def _read(folder: Path) -> Manifest:
    package = package_json(folder)
    workspaces = package.get("workspaces")
    members = [*strings_in(workspaces), *strings_in(table_at(workspaces).get("packages")), *_pnpm_members(folder)]
    dependencies = dependencies_of(folder, _DEPENDENCY_TABLES)
    names = list(dependencies)
    folders = []
    for version in dependencies.values():
        protocol, _, target = version.partition(":")
        if protocol in ("file", "link", "portal") or (protocol == "workspace" and target.startswith(".")):
            folders.append(target)
        elif protocol == "workspace":  # as in "workspace:its-real-name@*"
            names.append(target.rpartition("@")[0])
    return Manifest(str(package.get("name", "")), members, names, folders, _browser_suites(folder))


_LOCK_FILES = ("package-lock.json", "pnpm-lock.yaml", "yarn.lock")
ECOSYSTEM = Ecosystem(("package.json",), _find, _read, own_installs=_LOCK_FILES)
