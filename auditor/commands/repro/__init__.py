import ast
import json
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from auditor.act.check_process import Unstartable, run_check
from auditor.act.copies import Copies, files_below
from auditor.act.identity import without_local_paths
from auditor.act.log_writer import open_log
from auditor.act.runner import Progress, ticker
from auditor.commands.repro.judge import Side, judge_after, judge_before, reproducing_tests
from auditor.errors import UsageError
from auditor.load.lookup import Lookup
from auditor.model.command_results import Reproduced
from auditor.model.log_format import ReproLine
from auditor.read.clock import now_or
from auditor.read.files import inside, sha256_of
from auditor.read.hidden import hidden_folders
from auditor.read.project import Project
from auditor.read.tree import read_tree
from auditor.system import git

_SYNTAX_CHECKS: dict[str, Callable[[bytes], object]] = {".py": ast.parse, ".json": json.loads}


def _commit(root: Path, ref: str) -> str:
    if commit := git.commit_of(root, ref):
        return commit
    raise UsageError(f'unknown ref "{ref}"' if git.governs(root) else "`repro` needs a git repository")


def _overlay(lookup: Lookup, given: Sequence[str]) -> list[str]:
    root = lookup.project.root
    paths = []
    for name in given:
        path = inside(root, lookup.start / name)
        if path is None or ".git" in path.split("/"):
            raise UsageError(f"--with {name} is outside the project")
        if not (os.path.isfile(root / path) or os.path.isdir(root / path)):
            raise UsageError(f"--with {name} is no file or folder")
        paths += files_below(root, path)
    return paths


def _syntax_fault(root: Path, paths: Sequence[str]) -> str | None:
    for path in paths:
        if parse := _SYNTAX_CHECKS.get(os.path.splitext(path)[1]):
            try:
                parse((root / path).read_bytes())
            except (SyntaxError, ValueError, RecursionError) as error:
                return f"--with {path} has a syntax error: {error}"
    return None


class _Sides:
    """Runs the check on each side of a fix, in a copy of its own."""

    def __init__(
        self, project: Project, check_name: str, overlay: Sequence[str], scratch: Path, progress: Progress | None
    ) -> None:
        top = git.top_level(project.root) or project.root
        self._below_top = project.root.relative_to(top)
        self._overlay = [(self._below_top / path).as_posix() for path in overlay]
        self._copies = Copies(top, scratch)
        self._hidden = list(hidden_folders(project).values())
        self._check_name = check_name
        self._check = project.config.checks[check_name]
        self._progress = progress
        self.tail = ""  # of the latest run's output

    def run(self, side: str, commit: str | None) -> Side:
        copy = self._copies.make(side, commit, self._overlay)
        check = self._copies.aimed_at(copy, self._check)
        tick = ticker(self._progress, f"running {self._check_name}, {side}")
        self.tail = ""
        try:
            result = run_check(check, copy / self._below_top, self._hidden, tick)
        except Unstartable as error:
            return Side(f"could not start: {error}")
        self.tail = result.output.tail
        if result.exit_code is None:
            return Side(f"timed out after {check.timeout_s:g} s")
        return Side(None, result.exit_code, result.why_no_pass(), result.cases, check.reports_tests, result.output.text)


def repro(
    check: str,
    *,
    before: str,
    expect: str,
    after: str | None = None,
    overlay: Sequence[str] = (),
    task: str | None = None,
    spec: str | None = None,
    root: str | Path = ".",
    now: int | None = None,
    progress: Progress | None = None,
) -> Reproduced:
    lookup = Lookup(root)
    project = lookup.project
    definition = lookup.check(check).definition
    if not expect.strip():
        raise UsageError("--expect needs some text from the failure")
    old_commit = _commit(project.root, before)
    new_commit = None if after is None else _commit(project.root, after)
    paths = _overlay(lookup, overlay)
    target = None if task is None else lookup.task(task, spec)
    tree = None if new_commit else read_tree(project.root, project.config).hash

    with tempfile.TemporaryDirectory(prefix="auditor-repro-", ignore_cleanup_errors=True) as scratch:
        sides = _Sides(project, check, paths, Path(scratch).resolve(), progress)
        fault = _syntax_fault(project.root, paths)
        old_side = Side(f"did not run: {fault}") if fault else sides.run("before", old_commit)
        judgment = judge_before(old_side, expect)
        if judgment is None:
            judgment = judge_after(old_side, sides.run("after", new_commit), expect)
    verdict, message = judgment

    if target:
        owner, status = target
        with open_log(project, owner) as log:
            line = ReproLine(
                **log.stamp(status, now_or(now)),
                event="repro",
                verdict=verdict,
                check=check,
                definition=definition,
                expect=without_local_paths(expect, project.root),
                before=old_commit,
            )
            if new_commit:
                line["after"] = new_commit
            if tree:
                line["tree"] = tree
            if paths:
                line["files"] = {path: sha256_of(project.root / path) for path in paths}
            if cases := reproducing_tests(old_side, expect):
                line["reproduced"] = sorted({case.bare_name for case in cases})
            log.append([line])
    tail = "" if verdict == "verified" else sides.tail
    return Reproduced(check, verdict, message, old_commit, new_commit, tail)
