"""Works out each task's state from its box and its entries."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from auditor.judge.backing import logged_backing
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
    done = None
    trace = None
    adopted = False
    for entry in entries:
        event = entry["event"]
        if event == "finalize_ok":
            # A bare finalize takes nothing away from a closure that has evidence.
            has_evidence = trace is not None and trace["event"] == "finalize_ok" and "wording" in trace
            if "wording" in entry or not has_evidence:
                trace = entry
        elif event == "done":
            done = entry
            adopted = False
            if trace and not _not_older(trace, entry):
                trace = None
        elif event == "finalize_skipped":
            trace = entry
            if entry.get("withdrawn"):
                done = None
                adopted = False
        elif event == "adopted":
            adopted = True
    return done, trace, adopted


def compute_task_status(
    task: Task, entries: Sequence[Entry], spec_wide: Mapping[str, Entry], by_id: Mapping[str, Entry]
) -> TaskStatus:
    """`spec_wide` holds the latest `done` and the latest trace that name no task."""
    story = entries
    if "done" in spec_wide:
        story = sorted([*entries, spec_wide["done"]], key=_position)
    done, trace, adopted = _last_words(story)
    claimed = task.ticked or done is not None
    withdrawal = trace if trace and trace.get("withdrawn") else None
    if withdrawal and claimed:
        trace = None
    if trace is None and claimed and "trace" in spec_wide:
        latest_word = done or withdrawal
        if latest_word is None or _not_older(spec_wide["trace"], latest_word):
            trace = spec_wide["trace"]
    if trace and trace["event"] == "finalize_skipped" and not (trace is withdrawal and trace.get("reopened")):
        return TaskStatus(task, "skipped", "trace" if task.ticked else None, entries, done, trace)
    if not claimed:
        return TaskStatus(task, "open", None, entries, None, trace)
    if trace:
        backing = logged_backing(trace) if "backing" in trace else None
        proof = proof_of(task, trace, by_id, backing)
        # Most tasks end here, and this takes half the time of TaskStatus().
        return tuple.__new__(TaskStatus, (task, "closed", proof, entries, done, trace, None, True, backing))
    return TaskStatus(task, "legacy" if adopted else "claimed", "claim", entries, done, None)


def spec_wide_entries(entries: Sequence[Entry]) -> dict[str, Entry]:
    """The latest `done` and the latest trace that name no task."""
    latest = {}
    for entry in entries:
        if "task" in entry:
            continue
        if entry["event"] == "done":
            latest["done"] = entry
        elif entry["event"] in TRACES:
            latest["trace"] = entry
    return latest


def _unlisted_task(task_id: str, line: int) -> Task:
    return Task(
        id=task_id,
        label=task_id,
        line=line,
        title="",
        ticked=False,
        optional=False,
        wording="",
        context="",
        tags=(),
        children=(),
    )


def _unlisted_claims(
    groups: Iterable[Sequence[Entry]], spec_wide: Mapping[str, Entry], by_id: Mapping[str, Entry]
) -> Iterator[TaskStatus]:
    """Each group holds the entries of one ID that the list lacks. A spec-wide `done` does not claim such an ID."""
    wide_trace = {"trace": spec_wide["trace"]} if "trace" in spec_wide else {}
    for entries in groups:
        claims = [entry for entry in entries if entry["event"] == "done"]
        if not claims:
            continue
        task = _unlisted_task(claims[-1].get("task", _WHOLE_SPEC), claims[-1]["line"])
        status = compute_task_status(task, entries, wide_trace, by_id)
        if status.done:
            yield status._replace(listed=False)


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
    is_list_unread = not spec.tasks and spec.log_readable and spec.hides_claims
    if not is_list_unread:
        statuses.extend(_unlisted_claims(unlisted.values(), wide, by_id))
    newest = next((entry["ts"] for entry in reversed(spec.entries) if "ts" in entry), None)
    return SpecStatus(spec, statuses, newest, by_id)
