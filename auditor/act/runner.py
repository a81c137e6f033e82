"""Runs a project's allow-listed checks on its work tree, and makes each run's log entry."""

import time
from collections.abc import Callable

from auditor.act.check_process import ProcessResult, Unstartable, run_check
from auditor.act.identity import identity, without_local_paths
from auditor.act.log_writer import new_stamp
from auditor.judge.runs import count_cases
from auditor.model.config import Check
from auditor.model.log_format import Outcome, RunLine
from auditor.model.run import Run
from auditor.read.clock import now_or
from auditor.read.hidden import can_read, hidden_folders
from auditor.read.project import Project
from auditor.read.tree import Tree, read_tree
from auditor.system import cache

# Told what is going on, and for how many seconds, many times a second.
Progress = Callable[[str, float], None]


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

    def run(self, name: str) -> Run:
        check = self.project.config.checks[name]
        hidden = list(hidden_folders(self.project).values())
        try:
            if check.hidden and not all(map(can_read, hidden)):
                raise Unstartable("this machine does not have the hidden folders")
            result = run_check(check, self.project.root, hidden, ticker(self._progress, f"running {name}"))
        except Unstartable as error:
            return Run(self._entry(name, "unstartable"), f"could not start: {error}")
        outcome, reason = self._judge(check, result)
        entry = self._entry(name, outcome)
        self._add_result(entry, result)
        if check.hidden:  # even a test's name would tell the agent what to aim at
            return Run(entry, "failed; its output is withheld" if outcome == "failed" else reason)
        output_file = cache.put("output", f"{entry['id']}.txt", result.output.kept)
        return Run(entry, reason, result.cases or (), result.output.tail, str(output_file) if output_file else None)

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
