import hashlib
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from auditor.model.log_format import RunLine

NODE_CLASSNAME = "test"  # what `node --test` writes where a test has no class
GO_PACKAGE_FAILURE = "TestMain"  # what gotestsum calls a package that fails with no failing test
JEST_FILE_FAILURE = "Test suite failed to run"  # the class of the entry for a file that fails outside its tests
SCRIPT_ENDING = re.compile(r"\.[cm]?[jt]sx?$")

_IDENTIFIER = re.compile(r"\w+(?:(?:::|[.$])\w+)*(?:\(\))?(?=$|[\[(/])")
_PLACE = re.compile(r"(?:[\w.$/-]|::)*")

Status = Literal["passed", "failed", "skipped"]
FailureKind = Literal[
    "assertion",
    "crash",
    "missing_name",  # a name, a module or a parameter does not exist
    "not_loaded",  # a file did not load, or did not build
    "timeout",
    "our_crash",  # we made a function crash, since it had no empty value to give
    "refused",  # the confinement forbade something
]


class Failure(NamedTuple):
    """All that proving keeps of a failure. Its message can hold secrets."""

    kind: FailureKind
    error_type: str  # such as `KeyError`
    missing_name: str = ""
    blames_surroundings: bool = False  # it speaks of a missing package, file or service


class Case(NamedTuple):
    """One test in a report."""

    classname: str
    name: str
    file: str
    status: Status  # the worst of its outcomes, where a report lists it more than once
    failure: str = ""
    expected_to_fail: bool = False
    groups: Sequence[str] = ()  # the suites, describe blocks and class around it, outermost first
    duration_s: float | None = None  # the sum of the times that the report gives for it
    attempts: Sequence[Status] = ()  # in the order in which they ran
    failure_type: str = ""  # in the runner's words: "java.lang.AssertionError", "testCodeFailure"

    @property
    def is_node_file(self) -> bool:
        """`node --test` lists a file as a test when the file fails to load, or runs no test."""
        if self.classname != NODE_CLASSNAME or self.groups or not SCRIPT_ENDING.search(self.name):
            return False
        if self.file:
            return self.file.endswith(self.name) or self.name.endswith(f"/{self.file}")
        is_relative_path = "test" in self.name and " " not in self.name
        return is_relative_path or self.name.startswith("/")

    @property
    def is_test(self) -> bool:
        """False for the entry that a runner writes in place of the tests of a file that it could not load."""
        if self.is_node_file or self.classname == JEST_FILE_FAILURE:
            return False
        if self.name == GO_PACKAGE_FAILURE and self.status == "failed" and not self.file:
            return False
        place = self.file or self.classname
        if not place:
            return not self.failure.startswith("collection")  # pytest
        is_named_after_file = self.name.endswith(place) and SCRIPT_ENDING.search(place)  # vitest
        return not is_named_after_file

    @property
    def full_name(self) -> str:
        """Seals and repros in logs rest on this name, so it cannot change. Two tests may share it."""
        if self.classname in ("", self.name):
            return self.name
        return f"{self.classname}::{self.name}"

    @property
    def digest(self) -> str:
        return "#" + hashlib.sha256(self.full_name.encode(errors="replace")).hexdigest()[:12]

    def _parts_without_data(self) -> tuple[str, str]:
        """The class and the start of the name, as far as they come from code. Data can hold secrets."""
        if not self.is_test:
            return self.classname, self.name
        # A report does not say whether a title was filled in from a table, so no title is kept.
        if self.classname == NODE_CLASSNAME or SCRIPT_ENDING.search(self.classname):
            return self.classname, ""
        if self.classname == self.name and self.name.startswith("test_") and self.name.isidentifier():
            return self.classname, self.name  # a pytest function that is named like its file
        if SCRIPT_ENDING.search(self.file) or self.classname == self.name or not _PLACE.fullmatch(self.classname):
            return "", ""
        identifier = _IDENTIFIER.match(self.name)
        return self.classname, identifier[0] if identifier else ""

    def masked(self, drop_brackets: bool = False) -> "Case":
        """With a hash in place of any data in its name. Without its brackets, it stands for all its parameters."""
        classname, stem = self._parts_without_data()
        if (classname, stem) == (self.classname, self.name):
            return self
        if drop_brackets and stem and self.name.startswith(f"{stem}["):
            return self._replace(name=stem)
        return self._replace(classname=classname, name=stem + self.digest, groups=())

    @property
    def bare_name(self) -> str:
        """For a log: without parameters in brackets, and with any other data hashed."""
        return self.masked(drop_brackets=True).full_name

    @property
    def name_before_brackets(self) -> str:
        """For people to read. The first release's repros hold it too."""
        return self.full_name.partition("[")[0]


class NamedTests(NamedTuple):
    """The tests of a run that a reader should hear of, by their whole names."""

    failed: Sequence[str] = ()  # and not excused
    flaky: Sequence[str] = ()
    known_failures: Sequence[str] = ()
    passing_again: Sequence[str] = ()  # though `known_failures` lists them


class Run(NamedTuple):
    """What the auditor saw when it ran a check. Only `entry` goes into a log."""

    entry: RunLine
    reason: str  # a phrase that can follow the check's name
    cases: Sequence[Case] = ()
    tail: str = ""
    output: str | None = None  # the file in the cache that holds the raw output
    reused: bool = False
    excused: Sequence[Case] = ()  # the tests written first, in spite of which it passed
    tests: NamedTests = NamedTests()
    fail_on_base: Sequence[str] | None = None  # None where the failures were not run there
    report: str | None = None  # the report that was handed in, in place of a run

    @property
    def passed(self) -> bool:
        return self.entry["outcome"] == "passed"

    @property
    def message(self) -> str:
        return f'check "{self.entry["check"]}" {self.reason}'
