"""`cargo test` and `cargo nextest run`.

A check keeps its own choice of packages. Another choice could change their features, and so cause another build.
"""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from auditor.act.detect.shape import is_member, member_globs, table_at, toml_of
from auditor.act.test_runners.cargo_cases import IDENTIFIER, read_failure
from auditor.act.test_runners.cargo_command import Command, command_of
from auditor.act.test_runners.cargo_output import cases_in, is_doctest
from auditor.act.test_runners.shape import Launch, Printed, Selection, Settings, TestRunner
from auditor.model.config import Check
from auditor.model.run import Case
from auditor.read.files import Unreadable
from auditor.read.runner_report import read_cases

_EVERY_TARGET = ("--tests",)  # but for the doctests
_MODULE_FILE = re.compile(r"(?:^|/)src/(?!bin/|lib\.rs|main\.rs)(?:.*/)??(\w+?)(?:_tests?|/mod|/tests(?:/.*)?)?\.rs$")
_SETTINGS = Settings(
    re.compile(r"Cargo\.toml|nextest\.toml"),
    re.compile(r"^(?:autotests|doctest) *= *false|^default-filter\b"),
    lambda name, text: "\n".join(line for line in text.splitlines() if re.match(r"\w*tests?\b|default-filter", line)),
)
_NEXTEST_REPORT = "nextest.xml"
# Cargo names each test program on one stream, and the program prints its results on the other.
_IN_ONE_STREAM = ("bash", "-c", 'exec "$@" 2>&1', "bash")
_PLAIN_OUTPUT = {"CARGO_TERM_QUIET": "false", "CARGO_TERM_VERBOSE": "false", "RUST_TEST_NOCAPTURE": "0"}
# Taking code out leaves other code unused, which `deny(warnings)` would refuse. RUSTFLAGS could say this too, but it
# would replace the flags in the project's own config. It takes bash, since dash drops `CARGO_BIN_EXE_my-tool`.
_RUSTC_WRAPPER = '#!/usr/bin/env bash\nexec "$@" ${AUDITOR_CAP_LINTS:+--cap-lints=allow}\n'


def _recognises(check: Check, words: Sequence[str]) -> bool:
    return command_of(check.run) is not None


def _is_surely_tested(package: Path, command: Command, folder: Path) -> bool:
    if command.flags & {"--exclude", "--manifest-path"}:
        return False
    if command.flags & {"-p", "--package"}:
        return table_at(toml_of(package / "Cargo.toml"), "package").get("name") in command.for_cargo
    workspace = table_at(toml_of(folder / "Cargo.toml"), "workspace")
    if package == folder:
        return "default-members" not in workspace
    tests_all_members = bool(command.flags & {"--workspace", "--all"})
    return tests_all_members and is_member(os.path.relpath(package, folder), member_globs(workspace))


def _targets_of(file: Path, command: Command, folder: Path) -> Sequence[str]:
    """Cargo refuses a target that it does not have, so anything but its usual layout gets them all."""
    package = next((parent for parent in file.parents if (parent / "Cargo.toml").exists()), None)
    if package is None or not _is_surely_tested(package, command, folder):
        return _EVERY_TARGET
    manifest = toml_of(package / "Cargo.toml")
    top, *below = file.relative_to(package).parts
    if top == "tests" and "test" not in manifest and "autotests" not in table_at(manifest, "package"):
        if len(below) == 1:
            return [f"--test={file.stem}"]
        if (package / "tests" / below[0] / "main.rs").exists():
            return [f"--test={below[0]}"]
    if top == "src" and table_at(manifest, "lib").keys().isdisjoint(("test", "path")):
        return ["--lib", "--bins"] if (package / "src/lib.rs").exists() else ["--bins"]
    return _EVERY_TARGET


