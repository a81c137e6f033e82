import ast
import json
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from auditor.act.copies import Copies, files_below
from auditor.act.identity import without_local_paths
from auditor.act.log_writer import log_for_task
from auditor.act.output import Output
from auditor.act.runner import Progress, Unstartable, observe, ticker
from auditor.commands.repro.judge import Side, judge_after, judge_before, reproducing_tests
from auditor.errors import UsageError
from auditor.judge.runs import why_no_pass
from auditor.load.lookup import Lookup
from auditor.model.command_results import Reproduced
from auditor.model.config import Check
from auditor.read.clock import now_or
from auditor.read.files import inside, sha256_of
from auditor.read.hidden import hidden_folders
from auditor.read.tree import read_tree
from auditor.system import git

_SYNTAX_CHECKS: dict[str, Callable[[bytes], object]] = {".py": ast.parse, ".json": json.loads}


def _commit(root: Path, ref: str) -> str:
    if commit := git.commit_of(root, ref):
        return commit
    raise UsageError(f'unknown ref "{ref}"' if git.governs(root) else "`repro` needs a git repository")


def _overlay(lookup: Lookup, given: Sequence[str]) -> list[str]:
    root, paths = lookup.project.root, []
    for each in given:
        path = inside(root, lookup.start / each)
        if path is None or ".git" in path.split("/"):
            raise UsageError(f"--with {each} is outside the project")
        if not (os.path.isfile(root / path) or os.path.isdir(root / path)):
            raise UsageError(f"--with {each} is no file or folder")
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


def _run_side(
    check: Check, folder: Path, hidden: list[Path], progress: Progress | None, activity: str
) -> tuple[Side, str]:
    output = Output()
    try:
        seen = observe(check, folder, hidden, output, ticker(progress, activity))
    except Unstartable as error:
        return Side(f"could not start: {error}"), ""
    if seen.exit_code is None:
        return Side(f"timed out after {check.timeout_s:g} s"), output.tail
    why = why_no_pass(seen.exit_code, seen.cases, seen.report_fault, ())
    return Side(None, seen.exit_code, why, seen.cases, check.reports_tests, output.text), output.tail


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
    project, definition = lookup.project, lookup.check(check)
    if not expect.strip():
        raise UsageError("--expect needs some text from the failure")
    old, new = _commit(project.root, before), None if after is None else _commit(project.root, after)
    paths = _overlay(lookup, overlay)
    target = lookup.task(task, spec) if task is not None else None
    top = git.top_level(project.root) or project.root
    below_top, hidden = project.root.relative_to(top), list(hidden_folders(project).values())
    tree = None if new else read_tree(project.root, project.config).hash
    with tempfile.TemporaryDirectory(prefix="auditor-repro-", ignore_cleanup_errors=True) as scratch:
        copies = Copies(top, Path(scratch).resolve())

        def run(side: str, commit: str | None) -> tuple[Side, str]:
            copy = copies.make(side, commit, [(below_top / path).as_posix() for path in paths])
            return _run_side(
                copies.aimed_at(copy, definition), copy / below_top, hidden, progress, f"running {check}, {side}"
            )

        fault = _syntax_fault(project.root, paths)
        earlier, tail = (Side(f"did not run: {fault}"), "") if fault else run("before", old)
        judgment = judge_before(earlier, expect)
        if judgment is None:
            later, tail = run("after", new)
            judgment = judge_after(earlier, later, expect)
    verdict, message = judgment
    if target:
        laid = {path: sha256_of(project.root / path) for path in paths}
        about = {
            "check": check,
            "definition": definition.definition,
            "expect": without_local_paths(expect, project.root),
        }
        log_for_task(
            project,
            *target,
            "repro",
            now_or(now),
            verdict=verdict,
            before=old,
            after=new,
            tree=tree,
            files=laid or None,
            reproduced=sorted({case.bare_name for case in reproducing_tests(earlier, expect)}) or None,
            **about,
        )
    return Reproduced(check, verdict, message, old, new, "" if verdict == "verified" else tail)
