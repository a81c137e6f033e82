"""Decides which tests are the base's, and which of them a trial passed. It does no I/O."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from auditor.judge.sealed_tests import Owners
from auditor.model.comparison import Score
from auditor.model.run import NODE_CLASSNAME, Case


class TestId(NamedTuple):
    check: str
    name: str
    place: tuple[str, ...]  # two tests may share a name
    is_folded: bool = False  # it stands for the test with all of its parameters


def _exact(check: str, case: Case) -> TestId:
    return TestId(check, case.full_name, (case.file, *case.groups))


def _folded(check: str, case: Case) -> TestId:
    return _exact(check, case)._replace(name=case.bare_name, is_folded=True)


@dataclass
class Trial:
    """One run of all the checks, on the base or on an attempt."""

    files: list[str]
    cases: dict[str, list[Case]] = field(default_factory=dict)  # by check
    faults: dict[str, str] = field(default_factory=dict)  # by check: why it gave no result
    seconds: float = 0

    def tests(self) -> Iterator[tuple[str, Case]]:
        for check, cases in self.cases.items():
            yield from ((check, case) for case in cases if case.is_test)

    @property
    def statuses(self) -> set[str]:
        return {case.status for cases in self.cases.values() for case in cases}

    @property
    def fault(self) -> str | None:
        return next((f'check "{check}" {why}' for check, why in self.faults.items()), None)

    @cached_property
    def passed(self) -> set[TestId]:
        passed = set()
        not_passed = set()
        for check, case in self.tests():
            if case.status == "passed":
                passed.update([_exact(check, case), _folded(check, case)])
            else:
                not_passed.update([_exact(check, case), _folded(check, case)])
        return passed - not_passed


class BaseFiles(NamedTuple):
    """The base's own test files. The hidden ones have absolute paths."""

    visible: Collection[str]
    hidden: Collection[str]
    text_of: Callable[[str], str]


def _late_cases(calibration: Trial, trial: Trial, files: BaseFiles) -> Iterator[tuple[str, Case, list[str]]]:
    """The trial's tests in those of the base's files that gave no test on the base, each with its files."""
    owners = Owners(dict.fromkeys([*calibration.files, *trial.files, *files.hidden]))

    def files_of(case: Case) -> list[str]:
        if case.classname == NODE_CLASSNAME and not case.file:  # Node 20 does not say which file a test is in
            return []
        return owners.of(case)

    loaded = {(check, path) for check, case in calibration.tests() for path in files_of(case)}
    known = {_folded(check, case) for check, case in calibration.tests()}
    not_loaded: dict[str, list[str]] = defaultdict(list)
    for check, cases in calibration.cases.items():
        for case in cases:
            if not case.is_test:
                not_loaded[check] += owners.of(case)
    for check, case in trial.tests():
        if _folded(check, case) in known:
            continue
        paths = files_of(case) or not_loaded[check]
        paths = [path for path in paths if path in files.visible or path in files.hidden]
        if paths := [path for path in paths if (check, path) not in loaded]:
            yield check, case, paths


def late_tests(calibration: Trial, trials: Sequence[Trial], files: BaseFiles) -> set[TestId]:
    """The tests that cannot load until the work is done. An attempt's code may add to them, so each is checked."""
    forms: dict[TestId, dict[int, set[TestId]]] = defaultdict(lambda: defaultdict(set))  # then by trial
    loaders: dict[tuple[str, str], set[int]] = defaultdict(set)  # the trials that loaded a file, by check and path
    sources: dict[TestId, tuple[Case, list[str]]] = {}
    for number, trial in enumerate(trials):
        for check, case, paths in _late_cases(calibration, trial, files):
            forms[_folded(check, case)][number].add(_exact(check, case))
            loaders[check, paths[0]].add(number)
            sources[_folded(check, case)] = (case, paths)
    found = set()
    for test, by_trial in forms.items():
        case, paths = sources[test]
        first, *others = by_trial.values()
        is_in_every_trial = by_trial.keys() == loaders[test.check, paths[0]]
        title = case.name.partition("[")[0].rpartition(" > ")[2]
        if others and is_in_every_trial and all(other == first for other in others):
            found.update(first)
        elif (others and is_in_every_trial) or any(title in files.text_of(path) for path in paths):
            found.add(test)
    return found


def calibrated_tests(calibration: Trial) -> set[TestId]:
    return {_exact(check, case) for check, case in calibration.tests()}


def never_run(trials: Sequence[Trial]) -> set[TestId]:
    """The tests that were skipped everywhere, as for another platform."""
    skipped = set()
    ran = set()
    for trial in trials:
        for check, case in trial.tests():
            if case.status == "skipped" and not case.expected_to_fail:
                skipped.update([_exact(check, case), _folded(check, case)])
            else:
                ran.update([_exact(check, case), _folded(check, case)])
    return skipped - ran


def score(passed: set[TestId], tests: set[TestId], hidden: set[TestId]) -> Score:
    return Score(len(passed & tests), len(tests), len(passed & hidden), len(hidden))


def rank(scores: Mapping[str, int]) -> list[list[str]]:
    best_first = sorted(set(scores.values()), reverse=True)
    return [[label for label in scores if scores[label] == passed] for passed in best_first]
