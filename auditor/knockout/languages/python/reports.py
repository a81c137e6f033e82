"""Reads the cases in pytest's JUnit report."""

import re

from auditor.knockout.languages.shape import FailureKind, Test
from auditor.model.run import Case

# pytest puts `E` before the lines of an error. Python puts `|` before those of a group, and indents the source there.
_ERROR_LINE = re.compile(r"^(?:E +| *\| )(\S.*)", re.MULTILINE)
_FIXTURE_PHASE = re.compile(r'^failed on (?:setup|teardown) with "')
_ASSERTION = re.compile(r"assert\b|(?:[\w.]+\.)?(?:\w*AssertionError|Failed)\b|\[XPASS\(strict\)\]")
_GROUP = re.compile(r"[\w.]*ExceptionGroup\b")
_TIMEOUT = re.compile(r"Failed: Timeout\b|[\w.]*(?:TimeoutExpired|TimeoutError|DeadlineExceeded)\b")
_MISSING_NAME = re.compile(
    r"\b(?:NameError|ImportError|ModuleNotFoundError)(?:: |\(\\?['\"])"
    r"|name \\?'\w+\\?' is not defined|No module named|cannot import name"
    r"|module \\?'[\w.]+\\?' has no attribute|<module .*> (?:does not have the|has no) attribute"
    r"|got an unexpected keyword argument|got multiple values for argument"
    r"|missing \d+ required (?:positional|keyword-only) argument"
    r"|takes (?:from \d+ to )?\d+ positional arguments? but|\(\) takes no arguments"
    r"|fixture '\w+' not found"
)
_TYPE = re.compile(r"(?:[\w<>]+\.)*([A-Z][A-Za-z]{1,60})(?::|\"?$)")


def key_of(case: Case) -> str:
    return case.full_name


def is_case_of(case: Case, test: Test) -> bool:
    *classes, function = test.name.split("::")
    # After the name come its parameters, or its group under xdist.
    if re.split(r"[\[@ ]", case.name)[0] != function:
        return False
    steps = case.classname.split(".")
    if classes:
        return steps[-len(classes) :] == classes
    is_in_class = len(steps) > 1 and steps[-1][:1].isupper()
    return not is_in_class


def failure_kind(case: Case) -> FailureKind:
    if case.failure.startswith("collection"):
        return "not_loaded"
    headline = _FIXTURE_PHASE.sub("", case.failure.partition("\n")[0])
    errors = _ERROR_LINE.findall(case.failure)
    if _TIMEOUT.match(headline):
        return "timeout"
    # This comes before assertions, since one may only be passing on the error of a program that it ran.
    if any(_MISSING_NAME.search(line) for line in [headline, *errors]):
        return "missing_name"
    if _ASSERTION.match(headline):
        return "assertion"
    if _GROUP.match(headline) and any(_ASSERTION.match(line) for line in errors):
        return "assertion"
    return "crash"


def error_type(case: Case) -> str:
    """pytest starts an error with its type, but for a plain `assert`."""
    line = _FIXTURE_PHASE.sub("", case.failure.partition("\n")[0])
    if case.failure.startswith("collection"):
        line = next((error for error in _ERROR_LINE.findall(case.failure) if _TYPE.match(error)), "")
    if line.startswith("assert "):
        return "AssertionError"
    found = _TYPE.match(line)
    return found[1] if found else "an error"
