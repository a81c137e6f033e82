"""Decides which task each log entry is about.

An entry with a wording belongs to the task with that wording, and to one task only. An entry without one binds by ID.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from auditor.model.entry import TRACES, Entry
from auditor.model.task import Task, generated_id, id_key


class TaskIndex:
    """Positions in a list, by wording and by ID."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.tasks = tasks
        self.by_wording: dict[str, list[int]] = {}
        for position, task in enumerate(tasks):
            self.by_wording.setdefault(task.wording, []).append(position)

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        by_key = defaultdict(list)
        for position, task in enumerate(self.tasks):
            for key in {id_key(task.id), id_key(task.label)} - {""}:
                by_key[key].append(position)
        return by_key

    def with_id(self, task_id: str) -> list[int]:
        return self._by_key.get(id_key(task_id), [])


def _place_among_twins(entries: list[Entry], twins: list[int], tasks: Sequence[Task]) -> list[int | None]:
    """For entries of one wording that several tasks share, or once shared, the position of each one's task."""
    by_key: dict[str, int] = {}
    for position in reversed(twins):
        task = tasks[position]
        for name in (task.label, generated_id(task.label, task.wording, task.context), task.id):
            by_key[id_key(name)] = position
    by_id = [by_key.get(id_key(entry["task"])) for entry in entries]
    if None not in by_id:
        return by_id
    # An ID has gone, so the list was renumbered, and an ID that is still there may be another twin's now.
    unmatched = by_id.count(None) == len(by_id)
    first_ticked = next((position for position in twins if tasks[position].ticked), twins[0])
    places = []
    for entry, place in zip(entries, by_id, strict=True):
        nth, of = entry.get("twin", (1, 1))
        if nth <= of == len(twins):
            place = twins[nth - 1]
        elif of == 1 and unmatched:
            place = first_ticked
        places.append(place)
    return places


class Binding:
    def __init__(self, tasks: Sequence[Task], entries: Sequence[Entry]) -> None:
        self.of_task: dict[int, list[Entry]] = defaultdict(list)
        self.unlisted: dict[str, list[Entry]] = defaultdict(list)
        self.ambiguous: dict[int, Entry] = {}
        self._index = TaskIndex(tasks)
        entries = [entry for entry in entries if "task" in entry]
        places = self._places_by_wording(entries)
        # An entry that only has an ID follows the next trace of that ID, so both survive a later renumbering.
        next_trace: dict[str, int | None] = {}
        ambiguous: dict[str, Entry] = {}
        all_placed = None not in places
        for entry, place in zip(reversed(entries), reversed(places), strict=True):
            if not all_placed:
                task_id = entry["task"]
                key = id_key(task_id)
                if "wording" in entry and entry["event"] in TRACES:
                    next_trace[key] = place
                elif place is None and key in next_trace and entry["event"] not in TRACES:
                    place = next_trace[key]
                elif place is None and ("wording" not in entry or entry["event"] == "done"):
                    candidates = self._index.with_id(task_id)
                    if not candidates:
                        self.unlisted[key].append(entry)
                    elif len(candidates) == 1:
                        place = candidates[0]
                    elif entry["event"] == "done" or entry["event"] in TRACES:
                        ambiguous.setdefault(key, entry)
            if place is not None:
                self.of_task[place].append(entry)
        for newest_first in (*self.of_task.values(), *self.unlisted.values()):
            newest_first.reverse()
        for key, entry in ambiguous.items():
            self.ambiguous.update(dict.fromkeys(self._index.with_id(key), entry))

    def _places_by_wording(self, entries: Sequence[Entry]) -> list[int | None]:
        by_wording = self._index.by_wording
        places: list[int | None] = [None] * len(entries)
        shared: dict[str, list[int]] = defaultdict(list)
        for number, entry in enumerate(entries):
            wording = entry.get("wording", "")
            twins = by_wording.get(wording)
            if twins and len(twins) == 1 and "twin" not in entry:
                places[number] = twins[0]
            elif twins:
                shared[wording].append(number)
        for wording, numbers in shared.items():
            found = _place_among_twins([entries[n] for n in numbers], by_wording[wording], self._index.tasks)
            for number, place in zip(numbers, found, strict=True):
                places[number] = place
        return places
