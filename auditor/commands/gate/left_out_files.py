"""Finds the test files that a handed report leaves out, as one shard's does.

Reading cannot tell those from files that the runner's settings exclude, so the check is run on the files in doubt.
"""

from collections.abc import Collection, Iterable, Sequence

from auditor.act.check_command import Unstartable
from auditor.act.check_process import ProcessResult, run_check
from auditor.act.run_verdict import failures
from auditor.act.runner import Progress, Runner, ticker
from auditor.act.test_runners import runner_of
from auditor.act.test_runners.shape import Selection, TestRunner
from auditor.knockout.languages import language_of
from auditor.model.phrases import count, join_limited
from auditor.model.run import Case, Run
from auditor.read.hidden import hidden_folders


def _test_files(paths: Iterable[str], folder: str, test_runner: TestRunner) -> frozenset[str]:
    """From the check's folder."""
    prefix = f"{folder}/" if folder else ""
    found = set()
    for path in paths:
        language = language_of(path)
        is_test = language is not None and language.name == test_runner.language and language.role(path) == "test"
        if is_test and path.startswith(prefix):
            found.add(path.removeprefix(prefix))
    return frozenset(found)


def _files_of(cases: Iterable[Case], test_files: Collection[str], test_runner: TestRunner) -> set[str]:
    return {path for case in cases for path in test_runner.identify.files_of(case, test_files)}


def _ran_to_its_end(result: ProcessResult) -> bool:
    """Only then does a file's absence show that the check leaves it out."""
    return bool(result.cases) and (result.exit_code == 0 or (result.only_tests_failed and bool(failures(result))))


def _what_it_lacks(runner: Runner, name: str, cases: Sequence[Case], progress: Progress | None) -> str | None:
    """A phrase that can follow the report's name. Nothing can be said of a runner that we do not know."""
    project = runner.project
    check = project.config.checks[name]
    test_runner = runner_of(check, project.root / check.cwd)
    if test_runner is None:
        return None
    test_files = _test_files(runner.tree.files, check.cwd, test_runner)
    reported = _files_of(cases, test_files, test_runner)
    in_doubt = sorted(test_files - reported)
    if not in_doubt:
        return None
    # With one file that is known to have tests, the runner writes a report even if it excludes all the others.
    files = [] if test_runner.narrowing_adds_files else [*in_doubt, *sorted(reported)[:1]]
    tick = ticker(progress, f"running {count(len(in_doubt), 'test file')} that the report lacks")
    hidden = list(hidden_folders(project).values())
    try:
        result = run_check(check, project.root, hidden, tick, Selection(files, needs_cases=True))
    except Unstartable as error:
        return f"lacks {join_limited(in_doubt, 5)}, and the check could not start to see whether it should: {error}"
    ran = [case for case in result.cases or () if case.status != "skipped"]
    lacking = sorted(_files_of(ran, test_files, test_runner) - reported)
    if not lacking and _ran_to_its_end(result):
        return None
    if not lacking:
        return f"lacks {join_limited(in_doubt, 5)}, and a run to see whether it should gave no result"
    return f"lacks {count(len(lacking), 'test file')} of this check: {join_limited(lacking, 5)}; hand in every shard"


def held_to_all_files(run: Run, runner: Runner, progress: Progress | None) -> Run:
    """For a run that was taken from a report."""
    lack = _what_it_lacks(runner, run.entry["check"], run.cases, progress) if run.passed else None
    if lack is None:
        return run
    return Run({**run.entry, "outcome": "failed"}, f"failed: the report {run.report} {lack}", report=run.report)
