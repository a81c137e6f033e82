"""Runs a project's allow-listed checks on its work tree, and makes each run's log entry."""

import time
from collections.abc import Callable, Collection, Sequence

from auditor.act.check_process import ProcessResult, Unstartable, run_check
from auditor.act.identity import identity, without_local_paths
from auditor.act.log_writer import new_stamp
from auditor.act.test_runners import runner_of
from auditor.act.test_runners.shape import Selection
from auditor.judge.runs import count_cases
from auditor.model.config import Check
from auditor.model.log_format import Outcome, RunLine
from auditor.model.phrases import count, join_limited
from auditor.model.run import Case, Run
from auditor.read.clock import now_or
from auditor.read.hidden import can_read, hidden_folders
from auditor.read.project import Project
from auditor.read.tree import Tree, read_tree
from auditor.system import cache

# Told what is going on, and for how many seconds, many times a second.
Progress = Callable[[str, float], None]
# Given a run's failed tests, says which of them need not pass.
Excuse = Callable[[Sequence[Case]], Collection[Case]]

_TESTS_FAILED = 1  # the exit code with which every runner that we know says this, and nothing worse


def _excused_failures(result: ProcessResult, excuse: Excuse) -> list[Case]:
    """All the failures of a run, if every one of them is excused. Otherwise none."""
    failed = [case for case in result.cases or () if case.status == "failed"]
    if not failed:
        return []
    excused = excuse(failed)
    if all(case in excused for case in failed):
        return failed
    return []


def _as_if_passed(result: ProcessResult) -> ProcessResult:
    cases = [case._replace(status="passed") if case.status == "failed" else case for case in result.cases or ()]
    return result._replace(exit_code=0, cases=cases)


def ticker(progress: Progress | None, activity: str) -> Callable[[], None]:
    started_at = time.monotonic()

    def tick() -> None:
        if progress:
            progress(activity, time.monotonic() - started_at)

    return tick


class Runner:
    """Runs checks in turn on one state of a work tree."""

    def __init__(self, project: Project, now: int | None, progress: Progress | None) -> None:
        self.project = project
        self.tree: Tree = read_tree(project.root, project.config)
        self.identity = identity(project)
        self._now = now
        self._progress = progress

    def run(self, name: str, excuse: Excuse | None = None) -> Run:
        check = self.project.config.checks[name]
        hidden = list(hidden_folders(self.project).values())
        root = self.project.root
        tick = ticker(self._progress, f"running {name}")
        excused: list[Case] = []
        try:
            if check.hidden and not all(map(can_read, hidden)):
                raise Unstartable("this machine does not have the hidden folders")
            result = run_check(check, root, hidden, tick)
            if excuse and runner_of(check, root / check.cwd) and _excused_failures(result, excuse):
                # It may have stopped at the first failure, and left others unseen. A Selection goes on past them.
                result = run_check(check, root, hidden, tick, Selection())
                if result.exit_code == _TESTS_FAILED:
                    excused = _excused_failures(result, excuse)
        except Unstartable as error:
            return Run(self._entry(name, "unstartable"), f"could not start: {error}")
        outcome, reason = self._judge(check, _as_if_passed(result) if excused else result)
        if outcome != "passed":
            excused = []
        if excused:
            names = join_limited((case.name for case in excused), 3)
            reason = f"passed, with {count(len(excused), 'failing test')} excused: {names}"
        entry = self._entry(name, outcome)
        self._add_result(entry, result)
        if check.hidden:  # even a test's name would tell the agent what to aim at
            return Run(entry, "failed; its output is withheld" if outcome == "failed" else reason)
        output_file = cache.put("output", f"{entry['id']}.txt", result.output.kept)
        output = str(output_file) if output_file else None
        return Run(entry, reason, result.cases or (), result.output.tail, output, excused=excused)

    def _judge(self, check: Check, result: ProcessResult) -> tuple[Outcome, str]:
        if result.exit_code is None:
            return "timed_out", f"timed out after {check.timeout_s:g} s"
        # Always against the first state, so that no check passes on content that an earlier one altered.
        changed_files = self.tree.tracked_changes(read_tree(self.project.root, self.project.config))
        if why := result.why_no_pass(changed_files):
            return "failed", f"failed: {why}"
        return "passed", "passed"

    def _entry(self, name: str, outcome: Outcome) -> RunLine:
        check = self.project.config.checks[name]
        return RunLine(
            **new_stamp(now_or(self._now)),
            event="run",
            check=name,
            outcome=outcome,
            definition=check.definition,
            argv=[without_local_paths(word, self.project.root) for word in check.run],
            duration_ms=0,
            tree=self.tree.hash,
            **self.identity,
        )

    def _add_result(self, entry: RunLine, result: ProcessResult) -> None:
        entry["program"] = without_local_paths(result.program, self.project.root)
        entry["duration_ms"] = round(result.duration_s * 1000)
        entry["stdout"] = result.output.stdout.hexdigest()
        entry["stderr"] = result.output.stderr.hexdigest()
        if result.exit_code is not None:
            entry["exit_code"] = result.exit_code
        if result.cases is not None:
            entry["counts"] = count_cases(result.cases)
