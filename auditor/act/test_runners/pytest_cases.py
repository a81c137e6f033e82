"""Reads the cases in pytest's JUnit report, and in the one that we write for unittest."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache

from auditor.act.test_runners.shape import Identifier, blames_surroundings
from auditor.model.run import Case, Failure, FailureKind

# pytest puts `E` before the lines of an error. Python puts `|` before those of a group, and indents the source there.
_ERROR_LINE = re.compile(r"^(?:E +| *\| )(\S.*)", re.MULTILINE)
_FIXTURE_PHASE = re.compile(r'^failed on (?:setup|teardown) with "')
_ASSERTION = re.compile(r"assert\b|(?:[\w.]+\.)?(?:\w*AssertionError|Failed)\b|\[XPASS\(strict\)\]")
_DOCTEST_LISTING = re.compile(r"\d{3,} |EXAMPLE LOCATION UNKNOWN")  # how the failure of a doctest starts
_DOCTEST_ERROR = re.compile(r"^UNEXPECTED EXCEPTION: (\w+)\(?(.*)", re.MULTILINE)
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
_NAME_THAT_IS_MISSING = re.compile(r"(?:name|attribute|named|argument|fixture) \\?'(\w+)\\?'")
_TYPE = re.compile(r"(?:[\w<>]+\.)*([A-Z][A-Za-z]{1,60})(?::|\"?$)")


def _key_of(case: Case) -> str:
    return case.full_name


@lru_cache(maxsize=8)
def _by_ending(test_files: frozenset[str]) -> Mapping[str, list[str]]:
    """a/b/c.py is under `a.b.c`, `b.c` and `c`."""
    found = defaultdict(list)
    for path in sorted(test_files):
        steps = path.removesuffix(".py").split("/")
        for start in range(len(steps)):
            found[".".join(steps[start:])].append(path)
    return dict(found)


def _files_of(case: Case, test_files: Collection[str]) -> list[str]:
    """pytest spells tests/test_a.py::TestA as `tests.test_a.TestA`, from a root that may be below the project's."""
    by_ending = _by_ending(frozenset(test_files))
    # The entry for a file that was not collected has no class, and the file as its name.
    place = case.classname or case.name
    steps = place.split(".")
    for end in range(len(steps), 0, -1):
        dotted = ".".join(steps[:end])
        if found := by_ending.get(dotted):
            exact = [path for path in found if path.removesuffix(".py").replace("/", ".") == dotted]
            return exact or list(found)
    if case.is_test:
        return []
    # A whole folder is not collected when its conftest.py fails.
    return [path for path in sorted(test_files) if f".{place}." in "." + path.replace("/", ".")]


def _is_case_of(case: Case, test_name: str) -> bool:
    *classes, function = test_name.split("::")
    # After the name come its parameters, or its group under xdist.
    if re.split(r"[\[@ ]", case.name)[0] != function:
        return False
    steps = case.classname.split(".")
    if classes:
        return steps[-len(classes) :] == classes
    is_in_class = len(steps) > 1 and steps[-1][:1].isupper()
    return not is_in_class


def _headline(case: Case) -> str:
    """The line that says what went wrong. A doctest has none, so it gets one."""
    if not _DOCTEST_LISTING.match(case.failure):
        return _FIXTURE_PHASE.sub("", case.failure.partition("\n")[0])
    error = _DOCTEST_ERROR.search(case.failure)
    return f"{error[1]}: {error[2]}" if error else "AssertionError"


def _kind_of(case: Case) -> FailureKind:
    if case.failure.startswith("collection"):
        return "not_loaded"
    headline = _headline(case)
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


def _error_type(case: Case) -> str:
    """pytest starts an error with its type, but for a plain `assert`."""
    line = _headline(case)
    if case.failure.startswith("collection"):
        line = next((error for error in _ERROR_LINE.findall(case.failure) if _TYPE.match(error)), "")
    if line.startswith("assert "):
        return "AssertionError"
    found = _TYPE.match(line)
    return found[1] if found else "an error"


def read_failure(case: Case) -> Failure:
    missing = _NAME_THAT_IS_MISSING.search(_headline(case))
    return Failure(_kind_of(case), _error_type(case), missing[1] if missing else "", blames_surroundings(case))


IDENTIFIER = Identifier(_key_of, _files_of, _is_case_of)
