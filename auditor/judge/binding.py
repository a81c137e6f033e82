"""Decides which task each log entry is about.

An entry with a wording belongs to the task with that wording, and to one task only. An entry without one binds by ID.
A wording leaves out the label, so an entry does not follow a change of label that is no renumbering.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from auditor.judge.numbering import Numbering, is_same_task
from auditor.model.entry import TRACES, Entry
from auditor.model.spellings import earlier_wordings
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


def _place_among_twins(
    entries: list[Entry], twins: list[int], tasks: Sequence[Task], numbering: Numbering
) -> list[int | None]:
    """For entries of one wording that several tasks share, or once shared, the position of each one's task."""
    by_key: dict[str, int] = {}
    for position in reversed(twins):
        task = tasks[position]
        for name in (task.label, generated_id(task.label, entries[0]["wording"], task.context), task.id):
            by_key[id_key(name)] = position
    places_by_id = [by_key.get(id_key(entry["task"])) for entry in entries]
    if None not in places_by_id:
        return places_by_id
    # An ID has gone, so the list was renumbered, and an ID that is still there may be another twin's now.
    every_id_has_gone = all(place is None for place in places_by_id)
    first_ticked = next((position for position in twins if tasks[position].ticked), twins[0])
    places: list[int | None] = []
    for entry, place in zip(entries, places_by_id, strict=True):
        rank, twins_then = entry.get("twin", (1, 1))
        if place is not None and numbering.is_word(tasks[place].id):
            places.append(place)  # renumbering does not move a word such as `IPv6`
        elif rank <= twins_then == len(twins):
            places.append(twins[rank - 1])
        elif twins_then == 1 and every_id_has_gone:
            places.append(first_ticked)
        else:
            places.append(place)
    return places


def _places_if_unchanged(tasks: Sequence[Task], entries: Sequence[Entry]) -> list[int | None] | None:
    """The usual case, quickly: there are no twins, and each entry has the very ID and wording of a task."""
    position_of = {task.wording: position for position, task in enumerate(tasks)}
    if len(position_of) < len(tasks):
        return None
    places: list[int | None] = []
    for entry in entries:
        position = position_of.get(entry.get("wording", ""))
        if position is None or entry["task"] != tasks[position].id or "twin" in entry:
            return None
        places.append(position)
    return places


class Binding:
    def __init__(self, tasks: Sequence[Task], entries: Sequence[Entry]) -> None:
        self.of_task: dict[int, list[Entry]] = defaultdict(list)
        self.unlisted: dict[str, list[Entry]] = defaultdict(list)
        self.ambiguous: dict[int, Entry] = {}
        self._tasks = tasks
        task_entries = [entry for entry in entries if "task" in entry]
        places = _places_if_unchanged(tasks, task_entries)
        if places is None:
            places = self._places_by_wording(task_entries)
        if None in places:
            self._place_the_rest_by_id(task_entries, places)
        for entry, place in zip(task_entries, places, strict=True):
            if place is not None:
                self.of_task[place].append(entry)

    @cached_property
    def _index(self) -> TaskIndex:
        return TaskIndex(self._tasks)

    def _with_earlier_wordings(self, entries: Sequence[Entry]) -> dict[str, list[int]]:
        """Positions by wording, where a task that was only formatted or remarked on also has its logged wording."""
        tasks = self._tasks
        exact = self._index.by_wording
        logged = {(entry["task"], entry["wording"]) for entry in entries if "wording" in entry}
        astray = logged.difference((task.id, task.wording) for task in tasks)
        if not astray:
            return exact
        astray_ids = {task_id for task_id, _ in astray}
        astray_wordings = {wording for _, wording in astray}
        logged_wordings = {wording for _, wording in logged}
        by_wording = dict(exact)
        added: dict[str, list[int]] = defaultdict(list)
        for position, task in enumerate(tasks):
            has_own_entries = task.wording in logged_wordings
            if task.label and task.id not in astray_ids and (has_own_entries or not task.ticked):
                continue
            for wording in astray_wordings.intersection(earlier_wordings(task.markdown)):
                if wording != task.wording and not (has_own_entries and wording in exact):
                    added[wording].append(position)
        for wording, positions in added.items():
            by_wording[wording] = sorted([*exact.get(wording, ()), *positions])
        return by_wording

    def _places_by_wording(self, entries: Sequence[Entry]) -> list[int | None]:
        tasks = self._tasks
        by_wording = self._with_earlier_wordings(entries)
        logged = Numbering(entry["task"] for entry in entries if "wording" in entry)
        listed = Numbering(task.id for task in tasks)
        places: list[int | None] = [None] * len(entries)
        shared: dict[str, list[int]] = defaultdict(list)
        for number, entry in enumerate(entries):
            wording = entry.get("wording", "")
            twins = by_wording.get(wording)
            if not twins:
                continue
            if len(twins) > 1 or "twin" in entry:
                shared[wording].append(number)
                continue
            task_id = tasks[twins[0]].id
            if entry["task"] == task_id or is_same_task(entry["task"], logged, task_id, listed):
                places[number] = twins[0]
        for wording, numbers in shared.items():
            found = _place_among_twins([entries[number] for number in numbers], by_wording[wording], tasks, listed)
            for number, place in zip(numbers, found, strict=True):
                if place is not None and is_same_task(entries[number]["task"], logged, tasks[place].id, listed):
                    places[number] = place
        return places

    def _place_the_rest_by_id(self, entries: Sequence[Entry], places: list[int | None]) -> None:
        """Fills in `places`, and notes the entries whose ID names no task, or several."""
        # An entry that only has an ID follows the next trace of that ID, so both survive a later renumbering.
        next_trace: dict[str, int | None] = {}
        ambiguous: dict[str, Entry] = {}
        for number in reversed(range(len(entries))):
            entry = entries[number]
            key = id_key(entry["task"])
            is_trace = entry["event"] in TRACES
            if is_trace and "wording" in entry:
                next_trace[key] = places[number]
            elif places[number] is not None:
                continue
            elif key in next_trace and not is_trace:
                places[number] = next_trace[key]
            elif "wording" not in entry or entry["event"] == "done":
                candidates = self._index.with_id(entry["task"])
                if not candidates:
                    self.unlisted[key].append(entry)
                elif len(candidates) == 1:
                    places[number] = candidates[0]
                elif is_trace or entry["event"] == "done":
                    ambiguous.setdefault(key, entry)
        for newest_first in self.unlisted.values():
            newest_first.reverse()
        for key, entry in ambiguous.items():
            for position in self._index.with_id(key):
                self.ambiguous[position] = entry
