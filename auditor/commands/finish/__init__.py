from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from auditor.act.identity import without_local_paths
from auditor.act.log_writer import OpenLog, open_log
from auditor.act.reuse import recent_pass, remember
from auditor.act.runner import Excuse, Progress, Runner
from auditor.act.turns import sole_runner
from auditor.commands.finish.closing import FinishContext, answer, close_tasks, skip_tasks
from auditor.commands.finish.pointers import read_pointer
from auditor.commands.finish.proving import Closing, FinishProver, Request, bare_names
from auditor.commands.known_failures import guard_known_failures
from auditor.errors import Refused, UsageError
from auditor.judge.closure import is_closed_and_proved, observed_for, obstacles, wants_closing
from auditor.judge.coverage import tagged_checks
from auditor.judge.proof import required_checks
from auditor.judge.seals import breaches
from auditor.load.facts import seals_in_force
from auditor.load.ignored_logs import ignored_log_notes
from auditor.load.lookup import Lookup
from auditor.load.nested import refuse_nested_projects
from auditor.model.backing import Proving
from auditor.model.command_results import CheckRun, Finished, FinishedTask
from auditor.model.phrases import printable
from auditor.model.run import Run
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import TaskKey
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


def _closable(
    project: Project, batches: Sequence[_Batch], isolated: bool | None, again: Collection[TaskKey]
) -> list[Closing]:
    """No time goes on a task that is closed, or has an obstacle."""
    config = project.config
    closable = []
    for spec, tasks in batches:
        ids = {status.id for status in tasks}
        for status in tasks:
            is_done = (spec.path, status.id) not in again and is_closed_and_proved(spec, status, config, isolated)
            if not is_done and not obstacles(spec, status, config, ids):
                closable.append((spec, status))
    return closable


def _checks_to_run(project: Project, closable: Sequence[Closing]) -> dict[str, list[_Batch]]:
    """Each check, and who needs it."""
    needs: dict[str, dict[str, _Batch]] = {}
    for spec, status in closable:
        for name in required_checks(status.task, project.config):
            by_spec = needs.setdefault(name, {})
            by_spec.setdefault(spec.path, _Batch(spec, [])).tasks.append(status)
    return {name: list(by_spec.values()) for name, by_spec in needs.items()}


def _run_and_log(runner: Runner, name: str, needed_by: Sequence[_Batch], excuse: Excuse | None) -> Run:
    run = runner.run(name, excuse)
    if run.excused:
        run.entry["red"] = [without_local_paths(test, runner.project.root) for test in bare_names(run.excused)]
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


def _to_close_again(runner: Runner, named: Sequence[_Batch], prover: FinishProver) -> set[TaskKey]:
    again = set()
    for spec, tasks in named:
        for status in tasks:
            if status.state == "closed" and prover.wants_again(spec, status, runner.tree.hash):
                again.add((spec.path, status.id))
    return again


def _check_and_prove(
    runner: Runner, batches: Sequence[_Batch], isolated: bool | None, prover: FinishProver | None, now: int | None
) -> FinishContext:
    project = runner.project
    config = project.config
    seals = {seal.path: seal for seal in seals_in_force(project, [batch.spec for batch in batches])}
    broken = {path for path, seal in seals.items() if breaches(seal)}
    again = _to_close_again(runner, batches, prover) if prover else set()
    closable = _closable(project, [batch for batch in batches if batch.spec.path not in broken], isolated, again)
    excuse = None
    if prover and config.prove != "off":
        excuse = partial(prover.excused, closable)
    runs = {}
    tagged = tagged_checks([status.task for _, status in closable], config)
    for name, needed_by in _checks_to_run(project, closable).items():
        runs[name] = recent_pass(runner, name, now, name in tagged) or _run_and_log(runner, name, needed_by, excuse)
    context = FinishContext(runner, runs, seals, isolated, again)
    passing = [(spec, status) for spec, status in closable if observed_for(status, config, runs, {}).checks_passed]
    if prover is None or not passing:
        return context
    proving, outcomes = prover.prove(passing, runs)
    return context._replace(proving=proving, outcomes=outcomes)


