"""Runs in the project's Python, so it keeps to what 3.8 has. It starts `-m MODULE` or a script, as Python would.

unittest's text runner then runs only the wanted tests, and writes a JUnit report that spells them as pytest does.
"""

from __future__ import annotations

import json
import os
import re
import runpy
import sys
import traceback
import unittest
from collections.abc import Callable
from typing import Any
from xml.etree import ElementTree

_RUNNING_TEST = "AUDITOR_RUNNING_TEST"  # our probes read it
_FOLDER = os.getcwd()
_CLASS_FIXTURE = re.compile(r"(\w+) \((.+)\)")  # as in "setUpClass (tests.test_a.TestA)"


def _file_of(module_name: str) -> str:
    file = getattr(sys.modules.get(module_name), "__file__", None)
    return os.path.relpath(os.path.realpath(file), _FOLDER) if file else ""


def _did_not_load(test: Any) -> bool:
    return type(test).__module__ == "unittest.loader"


def _names(test: Any) -> tuple[str, str]:
    """Its class, with the path of its file in front, and its own name."""
    if _did_not_load(test):
        return "", test._testMethodName
    if not isinstance(test, unittest.TestCase):
        fixture = _CLASS_FIXTURE.fullmatch(test.id())
        return (fixture[2], fixture[1]) if fixture else ("", test.id())
    if type(test).__module__ == "doctest":
        return test.id().rpartition(".")[0], test.id()
    module = os.path.splitext(_file_of(type(test).__module__))[0].replace(os.sep, ".")
    return f"{module}.{type(test).__name__}", test._testMethodName


def _is_wanted(test: Any, wanted: dict[str, list[str]]) -> bool:
    classname, name = _names(test)
    if _did_not_load(test):
        modules = ["." + os.path.splitext(file)[0].replace("/", ".") for file in wanted["files"]]
        return not modules or any(f".{name}." in f"{module}." for module in modules)
    is_doctest = type(test).__module__ == "doctest"
    if wanted["files"] and _file_of(type(test).__module__) not in wanted["files"] and not is_doctest:
        return False
    if wanted["cases"]:
        return f"{classname}::{name}" in wanted["cases"]
    return not wanted["tests"] or f"{type(test).__name__}::{name}" in wanted["tests"]


def _narrow(suite: Any, wanted: dict[str, list[str]]) -> None:
    for inner in suite._tests:
        if isinstance(inner, unittest.BaseTestSuite):
            _narrow(inner, wanted)
    suite._tests[:] = [
        test for test in suite._tests if isinstance(test, unittest.BaseTestSuite) or _is_wanted(test, wanted)
    ]


def _say_running(test: Any, phase: str) -> None:
    os.environ[_RUNNING_TEST] = "{}::{} ({})".format(*_names(test), phase)


def _in_phase(base: type, step: str, phase: str) -> None:
    """So that a probe can tell a test's own calls from those of its set-up."""
    original = getattr(base, step)

    def announced(test: Any, *arguments: Any) -> Any:
        _say_running(test, phase)
        return original(test, *arguments)

    setattr(base, step, announced)


def _error_text(test: Any, error: Any) -> str:
    """It starts with the error's type, and has `E` before the lines of the error itself."""
    kind, value, _ = error
    if _did_not_load(test):
        return "collection failure\nE   " + str(value).strip().rpartition("\n")[2]
    said = "".join(traceback.format_exception_only(kind, value)).strip()
    if issubclass(kind, AssertionError) and kind is not AssertionError:
        said = f"AssertionError: {said}"
    return said + "".join(f"\nE   {line}" for line in said.splitlines())


class _Report:
    def __init__(self) -> None:
        self.root = ElementTree.Element("testsuite", name="unittest")
        self._cases: dict[tuple[str, str], ElementTree.Element] = {}

    def add(self, test: Any, tag: str = "", **attributes: str) -> None:
        names = _names(getattr(test, "test_case", test))  # a subtest counts for its test
        if names not in self._cases:
            self._cases[names] = ElementTree.SubElement(self.root, "testcase", classname=names[0], name=names[1])
        if tag:
            ElementTree.SubElement(self._cases[names], tag, attributes)

    def failed(self, test: Any, error: Any) -> None:
        self.add(test, "failure", message=_error_text(test, error))

    def subtest_ended(self, test: Any, subtest: Any, error: Any) -> None:
        if error:
            self.failed(test, error)

    def listen_to(self, result: Any) -> None:
        def also(event: str, note: Callable[..., object]) -> None:
            original = getattr(result, event)

            def noted(*arguments: Any) -> Any:
                note(*arguments)
                return original(*arguments)

            setattr(result, event, noted)

        also("addSuccess", self.add)
        also("addFailure", self.failed)
        also("addError", self.failed)
        also("addSubTest", self.subtest_ended)
        also("addSkip", lambda test, reason: self.add(test, "skipped", message=str(reason)))
        also("addExpectedFailure", lambda test, error: self.add(test, "skipped", type="pytest.xfail"))
        also("addUnexpectedSuccess", lambda test: self.add(test, "failure", message="Failed: it passed unexpectedly"))
        also("stopTest", lambda test: os.environ.update({_RUNNING_TEST: ""}))


def _take_over_the_runner(report_file: str, wanted: dict[str, list[str]] | None) -> None:
    plain_run = unittest.TextTestRunner.run

    def run(runner: Any, suite: Any) -> Any:
        unittest.TextTestRunner.run = plain_run  # type: ignore[method-assign]  # a test may start a runner of its own
        if wanted is not None:
            runner.failfast = False
            _narrow(suite, wanted)
        report = _Report()
        result = runner._makeResult()
        report.listen_to(result)
        runner._makeResult = lambda: result
        plain_run(runner, suite)
        with open(report_file, "wb") as file:
            file.write(ElementTree.tostring(report.root))
        return result

    unittest.TextTestRunner.run = run  # type: ignore[method-assign, assignment]


def _read_wanted() -> dict[str, list[str]] | None:
    selection = os.path.splitext(__file__)[0] + ".json"
    if not os.path.exists(selection):
        return None
    with open(selection, encoding="utf-8") as file:
        return dict(json.load(file))


def main() -> None:
    _take_over_the_runner(os.environ.pop("AUDITOR_UNITTEST_REPORT"), _read_wanted())
    os.environ[_RUNNING_TEST] = ""
    for base in (unittest.TestCase, unittest.IsolatedAsyncioTestCase):
        _in_phase(base, "_callSetUp", "setup")
        _in_phase(base, "_callTestMethod", "call")
        _in_phase(base, "_callTearDown", "teardown")
    if sys.argv[1] == "-m":
        sys.argv = sys.argv[2:]
        sys.path[0] = _FOLDER
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    else:
        sys.argv = sys.argv[1:]
        sys.path[0] = os.path.dirname(os.path.abspath(sys.argv[0]))
        runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