def _targets(command: Command, selection: Selection, folder: Path) -> list[str]:
    doctests = list(filter(is_doctest, selection.cases))
    if doctests:  # Cargo runs them alone, or with everything
        return ["--doc"] if len(doctests) == len(selection.cases) else []
    return sorted({flag for path in selection.files for flag in _targets_of(folder / path, command, folder)})


def _names(selection: Selection) -> list[str]:
    """A test runs if its name holds any of these."""
    if selection.cases:
        return sorted({case.name for case in selection.cases})
    if selection.tests:
        return sorted(set(selection.tests))
    modules = [_MODULE_FILE.search(path) for path in selection.files]
    names = {module[1] for module in modules if module}
    return sorted(names) if all(modules) else []


def _with_printed_cases(check: Check, command: Command) -> Check:
    command = command.without("-q", "--quiet", "-v", "-vv", "--verbose", "--format", "--message-format")
    command = command.without("--nocapture", "--no-capture", "--show-output")
    command = command.with_flags("--message-format=json-render-diagnostics")
    return check._replace(run=[*_IN_ONE_STREAM, *command.words], env={**check.env, **_PLAIN_OUTPUT})


def _with_own_report(command: Command, scratch: Path) -> Command:
    config = scratch / "nextest.toml"
    config.write_text(f"profile.default.junit.path = {json.dumps(str(scratch / _NEXTEST_REPORT))}\n", encoding="utf-8")
    return command.with_flags(f"--tool-config-file=auditor:{config}")


def _narrow(launch: Launch, selection: Selection) -> Check:
    check = launch.check
    command = command_of(check.run)
    assert command
    command = command.without("--fail-fast", "--no-fail-fast", "--max-fail").with_flags("--no-fail-fast")
    if not command.chooses_names:
        command = command._replace(for_tests=[*command.for_tests, *_names(selection)])
    if not command.chooses_targets:
        command = command.with_flags(*_targets(command, selection, launch.folder))
    if not selection.needs_cases:
        return check._replace(run=command.words)
    env = {**check.env, "AUDITOR_CAP_LINTS": "1", "NEXTEST_NO_TESTS": "pass", "RUST_BACKTRACE": "0"}
    check = check._replace(run=command.words, env=env)
    if check.reports_tests:
        return check
    if command.is_nextest:
        return check._replace(run=_with_own_report(command, launch.scratch).words)
    return _with_printed_cases(check, command)


def _read_output(launch: Launch, printed: Printed) -> list[Case]:
    command = command_of(launch.check.run)
    assert command
    if not command.is_nextest:
        return cases_in(printed.stdout)
    if not (launch.scratch / _NEXTEST_REPORT).exists():
        raise Unreadable("comes with no JUnit report")
    return read_cases([launch.scratch / _NEXTEST_REPORT], launch.folder)


def _in_copy(check: Check, scratch: Path) -> tuple[Check, list[Path]]:
    command = command_of(check.run)
    assert command
    wrapper = scratch / "rustc-wrapper"
    if not wrapper.exists():
        wrapper.write_text(_RUSTC_WRAPPER, encoding="utf-8")
        wrapper.chmod(0o755)
    private = {
        "CARGO_TARGET_DIR": str(scratch / "target"),
        "CARGO_BUILD_BUILD_DIR": str(scratch / "target"),
        "RUSTC_WRAPPER": str(wrapper),
        "INSTA_UPDATE": "no",  # or a snapshot would be rewritten to fit the code that is taken out
    }
    return check._replace(run=command.without("--target-dir").words, env={**check.env, **private}), []


def _runs_doctests(check: Check) -> bool:
    command = command_of(check.run)
    return command is not None and command.runs_doctests


RUNNER = TestRunner(
    name="cargo test",
    language="Rust",
    recognises=_recognises,
    narrow=_narrow,
    identify=IDENTIFIER,
    read_failure=read_failure,
    runs_doctests=_runs_doctests,
    settings=_SETTINGS,
    failure_codes=(100, 101),  # nextest's, and Cargo's
    read_output=_read_output,
    in_copy=_in_copy,
)
