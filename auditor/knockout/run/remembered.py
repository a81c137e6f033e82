"""What earlier proofs in this work tree showed, as far as it still holds. It only saves runs without the code.

A finding holds while its knock-out, its test files and the functions that its tests got to are unchanged. Any other
change that those tests could load or read ends it too.
"""

import hashlib
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple, TypedDict

from auditor.knockout.change.files import Files, Listing, differing
from auditor.knockout.languages.file_kinds import TEST_KINDS, kind_of
from auditor.knockout.languages.shape import Knockout
from auditor.knockout.measured import CodeGoal, Goal
from auditor.knockout.run.loaders import Loaders
from auditor.knockout.run.record import CaseId, CaseResult
from auditor.knockout.run.suite import Suite
from auditor.system import cache

_NAMESPACE = "proofs"
_MOST_PROOFS = 6
_WORD = re.compile(rb"\w+")
_REST = ""  # in place of a function's name: all of its file but the bodies of the functions with a probe
_MISSED = ""  # in place of a goal: these tests passed without the code


class Reuse(NamedTuple):
    """What a proof needs in order to use earlier ones."""

    base: str | None
    is_list_or_log: Callable[[str], bool]  # no test reads those


class _Finding(TypedDict):
    goal: str
    knockout: str
    cases: list[str]
    files: list[str]
    reached: list[str]


class _Proof(TypedDict):
    files: Listing
    parts: dict[str, dict[str, str]]  # for each file with probes, the digests of its functions and of the rest
    findings: list[_Finding]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _name_of_case(case: CaseId) -> str:
    return _digest(ascii(case).encode())


def _name_of_goal(goal: Goal) -> str:
    if isinstance(goal, CodeGoal):
        return f"code {goal.piece.key} {goal.reverts_to_base}"
    return f"test {goal.test.key}"


def _name_of_knockout(knockout: Knockout) -> str:
    """It stays the same when the code only moves in its file."""
    start = knockout.definition.start
    edits = [(edit.start - start, edit.end - start, edit.text) for edit in knockout.edits]
    old = knockout.replacement
    old_text = old and old.source[old.definition.start : old.definition.end]
    return cache.key(knockout.key, knockout.kind, edits, old_text)


class Remembered:
    def __init__(
        self, files: Files, conditions: str, suite: Suite, loaders: Loaders, probed: Collection[str], reuse: Reuse
    ) -> None:
        """Only proofs under the same `conditions` count. `probed` are the functions that tell when they are called."""
        self._files = files
        self._suite = suite
        self._loaders = loaders
        self._probed: dict[str, set[str]] = defaultdict(set)
        for key in probed:
            path, _, name = key.partition("::")
            self._probed[path].add(name)
        self._listing = {path: about for path, about in files.now.items() if not reuse.is_list_or_log(path)}
        self._name = cache.key(files.root, reuse.base, conditions)
        self._earlier: list[_Proof] = cache.load(_NAMESPACE, self._name) or []
        self._new: list[_Finding] = []

    def _parts(self, path: str, names: Collection[str]) -> dict[str, str]:
        source = self._files.text(path)
        parts = {}
        rest = hashlib.sha256()
        end = 0
        for function in self._suite.outline_of(path).definitions:
            if function.kind == "function" and function.name in names:
                parts[function.name] = _digest(source[function.start : function.end])
                if function.start >= end:  # its decorators and defaults run though no test calls it
                    rest.update(source[end : function.start] + f"{function.name} {function.header_digest}".encode())
                    end = function.end
        rest.update(source[end:])
        return {**parts, _REST: rest.hexdigest()}

    def _changes_since(self, proof: _Proof) -> tuple[set[str], set[str]]:
        """The keys of the changed functions, and the files that have changed in any other way."""
        functions: set[str] = set()
        files = set()
        for path in differing(proof["files"], self._listing):
            before = proof["parts"].get(path)
            now = self._parts(path, before) if before and path in self._listing else None
            if before and now and before[_REST] == now[_REST]:
                functions.update(f"{path}::{name}" for name in before if before[name] != now.get(name))
            else:
                files.add(path)
        return functions, files

    def _holds_only_its_own_tests(self, path: str) -> bool:
        """Whether it is a file of tests that no other test code names."""
        if self._suite.runner.runs_folders_whole or kind_of(path) != "test" or not self._suite.outline_of(path).tests:
            return False
        name = posixpath.splitext(posixpath.basename(path))[0].encode(errors="replace")
        words = _WORD.findall(name)
        if not words:
            return False
        others = self._test_code_by_word.get(words[0], set()) - {path}
        return not any(name in self._files.text(other) for other in others)

    @cached_property
    def _test_code_by_word(self) -> Mapping[bytes, set[str]]:
        by_word = defaultdict(set)
        for path in self._listing:
            if kind_of(path) in TEST_KINDS:
                for word in set(_WORD.findall(self._files.text(path))):
                    by_word[word].add(path)
        return by_word

    def _users_of(self, path: str, test_files: Collection[str]) -> Collection[str]:
        """Those of the test files on which a change of this file could bear."""
        if path in self._listing and kind_of(path) == "source":
            return [test_file for test_file in test_files if self._loaders.may_load(test_file, path)]
        return [path] if self._holds_only_its_own_tests(path) else test_files

    def _still_holding(self, proof: _Proof) -> Iterator[_Finding]:
        functions, files = self._changes_since(proof)
        test_files = {path for finding in proof["findings"] for path in finding["files"]}
        touched = {test_file for path in files for test_file in self._users_of(path, test_files)}
        for finding in proof["findings"]:
            if functions.isdisjoint(finding["reached"]) and touched.isdisjoint(finding["files"]):
                yield finding

    @cached_property
    def _cases(self) -> Mapping[tuple[str, str], set[str]]:
        """By goal and knock-out."""
        cases = defaultdict(set)
        for proof in self._earlier:
            for finding in self._still_holding(proof):
                cases[finding["goal"], finding["knockout"]].update(finding["cases"])
        return cases

    def _among(self, goal: str, knockout: Knockout, results: Iterable[CaseResult]) -> list[CaseResult]:
        cases = self._cases.get((goal, _name_of_knockout(knockout)))
        return [result for result in results if _name_of_case(result.id) in cases] if cases else []

    def catching(self, goal: Goal, knockout: Knockout, results: Iterable[CaseResult]) -> list[CaseResult]:
        return self._among(_name_of_goal(goal), knockout, results)

    def passing_without(self, knockout: Knockout, results: Iterable[CaseResult]) -> list[CaseResult]:
        return self._among(_MISSED, knockout, results)

    def functions_in(self, path: str) -> set[str]:
        return {f"{path}::{name}" for name in self._probed.get(path, ())}

    def note(
        self, goal: Goal | None, knockout: Knockout, results: Collection[CaseResult], reached: Collection[str]
    ) -> None:
        """These tests caught the knock-out for that goal. With no goal, they passed without the code."""
        if results and all(result.files for result in results):
            finding = _Finding(
                goal=_name_of_goal(goal) if goal else _MISSED,
                knockout=_name_of_knockout(knockout),
                cases=[_name_of_case(result.id) for result in results],
                files=sorted({path for result in results for path in result.files}),
                reached=sorted({*reached, knockout.key}),
            )
            self._new.append(finding)

    def save(self) -> None:
        if self._new:
            parts = {path: self._parts(path, names) for path, names in self._probed.items()}
            proof = _Proof(files=self._listing, parts=parts, findings=self._new)
            cache.save(_NAMESPACE, self._name, [proof, *self._earlier][:_MOST_PROOFS])
