"""Rules for the code that no task names. It goes by when it was written, and by what it stands beside."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from auditor.knockout.model import ChangeTask, Link
from auditor.knockout.owners import rivals
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.owners.wishes import Wishes, wishes_of_open_tasks


def logged(so_far: Ownership) -> Iterator[Link]:
    """What `finish` found when it closed the task. Two closures own the same text only in a forged log."""
    for piece in so_far.change.pieces:
        by_turn = defaultdict(list)
        for task in so_far.turns.closed_with(piece):
            if task.may_own_code and piece.key in task.logged_links.get("own", {}):
                by_turn[task.logged_digests[piece.key]].append(task)
        for tasks in by_turn.values():
            # Tasks that were closed together own one function only by their statements, which are found again.
            tasks = [task for task in tasks if rivals.is_free_for(task, piece, so_far)]
            yield from rivals.logged_links_to(piece, tasks)


def _only_task_of_step(step: int, so_far: Ownership) -> ChangeTask | None:
    tasks = so_far.turns.coders_in_step(step)
    if not tasks:
        tasks = [task for task in so_far.turns.in_step(step) if task.may_own_code and not task.has_logged_links]
    return tasks[0] if len(tasks) == 1 else None


def in_own_step(so_far: Ownership) -> Iterator[Link]:
    wishes = wishes_of_open_tasks(so_far)
    only_tasks = {step: _only_task_of_step(step, so_far) for step in {task.step or 0 for task in so_far.claiming}}
    for piece in so_far.change.pieces:
        for task in filter(None, map(only_tasks.get, piece.steps)):
            if not so_far.turns.wrote(task, piece) or not rivals.is_free_for(task, piece, so_far):
                continue
            if piece in so_far.of(task).own or not wishes.keep_from(task, piece):
                yield Link(task, piece, "in_own_step", "observed")


def _tasks_with_code_in(so_far: Ownership) -> Mapping[str, list[ChangeTask]]:
    by_path = defaultdict(list)
    for task in so_far.tasks:
        for path in so_far.of(task).paths_with_its_code:
            by_path[path].append(task)
    return by_path


def in_its_new_file(so_far: Ownership) -> Iterator[Link]:
    """The rest of a new file goes with the only task that has code there."""
    by_path = _tasks_with_code_in(so_far)
    wishes = Wishes(so_far.tasks, so_far)
    for piece in so_far.unowned:
        tasks = by_path.get(piece.path, [])
        if len(tasks) != 1 or so_far.change.files[piece.path].how != "added":
            continue
        [task] = tasks
        is_wanted = wishes.tasks and not so_far.fits.between(task, piece).share
        if not (is_wanted or wishes.keep_from(task, piece) or rivals.is_of_another_turn(task, piece, so_far)):
            yield Link(task, piece, "in_its_new_file", "matched")
