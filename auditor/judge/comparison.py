"""Matches a project's tasks with those of an earlier state of it, to tell new claims from old ones."""

import posixpath
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from auditor.judge.numbering import Numbering, is_same_task, label_key
from auditor.model.spellings import earlier_wordings
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import id_key


class TaskFingerprint(NamedTuple):
    """Just enough of a task to know it again."""

    id: str
    wording: str
    claimed: bool
    done_at: int | None
    markdown: str = ""


Outline = Mapping[str, Sequence[TaskFingerprint]]  # by the path of each list


def _fingerprint(status: TaskStatus) -> TaskFingerprint:
    claimed = status.claims_done or bool(status.ambiguous)
    done_at = status.done["order"] if status.done else None
    return TaskFingerprint(status.id, status.task.wording, claimed, done_at, status.task.markdown)


def outline(specs: Sequence[SpecStatus]) -> dict[str, list[TaskFingerprint]]:
    return {spec.path: list(map(_fingerprint, spec.statuses)) for spec in specs}


def _as_worded_in(known: Collection[str], task: TaskFingerprint) -> TaskFingerprint:
    """The task with the known wording that it had before a formatter ran or a remark was added, if there is one."""
    if task.wording in known or not known:
        return task
    for wording in earlier_wordings(task.markdown):
        if wording in known:
            return task._replace(wording=wording)
    return task


def _wordings_of_lists_only_in(side: Outline, other: Outline) -> dict[str, set[str]]:
    return {path: {task.wording for task in side[path]} for path in side.keys() - other.keys()}


def _likeness_of_moves(before: Outline, after: Outline) -> dict[tuple[str, str], tuple[float, bool]]:
    """By new and old path, for each likely move: the share of tasks in common, and whether the name was kept."""
    vanished = _wordings_of_lists_only_in(before, after)
    vanished_with: dict[str, list[str]] = defaultdict(list)
    for old_path, wordings in vanished.items():
        for wording in wordings:
            vanished_with[wording].append(old_path)
    appeared = {}
    for path in after.keys() - before.keys():
        appeared[path] = {_as_worded_in(vanished_with, task).wording for task in after[path]}
    in_common: Counter[tuple[str, str]] = Counter()
    for new_path, wordings in appeared.items():
        for wording in wordings:
            for old_path in vanished_with.get(wording, ()):
                in_common[new_path, old_path] += 1
    likeness = {}
    for (new_path, old_path), shared in in_common.items():
        old_name = posixpath.basename(posixpath.dirname(old_path))
        # OpenSpec's archive puts a date before the folder's name.
        same_name = posixpath.dirname(new_path).endswith(old_name)
        share = shared / max(len(appeared[new_path]), len(vanished[old_path]))
        if same_name or share > 0.5:  # a "Write tests" in common does not make two specs one
            likeness[new_path, old_path] = (share, same_name)
    return likeness


def pair_specs(before: Outline, after: Outline) -> dict[str, str]:
    """For each list, its earlier path. A new list has moved from the vanished one that it is most like."""
    pairs = {path: path for path in after if path in before}
    likeness = _likeness_of_moves(before, after)
    moves = sorted(likeness)  # ties go by path
    moves.sort(key=lambda move: likeness[move], reverse=True)
    taken = set()
    for new_path, old_path in moves:
        if new_path not in pairs and old_path not in taken:
            pairs[new_path] = old_path
            taken.add(old_path)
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
    if [(task.id, task.wording) for task in before] == [(task.id, task.wording) for task in after]:
        return {position: position for position in range(len(after))}
    uses_before = Counter(task.wording for task in before)
    after = [_as_worded_in(uses_before, task) for task in after]
    uses_after = Counter(task.wording for task in after)
    old_numbering = Numbering(task.id for task in before)
    new_numbering = Numbering(task.id for task in after)

    def with_first_word(task: TaskFingerprint) -> Hashable:
        has_twins = uses_before[task.wording] > 1 or uses_after[task.wording] > 1
        if has_twins and new_numbering.is_word(task.id):
            return task.wording, label_key(task.id)
        return None

    def while_as_many(task: TaskFingerprint) -> Hashable:
        return task.wording if uses_before[task.wording] == uses_after[task.wording] else None

    pairs: dict[int, int] = {}
    match_up(pairs, [(task.wording, label_key(task.id)) for task in before], list(map(with_first_word, after)))
    keys: list[Callable[[TaskFingerprint], Hashable]] = [
        while_as_many,
        lambda task: (task.wording, id_key(task.id)),
        lambda task: task.wording,
    ]
    for key in keys:
        match_up(pairs, list(map(key, before)), list(map(key, after)))
    return {
        new: old
        for new, old in pairs.items()
        if is_same_task(before[old].id, old_numbering, after[new].id, new_numbering)
    }


def _is_old_claim(task: TaskFingerprint, earlier: TaskFingerprint) -> bool:
    claimed_again = task.done_at is not None and task.done_at != earlier.done_at
    return earlier.claimed and not claimed_again


def new_claims(before: Outline, after: Outline) -> Iterator[tuple[str, str]]:
    """The list and ID of each task that is claimed now and was not, or that the log has claimed again."""
    earlier_path = pair_specs(before, after)
    for path, tasks in after.items():
        earlier = before.get(earlier_path.get(path, ""), ())
        pairs = pair_tasks(earlier, tasks)
        for position, task in enumerate(tasks):
            if not task.claimed:
                continue
            if position not in pairs or not _is_old_claim(task, earlier[pairs[position]]):
                yield path, task.id
