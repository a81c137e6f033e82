"""Which tests a seal covers, and whether a run still shows them."""

import json
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from auditor.model.entry import Entry
from auditor.model.limits import LOG_LINE_BYTES
from auditor.model.phrases import count, join_limited
from auditor.model.run import NODE_CLASSNAME, SCRIPT_ENDING, Case, Run

_TEST_FILE = re.compile(
    r"(?:^|/)test_[^/]*\.py$"
    r"|(?:^|/)tests/[^/]*\.rs$"
    r"|_test\.(?:py|go)$"
    r"|Tests?\.(?:java|kt)$"
    r"|\.(?:test|spec)\.[cm]?[jt]sx?$"
)


class SealedTests(NamedTuple):
    names: dict[str, list[str]]  # by check
    uncollected: dict[str, str]  # each file, with the check that failed to load it, if one did
    skipped: list[str]
    expected_to_fail: list[str]


class Owners:
    """Finds a test's file. JUnit has no one way to give it: it may be a path, a dotted module, or a Go package."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_key: dict[str, list[str]] = defaultdict(list)
        self.scripts: list[str] = []
        for path in paths:
            for key in _keys_of_file(path):
                self._by_key[key].append(path)
            if SCRIPT_ENDING.search(path):
                self.scripts.append(path)

    def of(self, case: Case) -> list[str]:
        for key in _keys_of_case(case):
            if key in self._by_key:
                return self._by_key[key]
        return []


def _tails(path: str) -> list[str]:
    """a/b/c, b/c and c."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


def _keys_of_file(path: str) -> Iterator[str]:
    yield f"whole:{path}"
    for tail in _tails(path):
        yield tail
        if path.endswith((".py", ".java", ".kt", ".rs")):
            yield posixpath.splitext(tail)[0].replace("/", ".")
    if path.endswith("_test.go"):
        yield f"go:{posixpath.dirname(path)}"


def _keys_of_case(case: Case) -> Iterator[str]:
    """The likeliest first."""
    place = case.file or case.classname or case.name
    if case.is_node_file:
        place = case.file or case.name
    if place.startswith("/"):
        for tail in _tails(place):
            yield f"whole:{tail}"
        return
    modules = re.split(r"[.$]", place)
    for end in range(len(modules), 0, -1):
        yield ".".join(modules[:end])
    yield place
    yield place.rpartition("::")[2]  # nextest writes crate::file
    for package in _tails(place):
        yield f"go:{package}"
    yield "go:"  # the package at the root


def _is_node_test_with_no_file(case: Case) -> bool:
    """Node 20 does not say which file a test is in."""
    return case.classname == NODE_CLASSNAME and not case.file and case.is_test


def sealed_spellings(case: Case) -> set[str]:
    """How a seal may name it: as the first release did, with its data hashed, or by its hash alone."""
    return {case.full_name, case.masked().full_name, case.digest}


def _names_for_the_log(sealed: Mapping[str, Sequence[Case]]) -> dict[str, list[str]]:
    """Where the names would take over half of a log's line, each test goes by its hash alone."""
    names = {check: [case.masked().full_name for case in cases] for check, cases in sealed.items()}
    size = sum(len(json.dumps(listed)) for listed in names.values())
    if size <= LOG_LINE_BYTES // 2:
        return names
    return {check: [case.digest for case in cases] for check, cases in sealed.items()}


def name_sealed_tests(files: Iterable[str], runs: Mapping[str, Run]) -> SealedTests:
    files = list(files)
    owners = Owners(files)
    found = SealedTests(names={}, uncollected={}, skipped=[], expected_to_fail=[])
    shown: set[str] = set()
    has_unplaced_tests = False
    sealed: dict[str, list[Case]] = {}
    for check, run in runs.items():
        sealed[check] = []
        for case in run.cases:
            paths = owners.of(case)
            if not case.is_test:
                for path in filter(_TEST_FILE.search, paths):
                    found.uncollected[path] = check
                continue
            if paths:
                shown.update(paths)
            elif owners.scripts and _is_node_test_with_no_file(case):
                has_unplaced_tests = True  # it may be in any sealed script, so it is sealed
            else:
                continue
            if case.expected_to_fail:
                found.expected_to_fail.append(case.full_name)
            if case.status == "skipped" and not case.expected_to_fail:
                found.skipped.append(case.full_name)  # skipped here, for its platform say, it could never pass
            else:
                sealed[check].append(case)
    if has_unplaced_tests:
        shown.update(owners.scripts)
    if runs:
        for path in files:
            if _TEST_FILE.search(path) and path not in shown:
                found.uncollected.setdefault(path, "")
    return found._replace(names=_names_for_the_log(sealed))


def _tests_without_a_pass(check: str, sealed_names: Sequence[str], run: Run) -> Iterator[str]:
    """Tests may share a name, so a name needs as many passes as it has sealed tests."""
    passes: Counter[str] = Counter()
    skipped_names = {}
    for case in run.cases:
        if case.status == "passed":
            passes.update(sealed_spellings(case))
        elif case.status == "skipped":
            skipped_names.update(dict.fromkeys(sealed_spellings(case), case.full_name))
    absent = []
    skipped = []
    for name in sealed_names:
        if passes[name]:
            passes[name] -= 1
        elif name in skipped_names:
            skipped.append(skipped_names[name])
        else:
            absent.append(name)
    for names, fate in ((absent, "did not run"), (skipped, "was skipped, or is expected to fail")):
        if names:
            yield f'check "{check}" is no pass: {count(len(names), "sealed test")} {fate}: {join_limited(names, 5)}'


def _files_without_a_pass(seal: Entry, passed_runs: Mapping[str, Run]) -> Iterator[str]:
    """A file that gave no test when it was sealed must show one that passes."""
    uncollected = seal.get("uncollected", {})
    owners = Owners(uncollected)
    shown: set[str] = set()
    has_unplaced_tests = False
    for run in passed_runs.values():
        for case in run.cases:
            if case.status == "passed":
                shown.update(owners.of(case))
            if _is_node_test_with_no_file(case):
                has_unplaced_tests = True
    for path, check in uncollected.items():
        checks_that_could_show_it = {check} if check else set(seal.get("sealed_tests", {}))
        if path in shown or not checks_that_could_show_it <= passed_runs.keys():
            continue
        message = f"the sealed file {path} shows no test that passed"
        if has_unplaced_tests and SCRIPT_ENDING.search(path):
            message += "; this Node does not report a test's file, so use a newer one, or seal again now that it loads"
        yield message


def missing_sealed_tests(seal: Entry, runs: Mapping[str, Run]) -> Iterator[str]:
    """Only runs that passed are looked at: a failed one is already the cause."""
    passed_runs = {check: run for check, run in runs.items() if run.passed}
    for check, names in seal.get("sealed_tests", {}).items():
        if check in passed_runs:
            yield from _tests_without_a_pass(check, names, passed_runs[check])
    yield from _files_without_a_pass(seal, passed_runs)
