"""How far a task has come, for `show`, `handoff` and `preflight`."""

from collections.abc import Sequence

from auditor.judge.proof import required_checks
from auditor.judge.rules.a3_open_subtask import open_children
from auditor.judge.rules.e1_evidence import is_unclosed
from auditor.model.config import Config
from auditor.model.entry import TRACES, Entry
from auditor.model.status import SpecStatus, TaskStatus

REOPENED = "(reopened)"  # starts the detail of a reopening, which the log holds as a skip


def _bears_on(entry: Entry, status: TaskStatus) -> bool:
    """For an entry that names no task."""
    if entry["event"] != "run":
        return entry["event"] == "done" or entry["event"] in TRACES
    if "tasks" in entry:
        return status.id in entry["tasks"]
    if status.done:
        return entry["order"] >= status.done["order"]
    return status.state == "claimed"


def history(spec: SpecStatus, status: TaskStatus) -> list[Entry]:
    """The task's own entries, those for its whole spec, and the runs that were made for it or since its claim."""
    own = {id(entry) for entry in status.entries}
    cited = {run_id for entry in status.entries for run_id in entry.get("checks", {}).values()}
    found: dict[object, Entry] = {}
    for entry in spec.spec.entries:
        is_shared = "task" not in entry and _bears_on(entry, status)
        if is_shared or id(entry) in own or entry.get("id") in cited:
            found[entry.get("id", id(entry))] = entry  # a merge can repeat a line
    return list(found.values())


def standing_setback(entries: Sequence[Entry]) -> Entry | None:
    """The latest refusal or reopening, unless the task was closed or skipped since."""
    for entry in reversed(entries):
        if entry["event"] == "refused" or entry.get("reopened"):
            return entry
        if entry["event"] in TRACES:
            return None
    return None


def setback_verb(entry: Entry) -> str:
    return "reopened" if entry.get("reopened") else "refused"


def still_owed(spec: SpecStatus, status: TaskStatus, config: Config) -> list[str]:
    if status.state in ("closed", "skipped", "legacy") and not is_unclosed(spec, status, config):
        return []
    owed = [f"subtask {child.id}" for child in open_children(spec, status)]
    owed.extend(f"check {name}" for name in required_checks(status.task, config))
    for tag in status.task.tags:
        if tag.kind != "check":
            owed.append(f"{tag.kind} {tag.value}".strip())
    owed.append("closure")
    return owed


def latest(entries: Sequence[Entry], event: str) -> Entry | None:
    return next((entry for entry in reversed(entries) if entry["event"] == event), None)
