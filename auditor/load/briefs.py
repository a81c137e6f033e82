"""What whoever takes up a task should know of it."""

from collections.abc import Sequence
from pathlib import Path

from auditor.errors import UsageError
from auditor.judge.backing import setback
from auditor.model.limits import LIST_BYTES
from auditor.model.preflight import TaskBrief
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.details import details_of
from auditor.read.files import Unreadable, decode, read_bytes


def last_note(status: TaskStatus) -> str | None:
    """A note stands until another replaces it, or the task is closed."""
    for entry in reversed(status.entries):
        if entry["event"] == "finalize_ok":
            return None
        if entry["event"] == "handoff" and "note" in entry:
            return entry["note"] or None
    return None


def sub_bullets(root: Path, spec: SpecStatus) -> dict[int, list[str]]:
    """By each task's line."""
    try:
        return details_of(decode(read_bytes(root / spec.path, LIST_BYTES)), spec.spec.tasks)
    except Unreadable as error:
        raise UsageError(f"{spec.path} {error}") from error


def _last_activity(task: tuple[SpecStatus, TaskStatus]) -> int:
    _, status = task
    return status.entries[-1]["order"]


def _under_way(specs: Sequence[SpecStatus]) -> list[tuple[SpecStatus, TaskStatus]]:
    """Unfinished tasks that were handed on, refused or reopened, the latest first."""
    tasks = []
    for spec in specs:
        for status in spec.tasks:
            if not status.entries or status.state not in ("open", "claimed"):
                continue
            if setback(status) or any(entry["event"] == "handoff" for entry in status.entries):
                tasks.append((spec, status))
    return sorted(tasks, key=_last_activity, reverse=True)


def read_briefs(
    root: Path, specs: Sequence[SpecStatus], next_tasks: Sequence[tuple[SpecStatus, TaskStatus]]
) -> list[TaskBrief]:
    """For the tasks under way, and then the next ones. A task with nothing to tell gets none."""
    bullets: dict[str, dict[int, list[str]]] = {}
    briefs = {}
    for spec, status in [*_under_way(specs), *next_tasks]:
        if spec.path not in bullets:
            bullets[spec.path] = sub_bullets(root, spec)
        details = bullets[spec.path][status.line]
        brief = TaskBrief(spec.spec.name, status.id, last_note(status), setback(status), details)
        if brief.note or brief.setback or brief.details:
            briefs[spec.path, status.line] = brief
    return list(briefs.values())
