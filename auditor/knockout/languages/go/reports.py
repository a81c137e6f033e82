"""Reads cases as gotestsum spells them: the package is the class, and a subtest is `TestAdd/zero`."""

import re

from auditor.knockout.languages.shape import FailureKind, Test
from auditor.model.run import Case

_MISSING_NAME = re.compile(r"\bundefined\b|unknown field|(?:not enough|too many) arguments")
_CRASH = re.compile(r"^(?:panic|fatal error): ", re.MULTILINE)
_COMPLAINT = re.compile(r"^\s*\S+\.go:\d+:|^want(?: \(unordered\))?:$", re.MULTILINE)  # the second is an example's


def key_of(case: Case) -> str:
    """The name of the test's function, which is what a call stack shows."""
    return case.name.partition("/")[0] if case.is_test else ""


def is_case_of(case: Case, test: Test) -> bool:
    function, *subtests = case.name.split("/")
    suite, _, method = test.name.rpartition("::")
    return method in subtests if suite else test.name == function


def failure_kind(case: Case) -> FailureKind:
    if "panic: test timed out" in case.failure:
        return "timeout"
    if not case.is_test:
        return "missing_name" if _MISSING_NAME.search(case.failure) else "not_loaded"
    if _COMPLAINT.search(case.failure) and not _CRASH.search(case.failure):
        return "assertion"
    return "crash"


def error_type(case: Case) -> str:
    if _CRASH.search(case.failure):
        return "a panic"
    return "a failed check" if case.is_test else "a build error"
