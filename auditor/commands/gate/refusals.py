"""What `finish` once refused, among the tasks that the gate could not prove."""

from collections.abc import Collection, Iterator, Sequence

from auditor.model.entry import Entry
from auditor.model.gate import PastRefusal
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import id_key


def _is_in_doubt(status: TaskStatus) -> bool:
    return status.backing is not None and status.backing.status != "proved"


def _refusals_to_show(spec: SpecStatus, old_entries: Collection[str]) -> Iterator[tuple[str, Entry]]:
    """Each with the ID that its task has now."""
    if not any(map(_is_in_doubt, spec.tasks)):
        return
    owners = {id(entry): status for status in spec.tasks for entry in status.entries}
    by_task_id = {id_key(status.id): status for status in spec.tasks}
    for entry in spec.spec.entries:
        if entry["event"] != "refused" or "task" not in entry:
            continue
        # An entry does not follow its task through a rewording, so the ID has to serve.
        owner = owners.get(id(entry)) or by_task_id.get(id_key(entry["task"]))
        if owner and _is_in_doubt(owner):
            yield owner.id, entry
        elif owner is None and entry.get("id") not in old_entries:  # it may be any of them, under a new ID too
            yield entry["task"], entry


def past_refusals(specs: Sequence[SpecStatus], old_entries: Collection[str]) -> list[PastRefusal]:
    """`specs` have their fresh backing. A refusal that was repeated word for word is given once."""
    refusals = {}
    for spec in specs:
        for task_id, entry in _refusals_to_show(spec, old_entries):
            title = entry.get("title", "")
            reason = entry.get("reason", "")
            refusal = PastRefusal(spec.path, task_id, title, reason, entry.get("ts"))
            refusals[spec.path, task_id, title, reason] = refusal
    return list(refusals.values())
