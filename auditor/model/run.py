import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from auditor.model.log_format import RunLine

_SCRIPT_ENDING = re.compile(r"\.[cm]?[jt]sx?$")


class Case(NamedTuple):
    """One test in a JUnit report."""

    classname: str
    name: str
    file: str
    status: Literal["passed", "failed", "skipped"]
    failure: str = ""
    expected_to_fail: bool = False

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
        return self.name if self.classname in ("", self.name) else f"{self.classname}::{self.name}"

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
