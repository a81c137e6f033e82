"""Reads what `go test -json` printed, and spells the cases as gotestsum's JUnit report does."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from auditor.model.run import GO_PACKAGE_FAILURE, Case, Status
from auditor.read.files import Unreadable
from auditor.read.junit import merge_repeats

_STATUSES: dict[str, Status] = {"pass": "passed", "fail": "failed", "skip": "skipped"}
_NOT_BUILT = re.compile(r"FAIL\s+(\S+) \[(?:build|setup) failed\]")  # before Go 1.24, this is no event
_FRAMING = re.compile(r"\s*(?:=== [A-Z]+ |--- [A-Z]+: |# |go: downloading |(?:PASS|FAIL)\b)")


def _events(stdout: str) -> Iterator[dict[str, Any]]:
    for line in stdout.split("\n"):
        if not_built := _NOT_BUILT.match(line):
            yield {"Action": "fail", "Package": not_built[1]}
        elif line.startswith("{"):
            try:
                yield json.loads(line)
            except ValueError as error:
                raise Unreadable(f"is not that of `go test -json` ({error})") from error


def _message(output: list[str]) -> str:
    """Without the lines that only say which test runs, so that the first line gives the cause."""
    return "\n".join(line for line in "".join(output).splitlines() if not _FRAMING.match(line)).strip()


def _case(package: str, name: str, status: Status, message: str, seconds: float | None = None) -> Case:
    failure = "" if status == "passed" else message
    return Case(package, name, "", status, failure, groups=[package], duration_s=seconds, attempts=[status])


def read_go_events(stdout: str, stderr: str) -> list[Case]:
    """A package that fails with no failing test, as when it does not compile, is one failed case."""
    events = list(_events(stdout))
    if not events and "matched no packages" not in stderr:
        raise Unreadable("names no package")
    cases = []
    with_failures = set()
    outputs: dict[tuple[str, str], list[str]] = defaultdict(list)
    for event in events:
        package = event.get("Package") or event.get("ImportPath", "")
        name = event.get("Test", "")
        action = event.get("Action", "")
        if action == "run":
            outputs[package, name] = []
        elif "Output" in event:
            outputs[package, name].append(event["Output"])
        elif name and action in _STATUSES:
            cases.append(
                _case(package, name, _STATUSES[action], _message(outputs[package, name]), event.get("Elapsed"))
            )
            if action == "fail":
                with_failures.add(package)
        elif action == "fail" and package not in with_failures:
            message = _message(outputs[event.get("FailedBuild", package), ""]) or _message([stderr])
            cases.append(_case(package, GO_PACKAGE_FAILURE, "failed", message))
    return merge_repeats(cases)
