from collections.abc import Sequence
from typing import Literal, NamedTuple

from auditor.model.log_format import RunLine


class Case(NamedTuple):
    """One test in a JUnit report."""

    classname: str
    name: str
    file: str
    status: Literal["passed", "failed", "skipped"]

    @property
    def full_name(self) -> str:
        return self.name if self.classname in ("", self.name) else f"{self.classname}::{self.name}"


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
