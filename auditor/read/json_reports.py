"""Reads the JSON reports that jest and mocha write with no plugin.

A test is named as jest-junit names it, so that a check keeps its tests' names when it changes its report.
"""

import json
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from auditor.model.run import JEST_FILE_FAILURE, Case, Status
from auditor.read.files import Unreadable
from auditor.read.report_totals import unlisted_failure, unlisted_tests

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_JEST_STATUSES: dict[str, Status] = {"passed": "passed", "failed": "failed"}  # any other did not run


def json_cases(data: bytes) -> list[Case]:
    try:
        report = json.loads(data)
        if "testResults" in report:
            return _jest_cases(report)
        return _mocha_cases(report)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Unreadable(f"is not the JSON report of jest or mocha ({error!r})") from error


def _case(title: str, file: str, status: Status, failure: str, milliseconds: float | None, retries: int) -> Case:
    failed_tries: list[Status] = ["failed"] if retries else []
    return Case(
        classname=title.strip(),
        name=title.strip(),
        file=posixpath.normpath(file) if file else "",
        status=status,
        failure=_COLOUR.sub("", failure).strip(),
        duration_s=None if milliseconds is None else milliseconds / 1000,
        attempts=[*failed_tries, status],
    )


def _hold_to_totals(cases: list[Case], tests: int, failures: int) -> None:
    if tests > len(cases):
        raise unlisted_tests(tests, len(cases))
    if failures and not any(case.status == "failed" for case in cases):
        raise unlisted_failure()


def _jest_test(test: dict[str, Any], file: str) -> Case:
    status = _JEST_STATUSES.get(test["status"], "skipped")
    expected_to_fail = status == "passed" and bool(test.get("failing"))
    case = _case(
        " ".join([*test["ancestorTitles"], test["title"]]),
        file,
        "skipped" if expected_to_fail else status,
        "\n".join(test.get("failureMessages") or ()),
        test.get("duration"),
        retries=(test.get("invocations") or 1) - 1,
    )
    return case._replace(groups=test["ancestorTitles"], expected_to_fail=expected_to_fail)


def _jest_file(result: dict[str, Any]) -> Iterator[Case]:
    cases = [_jest_test(test, result["name"]) for test in result["assertionResults"]]
    yield from cases
    if result["status"] == "failed" and not any(case.status == "failed" for case in cases):
        message = result.get("message", "").replace(f"● {JEST_FILE_FAILURE}", "")
        failed_file = _case(posixpath.basename(result["name"]), result["name"], "failed", message, None, 0)
        yield failed_file._replace(classname=JEST_FILE_FAILURE)


def _jest_cases(report: dict[str, Any]) -> list[Case]:
    if report.get("wasInterrupted"):
        raise Unreadable("says that the run was interrupted")
    cases = [case for result in report["testResults"] for case in _jest_file(result)]
    _hold_to_totals(cases, report["numTotalTests"], report["numFailedTests"] + report["numFailedTestSuites"])
    return cases


def _mocha_test(test: dict[str, Any], status: Status) -> Case:
    error = test.get("err") or {}
    failure = str(error.get("stack") or error.get("message") or "")
    retries = test.get("currentRetry") or 0
    return _case(test["fullTitle"], test.get("file") or "", status, failure, test.get("duration"), retries)


def _mocha_cases(report: dict[str, Any]) -> list[Case]:
    """A hook that fails is among the failures, and the tests that it kept from running are nowhere."""
    cases = [_mocha_test(test, "passed") for test in report["passes"]]
    cases += [_mocha_test(test, "skipped") for test in report["pending"]]
    cases += [_mocha_test(test, "failed") for test in report["failures"]]
    _hold_to_totals(cases, report["stats"]["tests"], report["stats"]["failures"])
    return cases
