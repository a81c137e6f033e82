import ast
import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from auditor.act.copying.copies import files_below
from auditor.act.identity import without_local_paths
from auditor.act.log_writer import open_log
from auditor.act.runner import Progress
from auditor.act.turns import own_turn
from auditor.commands.repro.judge import Side, judge_after, judge_before, reproducing_tests
from auditor.commands.repro.sides import Sides
from auditor.errors import UsageError
from auditor.load.lookup import Lookup
from auditor.model.command_results import Reproduced
from auditor.model.log_format import ReproLine
from auditor.read.clock import now_or
from auditor.read.files import inside, sha256_of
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


def repro(
    check: str,
    *,
    before: str,
    expect: str,
    after: str | None = None,
    overlay: Sequence[str] = (),
    task: str | None = None,
    spec: str | None = None,
    unconfined: bool = False,
    root: str | Path = ".",
    now: int | None = None,
    progress: Progress | None = None,
) -> Reproduced:
    lookup = Lookup(root)
    project = lookup.project.unconfined() if unconfined else lookup.project
    definition = lookup.check(check).definition
    if not expect.strip():
        raise UsageError("--expect needs some text from the failure")
    old_commit = _commit(project.root, before)
    new_commit = None if after is None else _commit(project.root, after)
    paths = _overlay(lookup, overlay)
    target = None if task is None else lookup.task(task, spec)
    tree = None if new_commit else read_tree(project.root, project.config).hash

    with own_turn(project, progress):
        sides = Sides(project, check, paths, progress)
        fault = _syntax_fault(project.root, paths)
        old_side = Side(f"did not run: {fault}") if fault else sides.run("before", old_commit)
        judgment = judge_before(old_side, expect)
        if judgment is None:
            judgment = judge_after(old_side, sides.run("after", new_commit), expect)
        if judgment[0] != "verified" and not old_side.fault and (why := sides.why_confinement_is_at_fault(new_commit)):
            judgment = ("not_applicable", why)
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
