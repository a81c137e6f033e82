"""Reads the tasks that may own some of a change, and then the change."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from auditor.errors import UsageError
from auditor.knockout.change.files import Files
from auditor.knockout.change.pieces import read_change
from auditor.knockout.change.steps import Step, first_step_with, read_steps, tick_of
from auditor.knockout.model import Change, ChangeTask, TaskText
from auditor.knockout.wording.parts import read_part
from auditor.model.backing import Claim
from auditor.model.limits import LIST_BYTES
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import TaskKey
from auditor.read.details import details_of, surroundings_of
from auditor.read.files import Unreadable, decode, read_bytes


class Claims(NamedTuple):
    since_base: Mapping[TaskKey, Claim]
    examined: Collection[TaskKey]
    reworded: Collection[TaskKey]


def _is_parent(spec: SpecStatus, status: TaskStatus, claimed: Collection[TaskKey]) -> bool:
    """A task whose subtasks are all still open, being optional, is its own work."""
    children = (spec.statuses[position] for position in status.task.children)
    return any(child.claims_done or (spec.path, child.id) in claimed for child in children)


def _texts(files: Files, spec: SpecStatus) -> Mapping[int, TaskText]:
    """By each task's line."""
    try:
        list_text = decode(read_bytes(files.root / spec.path, LIST_BYTES))
    except Unreadable as error:
        raise UsageError(f"{spec.path} {error}") from None
    bullets = details_of(list_text, spec.spec.tasks)
    around = surroundings_of(list_text, spec.spec.tasks)
    parents = {child: status.title for status in spec.tasks for child in status.task.children}
    under_heading = Counter(found.heading for found in around.values())
    texts = {}
    for position, status in enumerate(spec.tasks):
        heading, below = around.get(status.line, ("", []))
        is_alone = under_heading[heading] == 1 and len(spec.tasks) > 1
        parent = parents.get(position, "")
        texts[status.line] = TaskText(status.title, bullets.get(status.line, ()), below, parent, heading, is_alone)
    return texts


def _step_of(spec: SpecStatus, status: TaskStatus, steps: Sequence[Step]) -> int:
    tick = tick_of(spec.path, status.task)
    ticked_in = [number for number, step in enumerate(steps) if tick in step.ticks]
    return ticked_in[-1] if ticked_in and status.ticked else len(steps) - 1


def _tasks_of(files: Files, spec: SpecStatus, claims: Claims, steps: Sequence[Step]) -> list[ChangeTask]:
    texts = _texts(files, spec)
    first_lines: dict[str, int] = {}
    for status in spec.tasks:
        for word in re.findall(r"[\w./-]+", status.title):
            first_lines.setdefault(word.rstrip("."), status.line)
    first_step = first_step_with(spec.path, steps)
    tasks = []
    for status in spec.tasks:
        key = (spec.path, status.id)
        claim = claims.since_base.get(key)
        is_undone = status.state in ("open", "skipped") and not status.task.children
        if (claim is None and not is_undone) or _is_parent(spec, status, claims.since_base):
            continue
        part = read_part(texts[status.line])
        task = ChangeTask(
            path=spec.path,
            id=status.id,
            title=status.title,
            part=part,
            claim=claim,
            text=texts[status.line],
            line=status.line,
            label=status.task.label,
            test_tags=status.task.tagged("test"),
            step=_step_of(spec, status, steps) if claim else None,
            first_step=first_step,
            is_examined=key in claims.examined,
            is_skipped=claim is None and status.state == "skipped",
            is_reworded=key in claims.reworded,
            is_first_to_name_its_files=all(first_lines.get(path, status.line) >= status.line for path in part.places),
        )
        tasks.append(task)
    return tasks


def read_tasks_and_change(
    files: Files, specs: Sequence[SpecStatus], claims: Claims, base: str | None
) -> tuple[list[ChangeTask], Change]:
    lists = [spec.path for spec in specs]
    steps = read_steps(files, lists, base)
    claiming = {path for path, _ in claims.since_base}
    tasks = [task for spec in specs if spec.path in claiming for task in _tasks_of(files, spec, claims, steps)]
    claimed = [task for task in tasks if task.claim]
    named_paths = {path for task in claimed for path in (*task.part.places, *task.pointed_paths)}
    return tasks, read_change(files, lists, base, steps, named_paths)
