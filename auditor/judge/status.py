"""Works out each task's state from its box and its entries."""

from collections.abc import Mapping, Sequence

from auditor.judge.binding import Binding
from auditor.judge.proof import proof_of
from auditor.model.entry import TRACES, Entry
from auditor.model.snapshot import Spec
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import Task

_WHOLE_SPEC = "spec"  # the ID of a claim on a whole spec whose list has no task to carry it


def _position(entry: Entry) -> tuple[int, str, int]:
    return entry["order"], entry["log"], entry["line"]


def _not_older(entry: Entry, than: Entry) -> bool:
    if "ts" in entry and "ts" in than:
        return entry["ts"] >= than["ts"]
    return _position(entry) >= _position(than)


def _last_words(entries: Sequence[Entry]) -> tuple[Entry | None, Entry | None, bool]:
    """The latest `done` that still counts, the trace that answers it, and whether the task is still an adopted one."""
    done = trace = None
    adopted = False
    for entry in entries:
        event = entry["event"]
        if event == "finalize_ok":
            # A bare finalize takes nothing away from a closure that has evidence.
            if "wording" in entry or trace is None or "wording" not in trace or trace["event"] != event:
                trace = entry
        elif event == "done":
            done, adopted = entry, False
            if trace and not _not_older(trace, entry):
                trace = None
        elif event == "finalize_skipped":
            trace = entry
            if entry.get("withdrawn"):
                done, adopted = None, False
        elif event == "adopted":
            adopted = True
    return done, trace, adopted


def compute_task_status(
    task: Task, entries: Sequence[Entry], spec_wide: Mapping[str, Entry], by_id: Mapping[str, Entry]
) -> TaskStatus:
    """`spec_wide` holds the latest `done` and the latest trace that name no task."""
    wide_done = spec_wide.get("done")
    done, trace, adopted = _last_words(sorted([*entries, wide_done], key=_position) if wide_done else entries)
    claimed = task.ticked or done is not None
    withdrawal = trace if trace and trace.get("withdrawn") else None
    if withdrawal and claimed:
        trace = None
    if trace is None and claimed and (wide := spec_wide.get("trace")):
        latest_word = done or withdrawal
        trace = wide if latest_word is None or _not_older(wide, latest_word) else None
    if trace and trace["event"] == "finalize_skipped":
        return TaskStatus(task, "skipped", "trace" if task.ticked else None, entries, done, trace)
    if not claimed:
        return TaskStatus(task, "open", None, entries, None, trace)
    if trace:
        return TaskStatus(task, "closed", proof_of(task, trace, by_id), entries, done, trace)
    return TaskStatus(task, "legacy" if adopted else "claimed", "claim", entries, done, None)


def spec_wide_entries(entries: Sequence[Entry]) -> dict[str, Entry]:
    return {
        "done" if entry["event"] == "done" else "trace": entry
        for entry in entries
        if "task" not in entry and (entry["event"] == "done" or entry["event"] in TRACES)
    }


def _unlisted_task(task_id: str, line: int) -> Task:
    return Task(task_id, task_id, line, "", False, False, "", "", (), ())


def compute_status(spec: Spec) -> SpecStatus:
    binding = Binding(spec.tasks, spec.entries)
    wide = spec_wide_entries(spec.entries)
    by_id = {entry["id"]: entry for entry in spec.entries if "id" in entry and entry["event"] not in TRACES}
    bound = binding.of_task
    statuses = [
        compute_task_status(task, bound.get(position, ()), wide, by_id) for position, task in enumerate(spec.tasks)
    ]
    for position, entry in binding.ambiguous.items():
        status = statuses[position]
        if not status.trace and (status.ticked or entry["event"] == "done"):
            statuses[position] = status._replace(ambiguous=entry)
    unlisted = binding.unlisted
    if not spec.tasks and "done" in wide:
        unlisted[_WHOLE_SPEC].insert(0, wide["done"])
    for entries in unlisted.values():
        claim = next((entry for entry in reversed(entries) if entry["event"] == "done"), None)
        if claim:
            task = _unlisted_task(claim.get("task", _WHOLE_SPEC), claim["line"])
            status = compute_task_status(task, entries, {"trace": wide["trace"]} if "trace" in wide else {}, by_id)
            if status.done:
                statuses.append(status._replace(listed=False))
    newest = next((entry["ts"] for entry in reversed(spec.entries) if "ts" in entry), None)
    return SpecStatus(spec, statuses, newest, by_id)
