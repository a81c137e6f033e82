"""Reads JUnit XML. A test has passed only if the report says that it ran."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from auditor.model.run import NODE_CLASSNAME, Case, Status
from auditor.read.files import Unreadable
from auditor.read.report_totals import unlisted_failure, unlisted_tests

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_SUITE_DEPTH = 100
_WORST_LAST = ["passed", "skipped", "failed"]

_SUITE_TAGS = ("testsuites", "testsuite")
_FAILURE_TAGS = ("failure", "error")
_RETRY_TAGS = ("flakyFailure", "flakyError", "rerunFailure", "rerunError")

# Values of a test's `status` or `result`. Any other, such as "disabled" or "notrun", does not say that it ran.
_RAN = {"", "run", "completed", "pass", "passed", "success", "successful", "ok", "flaky"}
_FAILED = {"fail", "failed", "failure", "error"}

# The control characters that XML forbids: as they are, and as decimal and hexadecimal references.
_FORBIDDEN_IN_XML = (
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#0*(?:[0-8]|1[124-9]|2[0-9]|3[01]);"
    r"|&#x0*(?i:[0-8bcef]|1[0-9a-f]);"
)


def junit_cases(data: bytes, file_name: str) -> list[Case]:
    root = _parse(data, file_name)
    cases = list(_cases_in(root, suites=[], depth=0))
    _hold_to_totals(root, may_list_fewer=root.get("name") == "pytest tests")
    return cases


def merge_repeats(listed: Iterable[Case]) -> list[Case]:
    """Each test once, with its worst outcome."""
    repeats: dict[tuple[str, ...], list[Case]] = {}
    for case in listed:
        identity = (case.classname, case.name, case.file, *case.groups)
        repeats.setdefault(identity, []).append(case)
    return _skip_idle_go_parents([_merge(cases) for cases in repeats.values()])


def _parse(data: bytes, file_name: str) -> "Element":
    from xml.etree import ElementTree

    try:
        try:
            root = ElementTree.fromstring(data)
        except ElementTree.ParseError:
            # Some runners copy a test's output into the report as it is, with colour codes and stray bytes.
            text = re.sub(_FORBIDDEN_IN_XML, "\ufffd", data.decode(errors="replace"))
            root = ElementTree.fromstring(text)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise Unreadable(f"is not JUnit XML ({error})") from error
    if root.tag not in _SUITE_TAGS:
        raise Unreadable(f"is not JUnit XML ({file_name} starts with neither <testsuites> nor <testsuite>)")
    return root


def _total(suite: "Element", *names: str) -> int:
    numbers = (suite.get(name, "") for name in names)
    return sum(int(number) for number in numbers if re.fullmatch(r"[0-9]{1,12}", number))


def _lists_a_failure(suite: "Element") -> bool:
    if any(element.tag in (*_FAILURE_TAGS, *_RETRY_TAGS) for element in suite.iter()):
        return True
    return any(_stated(element) & _FAILED for element in suite.iter("testcase"))


def _hold_to_totals(suite: "Element", may_list_fewer: bool) -> None:
    """Runners count in their own ways, so this refuses only what none of those ways explains."""
    if _total(suite, "failures", "errors") and not _lists_a_failure(suite):
        raise unlisted_failure()
    # pytest counts subtests that it does not list, and some runners count skipped tests that they do not list.
    may_list_fewer = may_list_fewer or suite.get("name") == "pytest"
    skipped = _total(suite, "skipped", "disabled")
    if not may_list_fewer:
        tags = Counter(element.tag for element in suite.iter())
        retries = sum(tags[tag] for tag in _RETRY_TAGS)
        counted = _total(suite, "tests")
        if counted > tags["testcase"] + retries + skipped:
            raise unlisted_tests(counted, tags["testcase"])
    for child in suite:
        if child.tag in _SUITE_TAGS:
            _hold_to_totals(child, may_list_fewer or skipped > 0)


def _cases_in(parent: "Element", suites: list[str], depth: int) -> Iterator[Case]:
    if depth > _SUITE_DEPTH:
        raise Unreadable(f"nests its suites more than {_SUITE_DEPTH} deep")
    name = parent.get("name", "")
    if parent.tag == "testsuite" and name:
        suites = [*suites, name]
    for child in parent:
        if child.tag == "testcase":
            yield _read_case(child, suites)
        elif child.tag in _SUITE_TAGS:
            yield from _cases_in(child, suites, depth + 1)
        elif child.tag in _FAILURE_TAGS:  # the suite itself failed, in its set-up for example
            yield Case("", name or "the suite", "", "failed", _failure_text(child), groups=suites, attempts=["failed"])


def _read_case(element: "Element", suites: list[str]) -> Case:
    classname = element.get("classname", "").strip()
    name = element.get("name", "").strip()
    failures = [child for child in element if child.tag in _FAILURE_TAGS]
    skips = element.findall("skipped")
    if "name" not in element.attrib and not failures:  # what pytest leaves of a test that calls pytest.exit()
        raise Unreadable("lists a test with no name, so the run was cut short")
    status, expected_to_fail = _outcome(element, failures, skips)
    case = Case(
        classname,
        name,
        element.get("file", ""),
        status,
        failure="\n".join(_failure_text(result) for result in [*failures, *skips]),
        expected_to_fail=expected_to_fail,
        groups=_groups(suites, classname, name),
        duration_s=_seconds(element.get("time", "")),
        attempts=_attempts(element, status),
        failure_type=failures[0].get("type", "") if failures else "",
    )
    if status == "passed" and case.is_node_file:  # the file was loaded, but no test in it ran
        return case._replace(status="skipped", attempts=["skipped"])
    return case


def _outcome(element: "Element", failures: list["Element"], skips: list["Element"]) -> tuple[Status, bool]:
    """The test's status, and whether it is marked as expected to fail."""
    skip_types = {skip.get("type") for skip in skips}
    stated = _stated(element)
    if "todo" in skip_types:  # node runs a todo, and does not hold its failure against the run
        return "skipped", bool(failures)
    if failures or stated & _FAILED:
        return "failed", False
    if skips or not stated <= _RAN:
        return "skipped", "pytest.xfail" in skip_types
    if _properties(element).get("jest.failing") == "true":
        return "skipped", True
    return "passed", False


