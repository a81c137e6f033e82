"""Runs one allow-listed check, and reports what was seen."""

import glob
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from auditor.act.identity import identity, without_local_paths
from auditor.act.log_writer import new_line
from auditor.act.output import Output
from auditor.judge.runs import count_cases, why_no_pass
from auditor.model.config import JUNIT_PLACEHOLDER, Check
from auditor.model.entry import Outcome
from auditor.model.run import Case, Run
from auditor.read.clock import now_or
from auditor.read.files import Unreadable
from auditor.read.hidden import can_read, hidden_folders
from auditor.read.junit import read_cases
from auditor.read.project import Project
from auditor.read.tree import Tree, read_tree
from auditor.system import cache
from auditor.system.bubblewrap import NoSandbox, around_check
from auditor.system.process import find_program, supervise

# Told what is going on, and for how many seconds, many times a second.
Progress = Callable[[str, float], None]

# Python trusts bytecode whose source has the same size and second, so it could run the code from before a quick edit.
_DEFAULT_ENV = {"PYTHONDONTWRITEBYTECODE": "1"}


class Unstartable(Exception):
    pass


class ProcessResult(NamedTuple):
    program: str
    exit_code: int | None  # None after a timeout
    cases: list[Case] | None
    report_fault: str | None


def _reports(check: Check, folder: Path, scratch: Path) -> dict[Path, tuple[int, int, int]]:
    stamps = {}
    # `out/[id]` may be a folder. With no bracket the two spellings are one, and the tree is walked once.
    patterns = dict.fromkeys([check.junit, check.junit.replace("[", "[[]")] if check.junit else [])
    paths = (
        path for each in patterns for path in glob.glob(each, root_dir=folder, recursive=True, include_hidden=True)
    )
    for file in (scratch / "junit.xml", *(folder / path for path in paths)):
        with suppress(OSError):
            status = file.stat()
            stamps[file] = (status.st_ino, status.st_mtime_ns, status.st_ctime_ns)
    return stamps


def observe(check: Check, folder: Path, hidden: list[Path], output: Output, tick: Callable[[], None]) -> ProcessResult:
    """Run a check in a folder, and read the JUnit reports that this very run wrote."""
    with tempfile.TemporaryDirectory(prefix="auditor-", ignore_cleanup_errors=True) as scratch:
        junit = os.path.join(scratch, "junit.xml")
        env = {**_DEFAULT_ENV, **{k: v.replace(JUNIT_PLACEHOLDER, junit) for k, v in check.env.items()}}
        program = find_program(check.run[0], folder, env)
        if program is None:
            why = "missing or not runnable" if "/" in check.run[0] else "not on PATH"
            raise Unstartable(f'"{check.run[0]}" is {why}; install it, or correct the check\'s `run` in the config')
        argv = [program, *(word.replace(JUNIT_PLACEHOLDER, junit) for word in check.run[1:])]
        if check.sandbox:
            try:
                argv = [*around_check(folder, Path(scratch), [] if check.hidden else hidden), *argv]
            except NoSandbox as error:
                raise Unstartable(f"it needs a sandbox, and {error}") from error
        before = _reports(check, folder, Path(scratch))
        try:
            exit_code = supervise(argv, folder, env, check.timeout_s, output.sinks, tick)
        except OSError as error:
            raise Unstartable(f'"{check.run[0]}": {error.strerror}') from error
        if not check.reports_tests:
            return ProcessResult(program, exit_code, None, None)
        fresh = [file for file, stamp in _reports(check, folder, Path(scratch)).items() if before.get(file) != stamp]
        if not fresh:
            return ProcessResult(program, exit_code, None, "it wrote no fresh JUnit report")
        try:
            return ProcessResult(program, exit_code, read_cases(fresh), None)
        except Unreadable as error:
            return ProcessResult(program, exit_code, None, f"its report {error}")


def ticker(progress: Progress | None, activity: str) -> Callable[[], None]:
    started = time.monotonic()
    return lambda: progress(activity, time.monotonic() - started) if progress else None


class Runner:
    """Runs checks in turn on one state of a work tree."""

    def __init__(self, project: Project, now: int | None, progress: Progress | None) -> None:
        self.project = project
        self.tree: Tree = read_tree(project.root, project.config)
        self.identity = identity(project)
        self._now = now
        self._progress = progress

    def _judge(self, check: Check, seen: ProcessResult) -> tuple[Outcome, str]:
        if seen.exit_code is None:
            return "timed_out", f"timed out after {check.timeout_s:g} s"
        # Always against the first state, so that no check passes on content that an earlier one altered.
        changed = self.tree.tracked_changes(read_tree(self.project.root, self.project.config))
        why = why_no_pass(seen.exit_code, seen.cases, seen.report_fault, changed)
        return ("failed", f"failed: {why}") if why else ("passed", "passed")

    def run(self, name: str) -> Run:
        root, check = self.project.root, self.project.config.checks[name]
        output = Output()
        seen = None
        started = time.monotonic()
        hidden = list(hidden_folders(self.project).values())
        try:
            if check.hidden and not all(map(can_read, hidden)):
                raise Unstartable("this machine does not have the hidden folders")
            seen = observe(check, root, hidden, output, ticker(self._progress, f"running {name}"))
            duration_s = time.monotonic() - started
            outcome, reason = self._judge(check, seen)
        except Unstartable as error:
            duration_s, outcome, reason = 0, "unstartable", f"could not start: {error}"
        entry = new_line(
            "run",
            now_or(self._now),
            check=name,
            outcome=outcome,
            definition=check.definition,
            argv=[without_local_paths(word, root) for word in check.run],
            program=seen and without_local_paths(seen.program, root),
            exit_code=seen and seen.exit_code,
            duration_ms=round(duration_s * 1000),
            stdout=seen and output.stdout.hexdigest(),
            stderr=seen and output.stderr.hexdigest(),
            counts=count_cases(seen.cases) if seen and seen.cases is not None else None,
            tree=self.tree.hash,
            **self.identity,
        )
        if check.hidden:  # even a test's name would tell the agent what to aim at
            return Run(entry, "failed; its output is withheld" if outcome == "failed" else reason)
        kept = cache.put("output", f"{entry['id']}.txt", output.kept) if seen else None
        return Run(entry, reason, (seen and seen.cases) or (), output.tail, str(kept) if kept else None)
