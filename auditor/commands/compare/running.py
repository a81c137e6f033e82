"""Runs the base's checks on one attempt. Each copy is gone before the next is made, and results stay in memory."""

import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from auditor.act.check_command import Unstartable
from auditor.act.check_process import ProcessResult, run_check
from auditor.act.copying.aiming import aimed_at
from auditor.act.copying.copies import Copies
from auditor.act.copying.folders import temporary_folder
from auditor.act.runner import Progress, ticker
from auditor.act.test_runners.shape import Selection
from auditor.commands.compare.attempts import Start
from auditor.commands.compare.scoring import Trial
from auditor.errors import Refused
from auditor.model.config import Check
from auditor.model.run import Case, Status
from auditor.read.files import inside
from auditor.read.hidden import hidden_folders
from auditor.system import git
from auditor.system.bubblewrap import NoSandbox


def _take_files(copy: Path, sha: str, paths: Sequence[str]) -> None:
    if not paths:
        return
    restore = ("restore", f"--source={sha}", "--staged", "--worktree", "--pathspec-from-file=-", "--pathspec-file-nul")
    stdin = b"\0".join(map(os.fsencode, paths))
    git.ask(copy, "--literal-pathspecs", "-c", f"core.hooksPath={os.devnull}", *restore, stdin=stdin)


def _mirrored(scratch: Path, path: Path) -> Path:
    """The copy keeps its whole path below the scratch folder, so `../held-back` has a place beside it."""
    return scratch / "mirror" / os.path.normpath(path).lstrip("/")


def _bring_hidden_tests(start: Start, scratch: Path) -> None:
    """They are copied, since through a link their relative imports would find the user's checkout."""
    for name, folder in hidden_folders(start.project).items():
        target = _mirrored(scratch, start.project.root / os.path.expanduser(name))
        if inside(scratch, target) != target.relative_to(scratch).as_posix():
            raise Unstartable("a link stands in the place of the hidden tests")
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.is_dir():
            shutil.rmtree(target)
        target.unlink(missing_ok=True)
        if folder.is_dir():
            shutil.copytree(folder, target, symlinks=True)
        else:
            shutil.copy2(folder, target)


def _cases(name: str, check: Check, result: ProcessResult, scratch: Path) -> list[Case]:
    if not check.reports_tests:
        status: Status = "failed" if result.why_no_pass() else "passed"
        return [Case("", name, "", status)]

    def steady(text: str) -> str:
        return text.replace(str(scratch / "mirror"), "")

    return [
        case._replace(
            classname=steady(case.classname),
            name=steady(case.name),
            file=steady(case.file),
            groups=[steady(group) for group in case.groups],
        )
        for case in result.cases or ()
    ]


def run_trial(
    start: Start, checks: Mapping[str, Check], who: str, sha: str, paths: Sequence[str], progress: Progress | None
) -> Trial:
    """The copy is the base, with only these `paths` taken from the commit."""
    is_calibration = sha == start.commit.sha
    hidden = list(hidden_folders(start.project).values())
    first_hidden = next((name for name, check in checks.items() if check.hidden), None)
    trial = Trial(files=list(git.files_in(start.top, sha)))
    with temporary_folder("auditor-compare-") as scratch:
        copy = _mirrored(scratch, start.top)
        copies = Copies(start.top)
        copies.make(copy, start.commit.sha)
        _take_files(copy, sha, paths)
        for name, check in checks.items():
            tick = ticker(progress, f"running {name} on {who}")
            try:
                if name == first_hidden:
                    _bring_hidden_tests(start, scratch)
                aimed = aimed_at(check, start.top, copy, copies.is_dependency, scratch / "site")
                result = run_check(aimed, start.root_in(copy), hidden, tick, Selection())
            except Unstartable as error:
                if is_calibration or isinstance(error.__cause__, NoSandbox):
                    raise Refused(f'no attempt is ranked, since check "{name}" could not start: {error}') from error
                trial.faults[name] = "could not start"
                break
            trial.seconds += result.duration_s
            trial.cases[name] = _cases(name, check, result, scratch)
            if result.exit_code is None:
                trial.faults[name] = "timed out"
            elif not trial.cases[name]:
                trial.faults[name] = "reported no test"
    return trial