def _stated(element: "Element") -> set[str]:
    status = _properties(element).get("jest.status", "")
    return {element.get("status", "").lower(), element.get("result", "").lower(), status}


def _properties(element: "Element") -> dict[str | None, str]:
    """jest-junit gives a test's status here, where a project has set it up to."""
    return {item.get("name"): item.get("value", "") for block in element.findall("properties") for item in block}


def _groups(suites: list[str], classname: str, name: str) -> list[str]:
    """Many runners fill `classname` with what the report already says elsewhere."""
    if classname in ("", NODE_CLASSNAME, name, ".".join(suites), *suites):
        return suites
    return [*suites, classname]


def _failure_text(result: "Element") -> str:
    return f"{result.get('message', '')}\n{result.text or ''}".strip()


def _seconds(text: str) -> float | None:
    if "." in text:
        text = text.replace(",", "")  # older Surefire writes 1,234.5
    try:
        seconds = float(text)
    except ValueError:
        return None
    return seconds if 0 <= seconds < math.inf else None


def _attempts(element: "Element", status: Status) -> list[Status]:
    """Surefire and nextest list a test once, with an element for each further try that failed."""
    failed_tries: list[Status] = ["failed" for child in element if child.tag in _RETRY_TAGS]
    return [*failed_tries, status]


def _merge(repeats: list[Case]) -> Case:
    if len(repeats) == 1:
        return repeats[0]
    worst = max(repeats, key=lambda case: _WORST_LAST.index(case.status))
    durations = [case.duration_s for case in repeats if case.duration_s is not None]
    attempts: list[Status] = []
    for case in repeats:
        attempts.extend(case.attempts)
    return worst._replace(duration_s=sum(durations) if durations else None, attempts=attempts)


def _go_parents(case: Case) -> Iterator[tuple[str, str]]:
    """The package and name of each test above a Go subtest: TestA/b and TestA for TestA/b/c."""
    if not case.name.startswith(("Test", "Fuzz")) or " " in case.name:
        return
    parts = case.name.split("/", _SUITE_DEPTH)
    for end in range(1, len(parts)):
        yield case.classname, "/".join(parts[:end])


def _skip_idle_go_parents(cases: list[Case]) -> list[Case]:
    """Go says that a test passed even when all of its subtests were skipped."""
    parents: set[tuple[str, str]] = set()
    for case in cases:
        parents.update(_go_parents(case))
    idle = set(parents)
    for case in cases:
        is_innermost = (case.classname, case.name) not in parents
        if is_innermost and case.status != "skipped":
            idle.difference_update(_go_parents(case))
    corrected = []
    for case in cases:
        if case.status == "passed" and (case.classname, case.name) in idle:
            corrected.append(case._replace(status="skipped", attempts=["skipped"]))
        else:
            corrected.append(case)
    return corrected
