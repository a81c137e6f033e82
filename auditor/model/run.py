import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from auditor.model.log_format import RunLine

_SCRIPT_ENDING = re.compile(r"\.[cm]?[jt]sx?$")

Status = Literal["passed", "failed", "skipped"]


class Case(NamedTuple):
    """One test in a JUnit report. The cache keeps it as a JSON list, so a new field goes last and has a default."""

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
    def is_test(self) -> bool:
        """False for the stand-in that pytest, vitest or jest writes for a file that it could not load."""
        place = self.file or self.classname
        if not place:
            return not self.failure.startswith("collection")
        is_file_name = self.name.endswith(place) and bool(_SCRIPT_ENDING.search(place))
        return not is_file_name and self.classname != "Test suite failed to run"

    @property
    def full_name(self) -> str:
        """Seals and repros in logs hold this name, so it cannot change. Two tests may share it."""
        if self.classname in ("", self.name):
            return self.name
        return f"{self.classname}::{self.name}"

    @property
    def bare_name(self) -> str:
        """Without the test's parameters, which can hold paths and secrets."""
        return self.full_name.partition("[")[0]


class Run(NamedTuple):
    """What the auditor saw when it ran a check. Only `entry` goes into a log."""

    entry: RunLine
    reason: str  # a phrase that can follow the check's name
    cases: Sequence[Case] = ()
    tail: str = ""
    output: str | None = None  # the file in the cache that holds the raw output
    reused: bool = False

    @property
    def passed(self) -> bool:
        return self.entry["outcome"] == "passed"

    @property
    def message(self) -> str:
        return f'check "{self.entry["check"]}" {self.reason}'
