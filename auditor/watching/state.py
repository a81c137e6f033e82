"""The current results of a project, kept spec by spec so that a change costs only its own spec."""

import os
import posixpath
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from auditor.judge.facts import Facts
from auditor.judge.rulebook import apply_rules
from auditor.judge.rules.a2_stale import next_deadline
from auditor.judge.seals import latest_seal, summarise
from auditor.load.facts import gather
from auditor.load.ignored_logs import ignored_log_problems
from auditor.model.report import Report
from auditor.model.result import Result
from auditor.model.seal import Seal
from auditor.model.snapshot import Problem, Snapshot, Spec
from auditor.model.status import SpecStatus
from auditor.read.discover import discover, spec_names
from auditor.read.files import Unreadable
from auditor.read.globs import matcher
from auditor.read.project import Project
from auditor.read.snapshot import no_list_found, not_opened_problems, unmatched_problems
from auditor.read.spec import log_paths, read_spec


class FindingChange(NamedTuple):
    kind: Literal["appeared", "changed", "cleared"]
    result: Result


class _Row(NamedTuple):
    spec: SpecStatus
    results: list[Result]
    deadline: int | None
    seals: Sequence[Seal]


def finding_key(result: Result) -> object:
    return (result.rule, result.path, result.task or result.message)


def _findings(results: Iterable[Result]) -> dict[object, Result]:
    return {finding_key(result): result for result in results if result.verdict != "verified"}


def changes_between(before: Iterable[Result], after: Iterable[Result]) -> list[FindingChange]:
    """A finding that only moved to another line, or grew older, has not changed."""
    after = list(after)
    old = _findings(before)
    new = _findings(after)
    verified = {finding_key(result): result for result in after if result.verdict == "verified" and result.task}
    changes = [FindingChange("cleared", verified.get(key, result)) for key, result in old.items() if key not in new]
    for key, result in new.items():
        if key not in old:
            changes.append(FindingChange("appeared", result))
        elif (old[key].verdict, old[key].cause) != (result.verdict, result.cause):
            changes.append(FindingChange("changed", result))
    return changes


class WatchState:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.revision = 0  # goes up whenever a report could differ
        self._rows: dict[str, _Row] = {}
        self._stamps: dict[str, object] = {}
        self._unplaced: list[Result] = []
        self._lists_in: dict[str, list[str]] = {}

    def lists_in(self, folder: str) -> list[str]:
        return self._lists_in.get(folder, [])

    @property
    def has_lists(self) -> bool:
        return bool(self._rows)

    @property
    def deadline(self) -> int | None:
        return min((row.deadline for row in self._rows.values() if row.deadline), default=None)

    def report(self, now: int) -> Report:
        rows = [self._rows[path] for path in sorted(self._rows)]
        results = [*self._unplaced, *(result for row in rows for result in row.results)]
        return Report(
            self.project.root,
            now,
            [row.spec for row in rows],
            results,
            [summarise(seal) for row in rows for seal in row.seals],
            has_config=self.project.config_file is not None,
        )

    def rescan(self, project: Project, now: int) -> list[FindingChange]:
        """Find the specs anew, and read those that are new or whose files differ."""
        reconfigured = project != self.project
        self.project = project
        found = discover(project.root, project.config)
        names = spec_names(found.lists)
        self._lists_in = {}
        self.revision += 1
        changes = []
        for path in sorted(self._rows.keys() - names.keys()):
            changes += changes_between(self._rows.pop(path).results, [])
            self._stamps.pop(path, None)
        for path, name in names.items():
            self._lists_in.setdefault(posixpath.dirname(path), []).append(path)
            if self._stamps.get(path) != self._stamp(path) or self._rows[path].spec.spec.name != name:
                changes += self.reread(path, now, name)
            elif reconfigured:
                changes += self._judge(path, self._rows[path].spec.spec, now)
        problems = not_opened_problems(found.not_opened) + unmatched_problems(project, found.unmatched)
        problems += ignored_log_problems(project, names, found.files)
        if not names:
            problems.append(no_list_found(project))
        before = self._unplaced
        self._unplaced = self._results_of(problems)
        return changes + changes_between(before, self._unplaced)

    def start_over(self, project: Project, now: int) -> None:
        """Read every spec again, whether its files differ or not."""
        self._stamps = {}
        self.rescan(project, now)

    def fail(self, project: Project, message: str) -> None:
        """Keep the last results, under a finding that says that they may be out of date."""
        self.project = project
        fix = "correct that; `watch` keeps trying, and until then its other results may be out of date"
        self._unplaced = self._results_of([Problem(None, None, "the project cannot be read", message, fix)])
        self.revision += 1

    def _results_of(self, problems: Sequence[Problem]) -> list[Result]:
        if not problems:
            return []
        return apply_rules(Facts(Snapshot(self.project.config, 0, [], problems), []))

    def reread(self, path: str, now: int, name: str | None = None) -> list[FindingChange]:
        self._stamps[path] = self._stamp(path)
        return self._judge(path, read_spec(self.project.root, path, name or self._rows[path].spec.spec.name), now)

    def pass_time(self, now: int) -> list[FindingChange]:
        due = [(path, row.spec.spec) for path, row in self._rows.items() if row.deadline and row.deadline <= now]
        return [change for path, spec in due for change in self._judge(path, spec, now)]

    def recheck_seals(self, touched: Collection[str] | None, now: int) -> list[FindingChange]:
        """Judge again the specs whose seals cover a touched file. With None, all that were ever sealed."""

        def is_affected(row: _Row) -> bool:
            if touched is None:
                return latest_seal(row.spec) is not None  # on another commit, a seal that ended may be in force
            return any(any(map(matcher(seal.entry.get("paths", ())), touched)) for seal in row.seals)

        sealed = [(path, row.spec.spec) for path, row in self._rows.items() if is_affected(row)]
        return [change for path, spec in sealed for change in self._judge(path, spec, now)]

    def _stamp(self, path: str) -> object:
        try:
            logs = log_paths(self.project.root, path)
        except Unreadable as error:
            return str(error)
        stamps = []
        for file in (path, *logs):
            with suppress(OSError):
                status = os.stat(self.project.root / file)
                stamps.append((file, status.st_ino, status.st_size, status.st_ctime_ns))
        return stamps

    def _judge(self, path: str, spec: Spec, now: int) -> list[FindingChange]:
        facts = gather(self.project, [spec], now)
        before = self._rows[path].results if path in self._rows else []
        row = _Row(
            facts.specs[0],
            apply_rules(facts),
            next_deadline(facts.specs[0], now, self.project.config.stale_ms),
            facts.seals,
        )
        self._rows[path] = row
        self.revision += 1
        return changes_between(before, row.results)
