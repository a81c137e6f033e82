"""`go test` and gotestsum. A proof runs both as `go test -json`, since a JUnit report can leave a build failure out."""

import os
import posixpath
import re
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from auditor.act.test_runners.go_cases import IDENTIFIER, read_failure
from auditor.act.test_runners.shape import Launch, Printed, Selection, TestRunner
from auditor.model.config import REPORT_PLACEHOLDER, Check
from auditor.model.limits import LIST_BYTES
from auditor.model.run import Case
from auditor.read.files import Unreadable, read_bytes
from auditor.read.go_events import read_go_events
from auditor.system import cache

_TAKES_A_VALUE = re.compile(
    r"asmflags|bench|benchtime|buildmode|compiler|count|covermode|coverpkg|cpu|exec|fuzz|fuzztime|gccgoflags|gcflags"
    r"|installsuffix|ldflags|list|mod|modfile|o|outputdir|overlay|p|parallel|pgo|pkgdir|run|shuffle|skip|tags|timeout"
    r"|toolexec|trace|vet|\w+profile(?:rate|fraction)?"
)
_TEST_FUNCTION = re.compile(r"^func\s+(\([^)]*\)\s*)?((?:Test|Example|Fuzz)\w*)", re.MULTILINE)
_MOST_PATTERN_CHARACTERS = 50_000  # Linux allows an argument 128 KiB


class _Command(NamedTuple):
    start: list[str]  # as far as `go test`
    packages: list[str]
    flags: list[str]  # those that Go knows are spelt `-name=value`
    for_the_binary: list[str]  # `-args`, and all after it

    def value_of(self, name: str) -> str:
        values = [flag.partition("=")[2] for flag in self.flags if flag.startswith(f"-{name}=")]
        return values[-1] if values else ""


def _is_gotestsum(word: str) -> bool:
    return os.path.basename(word).partition("@")[0] == "gotestsum"


def _as_go_test(run: Sequence[str]) -> tuple[list[str], list[str]] | None:
    """The words as far as `go test`, and those after. For gotestsum, of the command that it would start."""
    for position, (word, following) in enumerate(pairwise([*run, ""])):
        if os.path.basename(word) == "go" and following == "test":
            return list(run[: position + 2]), list(run[position + 2 :])
        if _is_gotestsum(word):
            return _behind_gotestsum(list(run[:position]), list(run[position + 1 :]))
    return None


def _behind_gotestsum(before: list[str], after: list[str]) -> tuple[list[str], list[str]] | None:
    if "--raw-command" in after:
        return None
    own_count = after.index("--") if "--" in after else len(after)
    arguments = after[own_count + 1 :]
    listed = re.search(r"\0--packages[=\0]([^\0]*)", "\0".join(["", *after[:own_count]]))
    if listed:
        arguments = [*listed[1].split(), *arguments]
    start = before[:-1] if before[-1:] in (["run"], ["tool"]) else [*before, "go"]
    return [*start, "test"], arguments or ["./..."]


def _read_command(run: Sequence[str]) -> _Command:
    split = _as_go_test(run)
    assert split
    command = _Command(split[0], [], [], [])
    words = iter(split[1])
    is_after_packages = False
    for word in words:
        name, equals, value = word.lstrip("-").removeprefix("test.").partition("=")
        if not word.startswith("-"):
            (command.flags if is_after_packages else command.packages).append(word)
            continue
        is_after_packages = bool(command.packages)
        if name == "args":
            command.for_the_binary.extend([word, *words])
        elif _TAKES_A_VALUE.fullmatch(name):
            command.flags.append(f"-{name}={value if equals else next(words, '')}")
        elif name not in ("failfast", "json"):
            command.flags.append(word)
    return command


def _recognises(check: Check, words: Sequence[str]) -> bool:
    changes_folder = any(word.partition("=")[0] == "-C" for word in check.run)
    return _as_go_test(check.run) is not None and not changes_folder


def _is_in_pattern(package: str, pattern: str, folder: Path) -> bool:
    """As Go has it, `...` stops at another module, and at a folder whose name starts with a dot or an underscore."""
    top = Path(pattern.removesuffix("..."))
    if not pattern.endswith("/...") or not Path(package).is_relative_to(top):
        return Path(package) == Path(pattern)
    below = Path(package).relative_to(top)
    is_in_other_module = any((folder / top / step / "go.mod").exists() for step in [below, *below.parents][:-1])
    return not is_in_other_module and not any(step.startswith((".", "_")) for step in below.parts)


def _text(file: Path) -> str:
    try:
        return read_bytes(file, LIST_BYTES).decode(errors="replace")
    except Unreadable:
        return ""  # then its whole package runs


