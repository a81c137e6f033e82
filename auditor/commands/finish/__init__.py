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
    found = (lookup.task(ref, spec_name) for ref in refs)
    for spec, status in {(spec.path, status.id): (spec, status) for spec, status in found}.values():
        batches.setdefault(spec.path, _Batch(spec, [])).tasks.append(status)
    return list(batches.values())


def _unclosed(lookup: Lookup, spec_name: str | None, isolated: bool | None) -> list[_Batch]:
    config = lookup.project.config
    batches = (
        _Batch(spec, [each for each in spec.statuses if wants_closing(spec, each, config, isolated)])
        for spec in lookup.specs(spec_name)
    )
    return [batch for batch in batches if batch.tasks]


def _checks_to_run(project: Project, batches: Sequence[_Batch], isolated: bool | None) -> dict[str, list[_Batch]]:
    """Each check, and who needs it. No time goes on a task that would be refused anyway."""
    config = project.config
    needs: dict[str, dict[str, _Batch]] = {}
    for spec, tasks in batches:
        ids = {each.id for each in tasks}
        for status in tasks:
            if not is_closed_and_proved(spec, status, config, isolated) and not any(
                obstacles(spec, status, config, ids)
            ):
                for name in required_checks(status.task, config):
                    needs.setdefault(name, {}).setdefault(spec.path, _Batch(spec, [])).tasks.append(status)
    return {name: list(by_spec.values()) for name, by_spec in needs.items()}


def _run_and_log(runner: Runner, name: str, needed_by: Sequence[_Batch]) -> Run:
    run = runner.run(name)
    for spec, tasks in needed_by:
        entry = run.entry.copy()
        if not run.passed:  # a pass is cited by its closures, and nothing else would say whom a failure was for
            entry["tasks"] = [each.id for each in tasks]
        # If this log cannot be written, closing its tasks fails next, and says why.
        with suppress(Refused), open_log(runner.project, spec) as log:
            log.append([entry])
    remember(runner, run, needed_by[0].spec.path)
    return run


def _each_spec(
    project: Project, batches: Sequence[_Batch], act: Callable[[OpenLog, list[TaskStatus]], list[FinishedTask]]
) -> list[FinishedTask]:
    answers = []
    for spec, tasks in batches:
        try:
            with open_log(project, spec) as log:
                answers += act(log, tasks)
        except Refused as error:
            answers += [answer(spec, each, "refused", reasons=[str(error)]) for each in tasks]
    return answers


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
    if bool(tasks) == all and (tasks or spec is None):
        raise UsageError("name tasks, or give --spec or --all in their place")
    if skip is not None and not (tasks and skip.strip()):
        raise UsageError("--skip needs a reason, and the tasks by name")
    lookup = Lookup(root)
    project = lookup.project
    isolated = is_isolated(project)
    batches = _named(lookup, tasks, spec) if tasks else _unclosed(lookup, spec, isolated)
    runs: dict[str, Run] = {}
    if skip is not None:
        answers = _each_spec(project, batches, lambda log, each: skip_tasks(log, each, skip, now_or(now)))
    else:
        with sole_runner(project, now, progress) as runner:
            seals = {seal.path: seal for seal in seals_in_force(project, [each.spec for each in batches])}
            whole = [each for each in batches if not (each.spec.path in seals and breaches(seals[each.spec.path]))]
            for name, needed_by in _checks_to_run(project, whole, isolated).items():
                runs[name] = recent_pass(runner, name, now) or _run_and_log(runner, name, needed_by)
        found = FinishContext(runner, runs, seals, isolated)
        answers = _each_spec(project, batches, lambda log, each: close_tasks(log, each, found, now_or(now)))
    unread = [] if tasks else [each for each in lookup.specs(spec) if each.spec.hides_claims]
    notes = [f"{each.path} or its log could not be read whole; `auditor audit` says why" for each in unread]
    ok = not unread and not any(each.outcome == "refused" for each in answers)
    return Finished(ok, answers, [CheckRun.of(run) for run in runs.values()], notes)
