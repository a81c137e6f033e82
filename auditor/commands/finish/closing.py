"""Closes or skips tasks of one spec. The log is written before the list, so no tick is ever without its trace."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from auditor.act.boxes import set_boxes
from auditor.act.identity import without_local_paths
from auditor.act.log_writer import OpenLog
from auditor.act.runner import Runner
from auditor.judge.closure import (
    add_evidence,
    checks_passed,
    failed_tags,
    is_closed_and_proved,
    lapsed_repros,
    obstacles,
    proof_to_come,
    receipt_age,
)
from auditor.judge.proof import required_checks
from auditor.judge.sealed_tests import missing_sealed_tests
from auditor.judge.seals import breaches, is_complete, latest_seal
from auditor.model.command_results import FinishedTask
from auditor.model.config import Config
from auditor.model.log_format import ClosureLine, SkipLine
from auditor.model.phrases import duration, join_limited
from auditor.model.receipt import MAX_AGE_S
from auditor.model.run import Run
from auditor.model.seal import Seal
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import Task
from auditor.read.named_files import hash_tagged, ignored_tagged, missing_paths
from auditor.read.wording import almost_tags

_CHANGED = "the task was changed or removed meanwhile; run the command again"


def answer(
    spec: SpecStatus,
    status: TaskStatus,
    outcome: Literal["closed", "already_closed", "skipped", "refused"],
    **more: Any,
) -> FinishedTask:
    return FinishedTask(spec.path_of(status), status.line, status.id, status.title, outcome, **more)


class FinishContext(NamedTuple):
    """What `finish` found out before it took any spec's lock."""

    runner: Runner
    runs: Mapping[str, Run]
    seals: Mapping[str, Seal]  # by the path of each list
    isolated: bool | None


def _refusals(
    status: TaskStatus, config: Config, found: FinishContext, seal: Seal | None, files: Mapping[str, str]
) -> list[str]:
    task = status.task
    runs = {name: found.runs[name] for name in required_checks(task, config) if name in found.runs}
    return [
        *(run.message for run in runs.values() if not run.passed),
        *failed_tags(task, config, runs, files),
        *lapsed_repros(status, runs),
        *(missing_sealed_tests(seal.entry, runs) if seal else ()),
    ]


def _closure(
    log: OpenLog, status: TaskStatus, found: FinishContext, files: Mapping[str, str], now: int
) -> tuple[ClosureLine, list[str]]:
    """The line to append, and the notes that go with it."""
    runner, seal = found.runner, found.seals.get(log.spec.path)
    missing = missing_paths(log.project.root, status.task, runner.tree)
    checks = {name: found.runs[name].entry["id"] for name in required_checks(status.task, log.project.config)}
    stamp = log.stamp(status, now)
    line = ClosureLine(**stamp, **runner.identity, event="finalize_ok", checks=checks, tree=runner.tree.hash)
    add_evidence(line, status, log.project.config, found.runs, files)
    if missing:
        line["missing"] = missing
    if seal:
        line["seal"] = seal.entry["id"]
    if found.isolated is not None:
        line["isolated"] = found.isolated
    notes = [f"it names {path}, which the tree lacks" for path in missing]
    notes += [f'"{each}" is not a tag, so it was not checked' for each in almost_tags(status.title)]
    ignored = ignored_tagged(log.project.root, status.task, runner.tree)
    notes += [f"git ignores {path}, so the gate blocks in a fresh clone unless a check makes it" for path in ignored]
    if (age_ms := receipt_age(status, now)) > MAX_AGE_S * 1000:
        notes.append(f"its receipt was given {duration(age_ms)} ago")
    if found.isolated is False:
        notes.append("the hidden folders can be read from here, so this closure fails rule S-2")
    return line, notes


def _mark_completion(log: OpenLog, lines: Sequence[ClosureLine | SkipLine]) -> None:
    """Says in the log when a sealed spec has no task left, so that adding one later does not revive the seal."""
    if lines and latest_seal(log.spec) and is_complete(log.spec, log.project.config, {line["task"] for line in lines}):
        lines[-1]["completes"] = True


def close_tasks(log: OpenLog, wanted: Sequence[TaskStatus], found: FinishContext, now: int) -> list[FinishedTask]:
    spec, root, config = log.spec, log.project.root, log.project.config
    files = hash_tagged(root, (path for each in wanted for path in each.task.tagged("file")), found.runner.tree.files)
    seal = found.seals.get(spec.path)
    broken = (
        [f"the seal is broken: {join_limited((each.what for each in damage), 5)}"]
        if seal and (damage := breaches(seal))
        else []
    )
    answers, lines = [], []
    closing: dict[str, Task] = {}
    for asked in sorted(wanted, key=lambda each: -each.line):  # children stand below their parents
        status = log.current(asked)
        if status is None:
            answers.append(answer(spec, asked, "refused", reasons=[_CHANGED]))
            continue
        if is_closed_and_proved(spec, status, config, found.isolated):
            answers.append(answer(spec, status, "already_closed", proof=status.proof))
            continue
        task = status.task
        reasons = [
            *broken,
            *obstacles(spec, status, config, closing),
            *_refusals(status, config, found, seal, files),
        ]
        if reasons or not checks_passed(task, config, found.runs):
            answers.append(answer(spec, status, "refused", reasons=reasons or [_CHANGED]))
            continue
        line, notes = _closure(log, status, found, files, now)
        lines.append(line)
        closing[task.id] = task
        answers.append(answer(spec, status, "closed", proof=proof_to_come(task, config), notes=notes))
    lines.reverse()
    _mark_completion(log, lines)
    # A log must stand on its own, so a pass that another spec's log holds is copied into this one.
    cited = {run_id for line in lines for run_id in line["checks"].values()} - spec.by_id.keys()
    log.append([*(run.entry for run in found.runs.values() if run.entry["id"] in cited), *lines])
    set_boxes(root, spec.path, list(closing.values()), ticked=True)
    return answers[::-1]


def skip_tasks(log: OpenLog, wanted: Sequence[TaskStatus], reason: str, now: int) -> list[FinishedTask]:
    root = log.project.root
    present = [status for each in wanted if (status := log.current(each))]
    reason = without_local_paths(reason, root)
    lines = [
        SkipLine(**log.stamp(status, now), event="finalize_skipped", reason=reason, withdrawn=True)
        for status in present
    ]
    _mark_completion(log, lines)
    log.append(lines)
    set_boxes(root, log.spec.path, [status.task for status in present], ticked=False)
    gone = (answer(log.spec, each, "refused", reasons=[_CHANGED]) for each in wanted if not log.current(each))
    return [*(answer(log.spec, each, "skipped") for each in present), *gone]
