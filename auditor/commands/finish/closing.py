"""Closes or skips tasks of one spec. The log is written before the list, so no tick is ever without its trace."""

from collections import ChainMap
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, cast

from auditor.act.boxes import set_boxes
from auditor.act.identity import without_local_paths
from auditor.act.log_writer import OpenLog
from auditor.act.runner import Runner
from auditor.commands.finish.proving import ProofOfClosing
from auditor.judge.closure import failed_tags, is_closed_and_proved, observed_for, obstacles
from auditor.judge.evidence import KINDS
from auditor.judge.evidence.kind import Observed
from auditor.judge.proof import falls_short, proof_of, what_proof_lacks
from auditor.judge.sealed_tests import missing_sealed_tests
from auditor.judge.seals import accounts_for_every_task, breaches, is_complete, latest_seal
from auditor.model.backing import Backing, Proving
from auditor.model.command_results import FinishedTask, FinishOutcome
from auditor.model.config import Proof
from auditor.model.entry import as_entry
from auditor.model.log_format import ClosureLine, Evidence, RefusalLine, SkipLine
from auditor.model.phrases import join_limited
from auditor.model.run import Run
from auditor.model.seal import Seal
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import Task, TaskKey
from auditor.read.named_files import hash_tagged, ignored_tagged, missing_paths
from auditor.read.wording import almost_tags

_CHANGED = "the task was changed or removed meanwhile; run the command again"


class FinishContext(NamedTuple):
    """What `finish` found out before it took any spec's lock."""

    runner: Runner
    runs: Mapping[str, Run]
    seals: Mapping[str, Seal]  # by the path of each list
    isolated: bool | None
    again: Collection[TaskKey] = ()  # closed tasks that are to be closed anew
    proving: Proving | None = None
    outcomes: Mapping[TaskKey, ProofOfClosing] = {}


def answer(
    spec: SpecStatus,
    status: TaskStatus,
    outcome: FinishOutcome,
    proof: Proof | None = None,
    reasons: Sequence[str] = (),
    notes: Sequence[str] = (),
    backing: Backing | None = None,
) -> FinishedTask:
    path = spec.path_of(status)
    return FinishedTask(path, status.line, status.id, status.title, outcome, proof, list(reasons), list(notes), backing)


def _broken_seal(seal: Seal | None) -> list[str]:
    damage = [breach.what for breach in breaches(seal)] if seal else []
    if not damage:
        return []
    return [f"the seal is broken: {join_limited(damage, 5)}"]


def _refusals(
    spec: SpecStatus, status: TaskStatus, observed: Observed, seal: Seal | None, closing: Collection[str]
) -> list[str]:
    reasons = obstacles(spec, status, observed.config, closing)
    reasons.extend(run.message for run in observed.runs.values() if not run.passed)
    reasons.extend(failed_tags(status.task.tags, observed))
    if seal:
        reasons.extend(missing_sealed_tests(seal.entry, observed.runs))
    return reasons


def _closure(log: OpenLog, status: TaskStatus, observed: Observed, context: FinishContext, now: int) -> ClosureLine:
    runner = context.runner
    line = ClosureLine(
        **log.stamp(status, now),
        event="finalize_ok",
        checks={name: run.entry["id"] for name, run in observed.runs.items()},
        tree=runner.tree.hash,
        **runner.identity,
    )
    task = status.task
    for tag in task.tags:
        KINDS[tag.kind].record(tag, observed, line)
    if task.children:
        line["subtasks"] = len(task.children)
    if missing := missing_paths(log.project.root, task, runner.tree):
        line["missing"] = missing
    if seal := context.seals.get(log.spec.path):
        line["seal"] = seal.entry["id"]
    if context.isolated is not None:
        line["isolated"] = context.isolated
    return line


def _refusal(log: OpenLog, status: TaskStatus, outcome: ProofOfClosing, now: int) -> RefusalLine:
    root = log.project.root
    reason = "; ".join(without_local_paths(objection, root) for objection in outcome.objections)
    title = without_local_paths(status.title, root)
    return RefusalLine(**log.stamp(status, now), event="refused", title=title, reason=reason)


def _notes(task: Task, line: ClosureLine, observed: Observed, context: FinishContext, now: int) -> list[str]:
    notes = [f"it names {path}, which the tree lacks" for path in line.get("missing", ())]
    for text in almost_tags(task.title):
        notes.append(f'"{text}" is not a tag, so it was not checked')
    for path in ignored_tagged(context.runner.project.root, task, context.runner.tree):
        notes.append(f"git ignores {path}, so the gate blocks in a fresh clone unless a check makes it")
    for tag in task.tags:
        if note := KINDS[tag.kind].note(tag, observed, now):
            notes.append(note)
    if context.isolated is False:
        notes.append("the hidden folders can be read from here, so this closure fails rule S-2")
    return notes


