"""What a change did to the tasks of its base, and what the base still asks of it."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from typing import NamedTuple

from auditor.judge.comparison import match_up, outline, pair_specs, pair_tasks
from auditor.judge.status import compute_task_status, spec_wide_entries
from auditor.model.entry import TRACES
from auditor.model.gate import DroppedTask, TaskKey
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import Tag, Task, id_key


class TaskMatch(NamedTuple):
    """A task of the base, and what it is now."""

    old_spec: SpecStatus
    old: TaskStatus
    path: str | None
    now: TaskStatus | None


def _prose(task: Task) -> str:
    return task.title.partition("(")[0].partition("（")[0].strip().casefold()


def match_tasks(before: Sequence[SpecStatus], after: Sequence[SpecStatus]) -> Iterator[TaskMatch]:
    """Unlike a closure, this follows a task through a rewording: by its words before any tag, or else by its ID."""
    old_outline, new_outline = outline(before), outline(after)
    earlier_path = pair_specs(old_outline, new_outline)
    moved_to = {old: new for new, old in earlier_path.items()}
    by_path = {spec.path: spec for spec in after}
    # A spec that moved and had every task reworded is still known by its folder's name.
    by_name = {spec.spec.name: spec for spec in after if spec.path not in earlier_path}
    for old_spec in before:
        spec = by_path[moved_to[old_spec.path]] if old_spec.path in moved_to else by_name.get(old_spec.spec.name)
        statuses = spec.statuses if spec else ()
        pairs = pair_tasks(old_outline[old_spec.path], new_outline[spec.path] if spec else ())
        keys: list[Callable[[Task], Hashable]] = [_prose, lambda task: id_key(task.label)]
        for key in keys:
            match_up(pairs, [key(each.task) for each in old_spec.statuses], [key(each.task) for each in statuses])
        now_at = {old: statuses[new] for new, old in pairs.items()}
        for position, old in enumerate(old_spec.statuses):
            yield TaskMatch(old_spec, old, spec.path if spec else None, now_at.get(position))


def dropped_tasks(matches: Sequence[TaskMatch], after: Sequence[SpecStatus], had_config: bool) -> Iterator[DroppedTask]:
    """Each way in which less is asked than before. Adopting old ticks is expected only of a first `init`."""
    skipped_before = set()
    for old_spec, old, path, now in matches:
        if now is None or path is None:
            if old.listed:
                yield DroppedTask(old_spec.path, old.id, old.title, "removed")
            continue
        if old.state == "skipped":
            skipped_before.add((path, now.id))
        if now.task.optional and not old.task.optional:
            yield DroppedTask(path, now.id, now.title, "made_optional")
        if lost := [str(tag) for tag in old.task.tags if tag not in now.task.tags]:
            yield DroppedTask(path, now.id, now.title, "tag_removed", " ".join(lost))
        if had_config and now.state == "legacy" and old.state != "legacy":
            yield DroppedTask(path, now.id, now.title, "adopted")
    for spec in after:
        for each in spec.tasks:
            if each.state == "skipped" and each.trace and (spec.path, each.id) not in skipped_before:
                yield DroppedTask(spec.path, each.id, each.title, "skipped", each.trace.get("reason"))


def lost_tags(matches: Sequence[TaskMatch], claims: Collection[TaskKey]) -> dict[TaskKey, list[Tag]]:
    return {
        (path, now.id): [tag for tag in old.task.tags if tag not in now.task.tags]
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
        wide = spec_wide_entries(
            [e for e in spec.spec.entries if e["event"] not in TRACES or e.get("ts") not in old_times]
        )
        statuses = list(spec.statuses)
        for position, each in enumerate(statuses):
            excused = each.state == "legacy" or (each.trace and "task" not in each.trace)
            if excused and (spec.path, each.id) in claims:
                entries = [entry for entry in each.entries if entry["event"] != "adopted"]
                statuses[position] = compute_task_status(each.task, entries, wide, spec.by_id)._replace(
                    listed=each.listed
                )
        yield spec._replace(statuses=statuses)
