"""Matches a project's tasks with those of an earlier state of it, to tell new claims from old ones."""

import posixpath
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from auditor.model.status import SpecStatus
from auditor.model.task import id_key


class TaskFingerprint(NamedTuple):
    """Just enough of a task to know it again."""

    id: str
    wording: str
    claimed: bool
    done_at: int | None


Outline = Mapping[str, Sequence[TaskFingerprint]]  # by the path of each list


def outline(specs: Sequence[SpecStatus]) -> dict[str, list[TaskFingerprint]]:
    return {
        spec.path: [
            TaskFingerprint(
                each.id,
                each.task.wording,
                each.claims_done or bool(each.ambiguous),
                each.done["order"] if each.done else None,
            )
            for each in spec.statuses
        ]
        for spec in specs
    }


def pair_specs(before: Outline, after: Outline) -> dict[str, str]:
    """For each list, its earlier path. A new list has moved from the vanished one that it is most like."""
    pairs = {path: path for path in after if path in before}
    vanished_with: dict[str, list[str]] = defaultdict(list)
    for path in before.keys() - after.keys():
        for wording in {task.wording for task in before[path]}:
            vanished_with[wording].append(path)
    scores: Counter[tuple[str, str]] = Counter()
    sizes_before, sizes_after = (
        {path: len({task.wording for task in each[path]}) for path in each} for each in (before, after)
    )
    for path in after.keys() - before.keys():
        for wording in {task.wording for task in after[path]}:
            for old in vanished_with.get(wording, ()):
                scores[path, old] += 1
    likeness = {}
    for (path, old), shared in scores.items():
        # OpenSpec's archive puts a date before the folder's name.
        same_name = posixpath.dirname(path).endswith(posixpath.basename(posixpath.dirname(old)))
        share = shared / max(sizes_after[path], sizes_before[old])
        if same_name or share > 0.5:  # a "Write tests" in common does not make two specs one
            likeness[path, old] = (share, same_name)
    taken = set()
    for path, old in sorted(sorted(likeness), key=likeness.__getitem__, reverse=True):
        if path not in pairs and old not in taken:
            pairs[path] = old
            taken.add(old)
    return pairs


def match_up(pairs: dict[int, int], before: Sequence[Hashable], after: Sequence[Hashable]) -> None:
    """Add to `pairs` (later position to earlier) the unpaired positions whose keys are equal, in order."""
    taken = set(pairs.values())
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for position, key in enumerate(before):
        if position not in taken and key:
            waiting[key].append(position)
    for position, key in enumerate(after):
        if position not in pairs and waiting.get(key):
            pairs[position] = waiting[key].popleft()


def pair_tasks(before: Sequence[TaskFingerprint], after: Sequence[TaskFingerprint]) -> dict[int, int]:
    """Tasks with one wording are paired in order while there are as many as before, and otherwise by ID."""
    pairs: dict[int, int] = {}
    uses_before, uses_after = (Counter(task.wording for task in side) for side in (before, after))
    keys: list[Callable[[TaskFingerprint], Hashable]] = [
        lambda task: uses_before[task.wording] == uses_after[task.wording] and task.wording,
        lambda task: (task.wording, id_key(task.id)),
        lambda task: task.wording,
    ]
    for key in keys:
        match_up(pairs, list(map(key, before)), list(map(key, after)))
    return pairs


def new_claims(before: Outline, after: Outline) -> Iterator[tuple[str, str]]:
    """The list and ID of each task that is claimed now and was not, or that the log has claimed again."""
    earlier_path = pair_specs(before, after)
    for path, tasks in after.items():
        earlier = before.get(earlier_path.get(path, ""), ())
        pairs = pair_tasks(earlier, tasks)
        for position, task in enumerate(tasks):
            was = earlier[pairs[position]] if position in pairs else None
            if task.claimed and not (was and was.claimed and task.done_at in (None, was.done_at)):
                yield path, task.id