def _check_usage(
    tasks: Sequence[str], spec: str | None, every: bool, skip: str | None, code: Sequence[str], vouch: str | None
) -> None:
    names_nothing = not tasks and not every and spec is None
    if names_nothing or (tasks and every):
        raise UsageError("name tasks, or give --spec or --all in their place")
    if skip is not None and not (tasks and skip.strip()):
        raise UsageError("--skip needs a reason, and the tasks by name")
    if skip is not None and (code or vouch is not None):
        raise UsageError("--skip says that a task is not done, so it cannot go with --code or --vouch")
    if code and len(tasks) != 1:
        raise UsageError("--code points at the code of one task, so name just one")
    if vouch is not None and (every or not vouch.strip()):
        raise UsageError("--vouch needs to say what you saw, and the tasks by name or by --spec")


def _prover_for(
    lookup: Lookup,
    base: str | None,
    code: Sequence[str],
    vouch: str | None,
    unconfined: bool,
    progress: Progress | None,
) -> FinishProver | None:
    project = lookup.project
    if project.config.prove == "off" and not code and vouch is None:
        return None
    pointed = [read_pointer(given, lookup.start, project.root) for given in code]
    if vouch is not None:
        vouch = without_local_paths(printable(vouch.strip()), project.root)
    return FinishProver(lookup, Request(base, pointed, vouch, unconfined), progress)


def _proving_notes(proving: Proving) -> list[str]:
    notes = []
    if proving.timed_out:
        notes.append("proving ran out of time; `prove_timeout_s` sets how long it may take")
    notes += [f"{lost.at.path}:{lost.at.line}: {lost.message}" for lost in proving.lost_tests]
    return [*notes, *proving.notes]


def finish(
    *tasks: str,
    spec: str | None = None,
    all: bool = False,
    skip: str | None = None,
    base: str | None = None,
    code: Sequence[str] = (),
    vouch: str | None = None,
    unconfined: bool = False,
    root: str | Path = ".",
    now: int | None = None,
    progress: Progress | None = None,
) -> Finished:
    """Close the tasks named, or every claim in `spec` or in `all` specs that lacks a closure or its proof.

    With `skip`, log the tasks as not done for that reason, and clear their boxes. `base`, `code` and `vouch` are for
    proving: where the change starts, which code is the task's own, and somebody's word for it. `unconfined`
    gives altered code all your rights.
    """
    if isinstance(code, str):
        code = [code]
    _check_usage(tasks, spec, all, skip, code, vouch)
    lookup = Lookup(root)
    project = lookup.project
    isolated = is_isolated(project)
    batches = _named(lookup, tasks, spec) if tasks else _unclosed(lookup, spec, isolated)
    runs = []
    proving = None
    if skip is not None:
        answers = _with_each_log(project, batches, lambda log, wanted: skip_tasks(log, wanted, skip, now_or(now)))
    else:
        refuse_nested_projects(project, [batch.spec.path for batch in batches])
        prover = _prover_for(lookup, base, code, vouch, unconfined, progress)
        with sole_runner(project, now, progress) as runner:
            guard_known_failures(runner, lookup, [status.task for batch in batches for status in batch.tasks], base)
            context = _check_and_prove(runner, batches, isolated, prover, now)
        proving = context.proving
        runs = [CheckRun.of(run) for run in context.runs.values()]
        answers = _with_each_log(project, batches, lambda log, wanted: close_tasks(log, wanted, context, now_or(now)))
    unread = []
    if not tasks:
        unread = [owner.path for owner in lookup.specs(spec) if owner.spec.hides_claims]
    if not tasks and spec is None:
        unread += [problem.path or "." for problem in lookup.not_opened]
    notes = [f"{path} or its log could not be read whole; `auditor audit` says why" for path in unread]
    notes += ignored_log_notes(project, [batch.spec.path for batch in batches])
    ok = not unread and not any(task.outcome == "refused" for task in answers)
    if proving is None:
        return Finished(ok, answers, runs, notes)
    return Finished(ok, answers, runs, [*_proving_notes(proving), *notes], proving.base or None)
