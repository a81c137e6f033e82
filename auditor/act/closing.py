"""Closes or skips tasks of one spec. The log is written before the list, so no tick is ever without its trace."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from auditor.act.boxes import set_boxes
from auditor.act.identity import without_local_paths
from auditor.act.log_writer import OpenLog
from auditor.act.runner import Runner
from auditor.judge.closure import evidence_for, failed_tags, is_unclosed, obstacles, proof_to_come
from auditor.judge.proof import required_checks
from auditor.model.answers import FinishedTask
from auditor.model.config import Config
from auditor.model.log_format import LogLine
from auditor.model.run import Run
from auditor.model.standing import SpecStanding, Standing
from auditor.read.named_files import hash_tagged, missing_paths

_ALMOST_A_TAG = re.compile(r"\((?:checks|tests|files):|\((?:check|test|file):\s?\)", re.IGNORECASE)
_CHANGED = "the task was changed or removed meanwhile; run the command again"


def answer(
    spec: SpecStanding,
    standing: Standing,
    outcome: Literal["closed", "already_closed", "skipped", "refused"],
    **more: Any,
) -> FinishedTask:
    return FinishedTask(spec.path_of(standing), standing.line, standing.id, standing.title, outcome, **more)


def is_settled(spec: SpecStanding, standing: Standing, config: Config) -> bool:
    return standing.ticked and standing.state == "closed" and not is_unclosed(spec, standing, config)


def close_tasks(
    log: OpenLog, wanted: Sequence[Standing], runner: Runner, runs: Mapping[str, Run], now: int
) -> list[FinishedTask]:
    spec, root, config = log.spec, log.project.root, log.project.config
    files = hash_tagged(root, (path for each in wanted for path in each.task.tagged("file")), runner.tree.files)
    answers = []
    closing: dict[str, Standing] = {}
    lines: list[LogLine] = []
    for asked in sorted(wanted, key=lambda each: -each.line):  # children stand below their parents
        standing = log.current(asked)
        if standing is None:
            answers.append(answer(spec, asked, "refused", reasons=[_CHANGED]))
            continue
        if is_settled(spec, standing, config):
            answers.append(answer(spec, standing, "already_closed", proof=standing.proof))
            continue
        task = standing.task
        needed = required_checks(task, config)
        reasons = [
            *obstacles(spec, standing, config, closing),
            *(runs[name].message for name in needed if name in runs and not runs[name].passed),
            *failed_tags(task, config, runs, files),
        ]
        if reasons or not runs.keys() >= set(needed):
            answers.append(answer(spec, standing, "refused", reasons=reasons or [_CHANGED]))
            continue
        evidence = evidence_for(standing, config, runs, files)
        if missing := missing_paths(root, task, runner.tree.files):
            evidence["missing"] = missing
        lines.append(log.line_for(standing, "finalize_ok", now, **evidence, tree=runner.tree_hash, **runner.identity))
        closing[task.id] = standing
        notes = [f"it names {path}, which the tree lacks" for path in missing]
        notes += [f'"{each}" is not a tag, so it was not checked' for each in _ALMOST_A_TAG.findall(task.title)]
        answers.append(answer(spec, standing, "closed", proof=proof_to_come(task, config), notes=notes))
    # A log must stand on its own, so a pass that another spec's log holds is copied into this one.
    cited = {name for each in closing.values() for name in required_checks(each.task, config)}
    borrowed = [run.entry for name, run in runs.items() if name in cited and run.entry["id"] not in spec.by_id]
    log.append([*borrowed, *reversed(lines)])
    set_boxes(root, spec.path, [each.task for each in closing.values()], ticked=True)
    return answers[::-1]


def skip_tasks(log: OpenLog, wanted: Sequence[Standing], reason: str, now: int) -> list[FinishedTask]:
    root = log.project.root
    present = [standing for each in wanted if (standing := log.current(each))]
    fields = {"reason": without_local_paths(reason, root), "withdrawn": True}
    log.append([log.line_for(standing, "finalize_skipped", now, **fields) for standing in present])
    set_boxes(root, log.spec.path, [standing.task for standing in present], ticked=False)
    return [
        answer(log.spec, each, "skipped")
        if log.current(each)
        else answer(log.spec, each, "refused", reasons=[_CHANGED])
        for each in wanted
    ]