def _mark_completion(log: OpenLog, lines: Sequence[ClosureLine | SkipLine]) -> None:
    """Says in the log when a sealed spec has no task left, so that adding one later does not revive the seal."""
    ending = {line["task"] for line in lines}
    seal = latest_seal(log.spec)
    if not lines or not seal or not accounts_for_every_task(seal.get("wordings", {}), log.spec):
        return
    if is_complete(log.spec, log.project.config, ending):
        lines[-1]["completes"] = True


def _append_closures(log: OpenLog, lines: Sequence[ClosureLine], runs: Mapping[str, Run]) -> None:
    """A log must stand on its own, so a pass that only another spec's log holds is copied into this one."""
    _mark_completion(log, lines)
    cited = {run_id for line in lines for run_id in line["checks"].values()}
    absent = cited - log.spec.by_id.keys()
    copies = [run.entry for run in runs.values() if run.entry["id"] in absent]
    log.append([*copies, *lines])


def close_tasks(log: OpenLog, wanted: Sequence[TaskStatus], context: FinishContext, now: int) -> list[FinishedTask]:
    spec = log.spec
    config = log.project.config
    patterns = [pattern for status in wanted for pattern in status.task.tagged("file")]
    files = hash_tagged(log.project.root, patterns, context.runner.tree.files)
    seal = context.seals.get(spec.path)
    broken_seal = _broken_seal(seal)
    run_entries = {run.entry["id"]: as_entry(run.entry) for run in context.runs.values()}
    citable = ChainMap(run_entries, spec.by_id)
    answers = []
    lines = []
    refusals = []
    closing: dict[str, Task] = {}
    # From the bottom up, so that children close before their parents.
    for asked in sorted(wanted, key=lambda status: -status.line):
        status = log.current(asked)
        if status is None:
            answers.append(answer(spec, asked, "refused", reasons=[_CHANGED]))
            continue
        key = (spec.path, status.id)
        if key not in context.again and is_closed_and_proved(spec, status, config, context.isolated):
            answers.append(answer(spec, status, "already_closed", status.proof, backing=status.backing))
            continue
        observed = observed_for(status, config, context.runs, files)
        reasons = broken_seal + _refusals(spec, status, observed, seal, closing)
        if reasons or not observed.checks_passed:
            answers.append(answer(spec, status, "refused", reasons=reasons or [_CHANGED]))
            continue
        if context.proving and key not in context.outcomes:  # it could not close when the others were proved
            answers.append(answer(spec, status, "refused", reasons=[_CHANGED]))
            continue
        outcome = context.outcomes.get(key, ProofOfClosing())
        backing = outcome.backing
        if outcome.objections:
            refusals.append(_refusal(log, status, outcome, now))
            answers.append(answer(spec, status, "refused", None, outcome.objections, outcome.hints, backing))
            continue
        task = status.task
        line = _closure(log, status, observed, context, now)
        cast(Evidence, line).update(outcome.evidence)
        proof = proof_of(task, as_entry(line), citable, backing)
        if falls_short(proof, config):
            reason = f'min_proof is "{config.min_proof}", so it needs {what_proof_lacks(task, proof, config)}'
            answers.append(answer(spec, status, "refused", reasons=[reason], backing=backing))
            continue
        lines.append(line)
        closing[task.id] = task
        notes = [*outcome.hints, *_notes(task, line, observed, context, now)]
        answers.append(answer(spec, status, "closed", proof, notes=notes, backing=backing))
    log.append(refusals[::-1])
    _append_closures(log, lines[::-1], context.runs)
    set_boxes(log.project.root, spec.path, list(closing.values()), ticked=True)
    return answers[::-1]


def skip_tasks(log: OpenLog, wanted: Sequence[TaskStatus], reason: str, now: int) -> list[FinishedTask]:
    root = log.project.root
    reason = without_local_paths(reason, root)
    lines = []
    tasks = []
    skipped = []
    refused = []
    for asked in wanted:
        status = log.current(asked)
        if status is None:
            refused.append(answer(log.spec, asked, "refused", reasons=[_CHANGED]))
            continue
        lines.append(SkipLine(**log.stamp(status, now), event="finalize_skipped", reason=reason, withdrawn=True))
        tasks.append(status.task)
        skipped.append(answer(log.spec, status, "skipped"))
    _mark_completion(log, lines)
    log.append(lines)
    set_boxes(root, log.spec.path, tasks, ticked=False)
    return skipped + refused
