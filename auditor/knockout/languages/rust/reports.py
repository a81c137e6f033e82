"""Reads the cases that nextest reports, or that `cargo test` printed."""

import re

from auditor.act.test_runners.cargo_output import is_doctest
from auditor.knockout.languages.shape import FailureKind, Test
from auditor.model.run import Case

# A failed `assert!` may say anything that its author wrote. So it is the other failures that are told by their words.
_CRASH = re.compile(
    r"auditor took this code out|called `(?:Option|Result)::unwrap\(\)`|index out of bounds|out of range for"
    r"|attempt to (?:\w+ ){1,3}(?:with overflow|by zero)|divisor of zero|is not a char boundary|is out of bounds"
    r"|entered unreachable code|not (?:yet )?implemented|overflowed its stack|process aborted|^Error: ",
    re.MULTILINE,
)
_ASSERTION = re.compile(r"^assertion\b|test did not panic as expected", re.MULTILINE)


def key_of(case: Case) -> str:
    """The name of the test's thread. A doctest is a program of its own, and has none."""
    return "" if is_doctest(case) else case.name


def is_case_of(case: Case, test: Test) -> bool:
    """Before the test's name comes its file's module. After it, rstest and test_case put the name of one case."""
    name = f"::{case.name}"
    return name.endswith(f"::{test.name}") or f"::{test.name}::" in name


def failure_kind(case: Case) -> FailureKind:
    if "timeout" in case.failure_type:
        return "timeout"
    if "Couldn't compile the test" in case.failure:
        return "not_loaded"
    if _CRASH.search(case.failure) and not _ASSERTION.search(case.failure):
        return "crash"
    return "assertion"


def error_type(case: Case) -> str:
    if failure_kind(case) == "not_loaded":
        return "a build error"
    return "a failed assertion" if _ASSERTION.search(case.failure) else "a panic"
