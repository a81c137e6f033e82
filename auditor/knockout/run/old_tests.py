"""Runs the base's tests, with the base's settings, on the branch's code. Then it asks what the branch makes of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from auditor.act.test_runners.shape import Selection
from auditor.knockout.change.files import Files, Listing
from auditor.knockout.change.harness import settings_in
from auditor.knockout.languages import language_of
from auditor.knockout.languages.file_kinds import TEST_KINDS, kind_of
from auditor.knockout.measured import OldResult, OnTheBranch
from auditor.knockout.model import Change, ChangedTest
from auditor.knockout.plan.old_tests import files_that_may_hide_a_failure
from auditor.knockout.run.bench import Overrides
from auditor.knockout.run.checks import UsableCheck
from auditor.knockout.run.confirm import is_on_behaviour
from auditor.knockout.run.copies import ProofCopies
from auditor.knockout.run.record import CaseResult, RunResult, files_holding
from auditor.model.reason import Reason
from auditor.read.files import Unreadable


class NoOldResults(Exception):
    def __init__(self, fault: Reason) -> None:
        self.fault = fault


def _put_back(change: Change, files: Files, base: Listing) -> Overrides:
    overrides: dict[str, bytes | None] = {}
    for path in change.files:
        language = language_of(path)
        with suppress(Unreadable):  # then it stays as the branch has it
            if kind_of(path) in TEST_KINDS or settings_in(path):
                overrides[path] = files.content(base, path) if path in base else None
            elif language and language.with_tests_of and path in base and path in files.now:
                overrides[path] = language.with_tests_of(files.content(files.now, path), files.content(base, path))
    return overrides


def _fails_by_itself(result: CaseResult) -> bool:
    failure = result.failure
    if failure is None or not is_on_behaviour(result) or "passed" in result.case.attempts:
        return False
    return failure.kind == "assertion" or not failure.blames_surroundings


def _now(old: CaseResult, results: Sequence[CaseResult], branch: RunResult, may_lose_cases: bool) -> OnTheBranch:
    """`results` are the branch's for the same test. A test with a table has one for each row."""
    same_case = [result for result in results if result.case.name == old.case.name]
    if any(result.failure for result in results):
        return "masked" if branch.exits_zero else "fails"
    if not results or (may_lose_cases and not same_case):
        return "absent"
    return "passes" if any(result.passed for result in same_case or results) else "skipped"


class OldTests:
    def __init__(self, change: Change, files: Files, base: Listing, usable: UsableCheck) -> None:
        self._change = change
        self._files = files
        self._base = base
        self._usable = usable
        self._old_suite = usable.suite.as_at(base)
        self._suspects = [path for path in files_that_may_hide_a_failure(change) if path in self._old_suite.test_files]
        self._has_other_harness = any(self._bears_on_it(line.path) for line in change.harness_edits)

    def _bears_on_it(self, path: str) -> bool:
        suite = self._usable.suite
        if settings := settings_in(path):
            return suite.runner.settings in settings
        return language_of(path) in (None, suite.language)

    @property
    def is_worth_a_run(self) -> bool:
        return bool(self._suspects or (self._has_other_harness and self._old_suite.test_files))

    def _run_old(self, copies: ProofCopies, paths: Sequence[str]) -> RunResult:
        overrides = _put_back(self._change, self._files, self._base)
        seen = copies.run_with_files(self._usable.check, self._old_suite, Selection(paths), overrides)
        if seen.fault:
            raise NoOldResults(seen.fault)
        return seen

    def _as_the_branch_runs_them(self, copies: ProofCopies) -> RunResult:
        """The whole check, since to name a file can bring back one that its settings leave out."""
        _, check, suite, real_run = self._usable
        if real_run and real_run.cases:
            results = list(map(suite.result_of, real_run.cases))
            return RunResult(results, exits_zero=real_run.entry.get("exit_code") == 0)
        seen = copies.run(check, suite, Selection())
        if seen.fault and not seen.exits_zero:
            raise NoOldResults(seen.fault)
        return seen

    def _failing(self, copies: ProofCopies, first: RunResult) -> list[CaseResult]:
        failed = [result for result in first.results if result.case.is_test and _fails_by_itself(result)]
        failed = [result for result in failed if not copies.is_known_failure(result.case, self._usable.check)]
        if not failed:
            return []
        again = {one.id for one in self._run_old(copies, files_holding(failed)).results if _fails_by_itself(one)}
        return [result for result in failed if result.id in again]

    def _compared(
        self, old: CaseResult, first: RunResult, branch: RunResult, by_key: Mapping[str, list[CaseResult]]
    ) -> OldResult:
        path, test = old.tests[0]
        edited = self._change.old_tests_by_key.get(old.tests[0].key)
        was = edited.was if edited else ChangedTest(path, test, source=self._files.content(self._base, path))
        key = edited.now.key if edited and edited.now else was.key
        results = by_key.get(key, [])
        may_lose_cases = self._has_other_harness and path not in self._change.files
        reached = {hit.probe for hit in first.hits if hit.test == old.run_time_key and hit.test}
        return OldResult(was, old.failure, reached, _now(old, results, branch, may_lose_cases))

    def results(self, copies: ProofCopies) -> Iterator[OldResult]:
        """Raises NoOldResults and NoConfinement."""
        first = self._run_old(copies, [] if self._has_other_harness else self._suspects)
        failing = self._failing(copies, first)
        passing = [result for result in first.results if result.passed] if self._has_other_harness else []
        if not failing and not passing:
            return
        branch = self._as_the_branch_runs_them(copies)
        by_key = defaultdict(list)
        for result in branch.results:
            for key in result.keys:
                by_key[key].append(result)
        for old in (result for result in (*failing, *passing) if result.tests):
            if old.failure or not any(result.passed for result in by_key[old.tests[0].key]):
                found = self._compared(old, first, branch, by_key)
                if found.failure or found.now in ("skipped", "absent"):
                    yield found
