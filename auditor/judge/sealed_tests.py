"""Which tests a seal covers, and whether a run still shows them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from auditor.model.entry import Entry
from auditor.model.phrases import count, join_limited
from auditor.model.run import Case, Run

_TEST_FILE = re.compile(
    r"(?:^|/)(?:test_[^/]*\.py|tests/[^/]*\.rs)$|(?:_test\.(?:py|go)|Tests?\.(?:java|kt)|\.(?:test|spec)\.[cm]?[jt]sx?)$"
)


class SealedTests(NamedTuple):
    names: dict[str, list[str]]  # by check
    uncollected: dict[str, str]  # each file, with the check that failed to load it, if one did
    skipped: list[str]
    expected_to_fail: list[str]


class _Owners:
    """Finds a test's file. JUnit has no one way to give it: it may be a path, a dotted module, or a Go package."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_tail: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            parts = path.split("/")
            for start in range(len(parts)):
                tail = "/".join(parts[start:])
                self._by_tail[tail].append(path)
                if path.endswith((".py", ".java", ".kt", ".rs")):
                    self._by_tail[posixpath.splitext(tail)[0].replace("/", ".")].append(path)
            if path.endswith("_test.go"):
                self._by_tail[f"go:{posixpath.dirname(path)}"].append(path)

    def of(self, case: Case) -> list[str]:
        place = case.file or case.classname or case.name
        modules, packages = re.split(r"[.$]", place), place.split("/")
        keys = [
            *(".".join(modules[:end]) for end in range(len(modules), 0, -1)),
            place,
            place.rpartition("::")[2],
            *(f"go:{'/'.join(packages[start:])}" for start in range(len(packages) + 1)),
        ]
        return next((self._by_tail[key] for key in keys if key in self._by_tail), [])


def name_sealed_tests(files: Iterable[str], runs: Mapping[str, Run]) -> SealedTests:
    files = list(files)
    owners = _Owners(files)
    found = SealedTests({}, {}, [], [])
    shown: set[str] = set()
    for check, run in runs.items():
        names = found.names[check] = []
        for case in run.cases:
            paths = owners.of(case)
            if not case.is_test:
                found.uncollected.update(dict.fromkeys(filter(_TEST_FILE.search, paths), check))
            elif paths:
                shown.update(paths)
                # A test that is skipped here, for its platform say, could never show a pass.
                is_excused = case.status == "skipped" and not case.expected_to_fail
                (found.skipped if is_excused else names).append(case.full_name)
                found.expected_to_fail.extend([case.full_name] if case.expected_to_fail else [])
    for path in files if runs else ():
        if _TEST_FILE.search(path) and path not in shown:
            found.uncollected.setdefault(path, "")
    return found


def missing_sealed_tests(seal: Entry, runs: Mapping[str, Run]) -> Iterator[str]:
    """Only runs that passed are looked at: a failed one is already the cause."""
    sealed = seal.get("sealed_tests", {})
    passed = {name: run for name, run in runs.items() if run.passed}
    for check in sealed.keys() & passed.keys():
        status = {case.full_name: case.status for case in passed[check].cases}
        for fate, wanted in (("did not run", None), ("was skipped, or is expected to fail", "skipped")):
            if names := [name for name in sealed[check] if status.get(name) == wanted]:
                yield f'check "{check}" is no pass: {count(len(names), "sealed test")} {fate}: {join_limited(names, 5)}'
    uncollected = seal.get("uncollected", {})
    owners = _Owners(uncollected)
    shown = {
        path for run in passed.values() for case in run.cases if case.status == "passed" for path in owners.of(case)
    }
    for path, check in uncollected.items():
        if path not in shown and passed.keys() >= ({check} if check else sealed.keys()):
            yield f"the sealed file {path} shows no test that passed"
