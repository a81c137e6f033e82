"""What a change did to the tasks of its base, and what the base still asks of it."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from auditor.judge.comparison import match_up, outline, pair_specs, pair_tasks
from auditor.judge.status import compute_task_status, spec_wide_entries
from auditor.model.entry import TRACES
from auditor.model.gate import DroppedTask, RewordedTask
from auditor.model.spellings import earlier_wordings
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import Tag, Task, TaskKey, id_key


class TaskMatch(NamedTuple):
    """A task of the base, and what it is now."""

    old_spec: SpecStatus
    old: TaskStatus
    path: str | None
    now: TaskStatus | None


def _prose(task: Task) -> str:
    return task.title.partition("(")[0].partition("（")[0].strip().casefold()


def _label(task: Task) -> str:
    return id_key(task.label)


def _tags_lost(old: TaskStatus, now: TaskStatus) -> list[Tag]:
    return [tag for tag in old.task.tags if tag not in now.task.tags]


def _is_reworded(old: Task, now: Task) -> bool:
    return old.wording != now.wording and old.wording not in earlier_wordings(now.markdown)


def match_tasks(before: Sequence[SpecStatus], after: Sequence[SpecStatus]) -> Iterator[TaskMatch]:
    """Unlike a closure, this follows a task through a rewording: by its words before any tag, or else by its ID."""
    old_outline = outline(before)
    new_outline = outline(after)
    earlier_path = pair_specs(old_outline, new_outline)
    moved_to = {old: new for new, old in earlier_path.items()}
    by_path = {spec.path: spec for spec in after}
    # A spec that moved and had every task reworded is still known by its folder's name.
    by_name = {spec.spec.name: spec for spec in after if spec.path not in earlier_path}
    for old_spec in before:
        new_path = moved_to.get(old_spec.path)
        spec = by_path[new_path] if new_path else by_name.get(old_spec.spec.name)
        if spec is None:
            for old in old_spec.statuses:
                yield TaskMatch(old_spec, old, None, None)
            continue
        pairs = pair_tasks(old_outline[old_spec.path], new_outline[spec.path])
        for key in (_prose, _label):
            old_keys = [key(status.task) for status in old_spec.statuses]
            new_keys = [key(status.task) for status in spec.statuses]
            match_up(pairs, old_keys, new_keys)
        now_at = {old: spec.statuses[new] for new, old in pairs.items()}
        for position, old in enumerate(old_spec.statuses):
            yield TaskMatch(old_spec, old, spec.path, now_at.get(position))


def dropped_tasks(matches: Sequence[TaskMatch], after: Sequence[SpecStatus], had_config: bool) -> Iterator[DroppedTask]:
    """Each way in which less is asked than before. Adopting old ticks is expected only of a first `init`."""
    skipped_before = set()
    # A task may still be in the part of a list that could not be read.
    partly_read = {spec.path for spec in after if spec.spec.hides_claims and spec.spec.log_readable}
    for old_spec, old, path, now in matches:
        if now is None or path is None:
            if old.listed and path not in partly_read:
                yield DroppedTask(old_spec.path, old.id, old.title, "removed")
            continue
        if old.state == "skipped":
            skipped_before.add((path, now.id))
        if now.task.optional and not old.task.optional:
            yield DroppedTask(path, now.id, now.title, "made_optional")
        if lost := _tags_lost(old, now):
            yield DroppedTask(path, now.id, now.title, "tag_removed", " ".join(map(str, lost)))
        if had_config and now.state == "legacy" and old.state != "legacy":
            yield DroppedTask(path, now.id, now.title, "adopted")
    for spec in after:
        for status in spec.tasks:
            if status.state == "skipped" and status.trace and (spec.path, status.id) not in skipped_before:
                yield DroppedTask(spec.path, status.id, status.title, "skipped", status.trace.get("reason"))


def reworded_tasks(matches: Sequence[TaskMatch]) -> Iterator[RewordedTask]:
    for _, old, path, now in matches:
        if path and now and old.listed and now.listed and _is_reworded(old.task, now.task):
            yield RewordedTask(path, now.id, old.title, now.title)


def lost_tags(matches: Sequence[TaskMatch], claims: Collection[TaskKey]) -> dict[TaskKey, list[Tag]]:
    return {
        (path, now.id): _tags_lost(old, now)
        for _, old, path, now in matches
        if path and now and (path, now.id) in claims
    }


def without_excuses(
    specs: Sequence[SpecStatus], claims: Collection[TaskKey], base: Sequence[SpecStatus]
) -> Iterator[SpecStatus]:
    """The specs, where no new claim is adopted, or covered by a task-less finalize that the base already had."""
    earlier_path = pair_specs(outline(base), outline(specs))
    base_entries = {spec.path: spec.spec.entries for spec in base}
    for spec in specs:
        before = base_entries.get(earlier_path.get(spec.path, ""), ())
        old_times = {entry.get("ts") for entry in before if "task" not in entry and entry["event"] in TRACES}
        fresh = [
            entry for entry in spec.spec.entries if entry["event"] not in TRACES or entry.get("ts") not in old_times
        ]
        wide = spec_wide_entries(fresh)
        statuses = list(spec.statuses)
        for position, status in enumerate(statuses):
            excused = status.state == "legacy" or (status.trace and "task" not in status.trace)
            if excused and (spec.path, status.id) in claims:
                entries = [entry for entry in status.entries if entry["event"] != "adopted"]
                unexcused = compute_task_status(status.task, entries, wide, spec.by_id)
                statuses[position] = unexcused._replace(listed=status.listed)
        yield spec._replace(statuses=statuses)
