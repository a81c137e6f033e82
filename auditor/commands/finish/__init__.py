from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from auditor.act.log_writer import OpenLog, open_log
from auditor.act.reuse import recent_pass, remember, sole_runner
from auditor.act.runner import Progress, Runner
from auditor.commands.finish.closing import FinishContext, answer, close_tasks, skip_tasks
from auditor.errors import Refused, UsageError
from auditor.judge.closure import is_closed_and_proved, obstacles, wants_closing
from auditor.judge.proof import required_checks
from auditor.judge.seals import breaches
from auditor.load.facts import seals_in_force
from auditor.load.lookup import Lookup
from auditor.load.nested import refuse_nested_projects
from auditor.model.command_results import CheckRun, Finished, FinishedTask
from auditor.model.run import Run
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.clock import now_or
from auditor.read.hidden import is_isolated
from auditor.read.project import Project


class _Batch(NamedTuple):
    spec: SpecStatus
    tasks: list[TaskStatus]


def _named(lookup: Lookup, refs: Sequence[str], spec_name: str | None) -> list[_Batch]:
    batches: dict[str, _Batch] = {}
    seen = set()
    for ref in refs:
        spec, status = lookup.task(ref, spec_name)
        if (spec.path, status.id) not in seen:
            seen.add((spec.path, status.id))
            batches.setdefault(spec.path, _Batch(spec, [])).tasks.append(status)
    return list(batches.values())


def _unclosed(lookup: Lookup, spec_name: str | None, isolated: bool | None) -> list[_Batch]:
    config = lookup.project.config
    batches = []
    for spec in lookup.specs(spec_name):
        tasks = [status for status in spec.statuses if wants_closing(spec, status, config, isolated)]
        if tasks:
            batches.append(_Batch(spec, tasks))
    return batches


def _checks_to_run(project: Project, batches: Sequence[_Batch], isolated: bool | None) -> dict[str, list[_Batch]]:
    """Each check, and who needs it. No time goes on a task that has an obstacle."""
    config = project.config
    needs: dict[str, dict[str, _Batch]] = {}
    for spec, tasks in batches:
        ids = {status.id for status in tasks}
        for status in tasks:
            if is_closed_and_proved(spec, status, config, isolated) or obstacles(spec, status, config, ids):
                continue
            for name in required_checks(status.task, config):
                by_spec = needs.setdefault(name, {})
                by_spec.setdefault(spec.path, _Batch(spec, [])).tasks.append(status)
    return {name: list(by_spec.values()) for name, by_spec in needs.items()}


def _run_and_log(runner: Runner, name: str, needed_by: Sequence[_Batch]) -> Run:
    run = runner.run(name)
    for spec, tasks in needed_by:
        entry = run.entry.copy()
        if not run.passed:  # a pass is cited by its closures, and nothing else would say whom a failure was for
            entry["tasks"] = [status.id for status in tasks]
        # If this log cannot be written, closing its tasks fails next, and says why.
        with suppress(Refused), open_log(runner.project, spec) as log:
            log.append([entry])
    remember(runner, run, needed_by[0].spec.path)
    return run


def _with_each_log(
    project: Project, batches: Sequence[_Batch], act: Callable[[OpenLog, list[TaskStatus]], list[FinishedTask]]
) -> list[FinishedTask]:
    answers = []
    for spec, tasks in batches:
        try:
            with open_log(project, spec) as log:
                answers += act(log, tasks)
        except Refused as error:
            answers += [answer(spec, status, "refused", reasons=[str(error)]) for status in tasks]
    return answers


def _run_checks(runner: Runner, batches: Sequence[_Batch], isolated: bool | None, now: int | None) -> FinishContext:
    project = runner.project
    seals = {seal.path: seal for seal in seals_in_force(project, [batch.spec for batch in batches])}
    broken = {path for path, seal in seals.items() if breaches(seal)}
    closable = [batch for batch in batches if batch.spec.path not in broken]
    runs = {}
    for name, needed_by in _checks_to_run(project, closable, isolated).items():
        runs[name] = recent_pass(runner, name, now) or _run_and_log(runner, name, needed_by)
    return FinishContext(runner, runs, seals, isolated)


def finish(
    *tasks: str,
    spec: str | None = None,
    all: bool = False,
    skip: str | None = None,
    root: str | Path = ".",
    now: int | None = None,
    progress: Progress | None = None,
) -> Finished:
    """Close the tasks named, or every claim in `spec` or in `all` specs that lacks a closure or its proof.

    With `skip`, log the tasks as not done for that reason, and clear their boxes.
    """
    names_nothing = not tasks and not all and spec is None
    if names_nothing or (tasks and all):
        raise UsageError("name tasks, or give --spec or --all in their place")
    if skip is not None and not (tasks and skip.strip()):
        raise UsageError("--skip needs a reason, and the tasks by name")
    lookup = Lookup(root)
    project = lookup.project
    isolated = is_isolated(project)
    batches = _named(lookup, tasks, spec) if tasks else _unclosed(lookup, spec, isolated)
    runs = []
    if skip is not None:
        answers = _with_each_log(project, batches, lambda log, wanted: skip_tasks(log, wanted, skip, now_or(now)))
    else:
        refuse_nested_projects(project, [batch.spec.path for batch in batches])
        with sole_runner(project, now, progress) as runner:
            context = _run_checks(runner, batches, isolated, now)
        runs = [CheckRun.of(run) for run in context.runs.values()]
        answers = _with_each_log(project, batches, lambda log, wanted: close_tasks(log, wanted, context, now_or(now)))
    unread = []
    if not tasks:
        unread = [owner.path for owner in lookup.specs(spec) if owner.spec.hides_claims]
    if not tasks and spec is None:
        unread += [problem.path or "." for problem in lookup.not_opened]
    notes = [f"{path} or its log could not be read whole; `auditor audit` says why" for path in unread]
    ok = not unread and not any(task.outcome == "refused" for task in answers)
    return Finished(ok, answers, runs, notes)