def _packages(command: _Command, files: Sequence[str], folder: Path) -> list[str]:
    """Never one that the check leaves out. Where that cannot be told, they stay as the check has them."""
    patterns = command.packages or ["."]
    if not all(pattern.startswith(".") for pattern in patterns):
        return patterns
    packages = set()
    for file in files:
        package = posixpath.join(".", posixpath.dirname(file)).rstrip("/")
        if any(_is_in_pattern(package, pattern, folder) for pattern in patterns):
            packages.add(package)
    for package in packages:
        # Go refuses a package whose tags leave no file in it, unless it was only matched by `...`.
        if all("//go:build" in _text(file) for file in (folder / package).glob("*.go")):
            return patterns
    return sorted(packages) or patterns


def _test_names(selection: Selection, folder: Path) -> set[str]:
    """An empty set stands for all."""
    if selection.cases and all(case.is_test for case in selection.cases):
        return {case.name.partition("/")[0] for case in selection.cases}
    if selection.tests and all(name.isidentifier() for name in selection.tests):  # a suite's method has `::`
        return set(selection.tests)
    names: set[str] = set()
    for file in selection.files:
        found = _TEST_FUNCTION.findall(_text(folder / file))
        # A suite's methods are run by a function in any file, and a file of helpers serves any test.
        if not found or any(receiver or name == "TestMain" for receiver, name in found):
            return set()
        names.update(name for _, name in found)
    return names


def _quoted(word: str) -> str:
    """Go splits the value of -exec at spaces, and knows no escapes."""
    return f'"{word}"' if "'" in word else f"'{word}'"


def _past_panics(command: _Command) -> str:
    starter = [sys.executable, "-I", "-S", str(Path(__file__).with_name("go_exec.py"))]
    return f"-exec={' '.join(map(_quoted, starter))} {command.value_of('exec')}"


def _flags(command: _Command, selection: Selection, folder: Path) -> list[str]:
    """They come last, and so overrule the check's own and GOFLAGS. With no -timeout, the proof's own limits hold."""
    count = command.value_of("count") or 1
    flags = ["-json", "-failfast=false", "-timeout=0", f"-count={count}", _past_panics(command)]
    if selection.files:
        flags.append("-vet=off")  # it is slow, and old code need not pass it
    names = "|".join(sorted(_test_names(selection, folder)))
    if 0 < len(names) <= _MOST_PATTERN_CHARACTERS and not command.value_of("run"):
        flags.append(f"-run=^({names})$")
    return flags


def _going_on_past_failures(check: Check) -> Check:
    """A panic in the first run may have kept other tests from running, so a retry runs them all."""
    run = [word for word in check.run if word.lstrip("-") != "failfast"]
    if not any(map(_is_gotestsum, run)):
        return check._replace(run=run)
    if "--" not in run:
        lists_packages = any(word.startswith("--packages") for word in run)
        run += ["--"] if lists_packages else ["--", "./..."]
    run.insert(run.index("--") + 1, _past_panics(_read_command(run)))
    return check._replace(run=run)


def _narrow(launch: Launch, selection: Selection) -> Check:
    check = launch.check
    if not selection.needs_cases:
        return _going_on_past_failures(check)
    command = _read_command(check.run)
    packages = _packages(command, selection.files, launch.folder)
    flags = [*command.flags, *_flags(command, selection, launch.folder)]
    env = {name: value for name, value in check.env.items() if not REPORT_PLACEHOLDER.search(value)}
    return check._replace(run=[*command.start, *packages, *flags, *command.for_the_binary], env=env, junit=None)


def _read_output(launch: Launch, printed: Printed) -> list[Case]:
    return read_go_events(printed.stdout, printed.stderr)


def _in_copy(check: Check, scratch: Path) -> tuple[Check, list[Path]]:
    """Our cache outlasts a proof, since the standard library is slow to build. A sandbox may leave nothing behind."""
    if check.sandbox:  # it sets GOCACHE itself, to a folder that lasts for one run
        return check._replace(run=["env", f"GOCACHE={scratch / 'go-build'}", *check.run]), []
    folder = cache.lasting_folder("builds", "go") or scratch / "go-build"
    return check._replace(env={**check.env, "GOCACHE": str(folder)}), [folder.resolve()]


RUNNER = TestRunner(
    name="go test",
    language="Go",
    recognises=_recognises,
    narrow=_narrow,
    identify=IDENTIFIER,
    read_failure=read_failure,
    runs_folders_whole=True,
    read_output=_read_output,
    in_copy=_in_copy,
)
