import os
import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from auditor.model.config import Check
from auditor.model.run import Case, Failure

_SURROUNDINGS = re.compile(
    r"No module named|Cannot find (?:module|package)|ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EACCES|ENOENT|failed on setup"
    r"|Connection ?(?:Refused)?Error|ConnectError|OperationalError|FileNotFoundError|PermissionError"
    r"|DeadlineExceeded|FailedHealthCheck"
)


class Selection(NamedTuple):
    """Which of a check's tests to run. It goes on past failures, and may run more than was asked for."""

    files: Sequence[str] = ()  # from the check's folder; none means all
    cases: Sequence[Case] = ()  # none means all in those files
    # Where there are no cases, the tests to run, as their files name them: `TestLedger::test_add`, `ledger > adds`.
    tests: Sequence[str] = ()
    needs_cases: bool = False  # even from a check that writes no report, if its runner prints them
    left_out: Sequence[str] = ()  # files that need not run
    # It may stop after so many failures, and then takes the cases in their order here. 0 means that it goes on.
    most_failures: int = 0
    is_brief: bool = False  # a failure needs no listing of its source

    @property
    def titles(self) -> list[str]:
        """Of the wanted JavaScript tests, without their groups."""
        names = [case.name for case in self.cases] or self.tests
        return sorted({name.rpartition(" > ")[2] for name in names})

    @property
    def title_pattern(self) -> str:
        """A JavaScript regular expression for those tests. It is empty where all are wanted."""
        return f"(?:{'|'.join(map(js_pattern, self.titles))})$" if self.titles else ""


class Launch(NamedTuple):
    """A check that is about to run."""

    check: Check
    words: Sequence[str]  # of its command, and of a package's script that it calls
    folder: Path  # where it runs
    scratch: Path  # for files that this one run needs


class Printed(NamedTuple):
    stdout: str
    stderr: str


class Sources(NamedTuple):
    """What a runner may need to know of the project, to test a copy of it."""

    root: Path
    paths: Collection[str]
    changed: Sequence[str]  # those that the check depends on, and that we may take code out of
    text: Callable[[str], bytes]  # empty for a file that cannot be read
    is_test: Callable[[str], bool]


class Copy(Protocol):
    """A scratch copy of the project."""

    @property
    def root(self) -> Path: ...

    @property
    def is_altered(self) -> bool: ...


def as_it_is(check: Check, sources: Sources, copy: Copy) -> Check:
    return check


class Warming(NamedTuple):
    """How a runner can start once, and then make many runs."""

    is_possible: Callable[[Sequence[str]], bool]  # from the words of the command
    prepare: Callable[[Launch], Check]  # gives a check that waits for requests
    request: Callable[[Selection], object]  # as JSON
    # Whether it loads the tests of its first selection, and forks for each run. Otherwise each run loads all anew.
    forks: bool = False
    has_workers: bool = False  # processes of its own, which stay between runs


class Identifier(NamedTuple):
    """Finds the test behind a case of a report."""

    key_of: Callable[[Case], str]  # as a probe spells the test that is running, or "" where no probe can
    files_of: Callable[[Case, Collection[str]], list[str]]  # those of the test files that it may be in
    is_case_of: Callable[[Case, str], bool]  # from the name of a test in such a file


class Settings(NamedTuple):
    file_name: re.Pattern[str]
    leaves_tests_out: re.Pattern[str]  # a line of such a file
    # From such a file's name and text, the part that decides which tests run, and whether a failure counts.
    deciding_part: Callable[[str, str], str] = lambda name, text: text


class TestRunner(NamedTuple):
    name: str
    language: str
    recognises: Callable[[Check, Sequence[str]], bool]  # from the check, and the words of its command
    narrow: Callable[[Launch, Selection], Check]
    identify: Identifier
    read_failure: Callable[[Case], Failure]
    prepare: Callable[[Launch], Check] = lambda launch: launch.check  # for every run, narrowed or not
    with_report: Callable[[Check], Check] | None = None  # makes a check that declares no report write one
    aimed_at: Callable[[Check, Sources, Copy], Check] = as_it_is  # makes it test the code of a copy
    warming: Warming | None = None
    stops_early: bool = False  # whether it heeds `most_failures`
    # How much longer than usual a run may take before it counts as a hang. It allows for the runner's own time limits.
    patience_s: float = 15
    # What must be built before a check tests a copy's own code, in order.
    builds: Callable[[Check, Sources], list[Check]] = lambda check, sources: []
    runs_doctests: Callable[[Check], bool] = lambda check: False
    narrowing_adds_files: bool = False  # whether it runs a file that it is given, though the check leaves that out
    settings: Settings | None = None
    fixture_files: tuple[str, ...] = ()  # the names of those that it loads for tests, unasked
    runs_folders_whole: bool = False  # whether a folder's tests share a process, so that one may need another file's
    failure_codes: Collection[int] = (1,)  # how it exits when some tests fail, and nothing worse happens
    # For a check that writes no report: the cases in what a narrowed run printed. May raise Unreadable.
    read_output: Callable[[Launch, Printed], list[Case]] | None = None
    # The check with build folders and caches that are not the user's. The path is a folder that lasts for a whole
    # proof. It also gives any other cache of ours that the check must be able to write to.
    in_copy: Callable[[Check, Path], tuple[Check, list[Path]]] | None = None
    caches_in_tmp: tuple[str, ...] = ()  # how their names start. All else there is removed after each run in a copy.


def blames_surroundings(case: Case) -> bool:
    return bool(_SURROUNDINGS.search(case.failure))


def starts(program: str, words: Sequence[str]) -> bool:
    """Whether a word is this program, with or without a folder and an ending."""
    return any(os.path.basename(word).partition(".")[0] == program for word in words)


def is_started_directly(programs: Collection[str], words: Sequence[str]) -> bool:
    """A script of the project's own may do more than start the runner once."""
    return any(os.path.basename(word) in programs for word in words)


def with_arguments(check: Check, arguments: Sequence[str]) -> Check:
    run = list(check.run)
    if os.path.basename(run[0]) == "npm" and "--" not in run:  # or npm would take the arguments for its own
        run.append("--")
    return check._replace(run=[*run, *arguments])


def with_first_in_variable(check: Check, name: str, value: str, separator: str) -> Check:
    rest = check.env.get(name, os.environ.get(name))
    joined = f"{value}{separator}{rest}" if rest else value
    return check._replace(env={**check.env, name: joined})


def js_pattern(text: str) -> str:
    """A JavaScript regular expression that matches this very text."""
    return "".join(f"\\{character}" if character in r"\^$.*+?()[]{}|/" else character for character in text)
