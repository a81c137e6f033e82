"""Reads JUnit XML. The totals in a report's header are often wrong, and are not used."""

import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from auditor.model.limits import REPORT_BYTES
from auditor.model.run import Case, Status
from auditor.read.files import Unreadable, read_bytes

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_SUITE_DEPTH = 100
_WORST_LAST = ["passed", "skipped", "failed"]
_SUITES = ("testsuites", "testsuite")


def read_cases(reports: Iterable[Path]) -> list[Case]:
    """Each test once, with its worst outcome."""
    repeats: dict[tuple[str, ...], list[Case]] = {}
    for report in reports:
        for suites, element in _test_elements(_parse(report), []):
            case = _read_case(element, suites)
            identity = (case.classname, case.name, case.file, *case.groups)
            repeats.setdefault(identity, []).append(case)
    return [_merge(cases) for cases in repeats.values()]


def _parse(report: Path) -> "Element":
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(read_bytes(report, REPORT_BYTES))
    except (SyntaxError, LookupError, ValueError) as error:
        raise Unreadable(f"is not JUnit XML ({error})") from error
    if root.tag not in _SUITES:
        raise Unreadable("is not JUnit XML (it starts with neither <testsuites> nor <testsuite>)")
    return root


def _test_elements(parent: "Element", suites: list[str], depth: int = 0) -> Iterator[tuple[list[str], "Element"]]:
    """Each <testcase>, with the names of the suites around it."""
    if depth > _SUITE_DEPTH:
        raise Unreadable(f"nests its suites more than {_SUITE_DEPTH} deep")
    if parent.tag == "testsuite" and parent.get("name"):
        suites = [*suites, parent.attrib["name"]]
    for child in parent:
        if child.tag == "testcase":
            yield suites, child
        elif child.tag in _SUITES:
            yield from _test_elements(child, suites, depth + 1)


def _read_case(element: "Element", suites: list[str]) -> Case:
    classname = element.get("classname", "").strip()
    name = element.get("name", "").strip()
    failures = [child for child in element if child.tag in ("failure", "error")]
    skips = element.findall("skipped")
    status: Status = "passed"
    if failures:
        status = "failed"
    elif skips:
        status = "skipped"
    groups = list(suites)
    if classname not in ("", name, *suites):
        groups.append(classname)
    return Case(
        classname,
        name,
        element.get("file", ""),
        status,
        failure="\n".join(_words(result) for result in [*failures, *skips]),
        expected_to_fail=any(skip.get("type") == "pytest.xfail" for skip in skips),
        groups=groups,
        duration_s=_seconds(element.get("time", "")),
        attempts=_attempts(element, status),
        failure_type=failures[0].get("type", "") if failures else "",
    )


def _words(result: "Element") -> str:
    return f"{result.get('message', '')}\n{result.text or ''}".strip()


def _seconds(text: str) -> float | None:
    if re.fullmatch(r"\d{1,3}(,\d{3})+\.\d+", text):  # older Surefire writes 1,234.5
        text = text.replace(",", "")
    try:
        seconds = float(text)
    except ValueError:
        return None
    return seconds if 0 <= seconds < math.inf else None


def _attempts(element: "Element", status: Status) -> list[Status]:
    """Surefire and nextest list a test once, with an element for each further try that failed."""
    attempts: list[Status] = []
    for child in element:
        if child.tag in ("flakyFailure", "flakyError", "rerunFailure", "rerunError"):
            attempts.append("failed")
    return [*attempts, status]


def _merge(repeats: list[Case]) -> Case:
    if len(repeats) == 1:
        return repeats[0]
    worst = max(repeats, key=lambda case: _WORST_LAST.index(case.status))
    durations = [case.duration_s for case in repeats if case.duration_s is not None]
    attempts = [attempt for case in repeats for attempt in case.attempts]
    return worst._replace(duration_s=sum(durations) if durations else None, attempts=attempts)
