"""Reads the tasks that may own some of a change, and then the change."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from auditor.knockout.change.files import Files
from auditor.knockout.change.pieces import read_change
from auditor.knockout.change.steps import Step, files_when_planned, read_steps, tick_of
from auditor.knockout.model import Change, ChangeTask, Part
from auditor.knockout.wording.naming import files_called
from auditor.knockout.wording.parts import read_part
from auditor.model.backing import Claim
from auditor.model.gate import TaskKey
from auditor.model.limits import LIST_BYTES
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.details import details_of
from auditor.read.files import Unreadable, decode, read_bytes


class Claims(NamedTuple):
    since_base: Mapping[TaskKey, Claim]
    examined: Collection[TaskKey]
    reworded: Collection[TaskKey]


def _is_parent(spec: SpecStatus, status: TaskStatus, claimed: Collection[TaskKey]) -> bool:
    """A task whose subtasks are all still open, being optional, is its own work."""
    children = (spec.statuses[position] for position in status.task.children)
    return any(child.claims_done or (spec.path, child.id) in claimed for child in children)


def _details(files: Files, spec: SpecStatus) -> Mapping[int, Sequence[str]]:
    try:
        return details_of(decode(read_bytes(files.root / spec.path, LIST_BYTES)), spec.spec.tasks)
    except Unreadable:
        return {}  # it was read a moment ago. Sub-bullets only add links, so less is shown without them.


def _within(parent: Part, part: Part) -> Part:
    """Under "Update README.md", a subtask such as "Explain the flags" is more of that work."""
    if part.is_plain or parent.kind not in ("docs", "config", "tests"):
        return part
    return part._replace(
        kind=parent.kind,
        other_paths=(*part.other_paths, *parent.work_paths),
        is_about_specs=part.is_about_specs or parent.is_about_specs,
    )


def _step_of(spec: SpecStatus, status: TaskStatus, steps: Sequence[Step]) -> int:
    tick = tick_of(spec.path, status.task)
    ticked_in = [number for number, step in enumerate(steps) if tick in step.ticks]
    return ticked_in[-1] if ticked_in and status.ticked else len(steps) - 1


def _tasks_of(files: Files, spec: SpecStatus, claims: Claims, steps: Sequence[Step]) -> list[ChangeTask]:
    details = _details(files, spec)
    parents = {child: status for status in spec.tasks for child in status.task.children}
    tasks = []
    for position, status in enumerate(spec.tasks):
        key = (spec.path, status.id)
        claim = claims.since_base.get(key)
        is_undone = status.state in ("open", "skipped") and not status.task.children
        if (claim is None and not is_undone) or _is_parent(spec, status, claims.since_base):
            continue
        part = read_part(status.title, details.get(status.line, ()))
        if parent := parents.get(position):
            part = _within(read_part(parent.title), part)
        task = ChangeTask(
            path=spec.path,
            id=status.id,
            title=status.title,
            part=part,
            claim=claim,
            line=status.line,
            label=status.task.label,
            test_tags=status.task.tagged("test"),
            step=_step_of(spec, status, steps) if claim else None,
            is_examined=key in claims.examined,
            is_skipped=claim is None and status.state == "skipped",
            is_reworded=key in claims.reworded,
        )
        tasks.append(task)
    return tasks


def _was_done_earlier(task: ChangeTask, files: Files, specs: Sequence[SpecStatus], base: str | None) -> bool:
    """People often tick boxes in a commit of their own. A file that another task names shows nothing of this one."""
    names = task.part.work_paths
    above = [other for spec in specs if spec.path == task.path for other in spec.tasks if other.line < task.line]
    if not task.is_examined or not names or any(name in other.title for name in names for other in above):
        return False
    planned = files_when_planned(files, task.path, base)
    if planned is None:
        return False
    return all(files_called(name, files.now) and not files_called(name, planned) for name in names)


def read_tasks_and_change(
    files: Files, specs: Sequence[SpecStatus], claims: Claims, base: str | None
) -> tuple[list[ChangeTask], Change]:
    lists = [spec.path for spec in specs]
    steps = read_steps(files, lists, base)
    claiming = {path for path, _ in claims.since_base}
    tasks = [task for spec in specs if spec.path in claiming for task in _tasks_of(files, spec, claims, steps)]
    named_paths = {path for task in tasks if task.claim for path in (*task.part.work_paths, *task.pointed_paths)}
    change = read_change(files, lists, steps, named_paths)
    if not change.work:
        tasks = [replace(task, is_late=_was_done_earlier(task, files, specs, base)) for task in tasks]
    return tasks, change
