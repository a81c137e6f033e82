"""What keeps a task from taking a piece: another step, a stronger link, or a task that is still open."""

from collections.abc import Iterator, Sequence

from auditor.knockout.model import ChangeTask, Link, Piece
from auditor.knockout.owners.ownership import Ownership
from auditor.model.backing import Strength


def _claiming_code(so_far: Ownership) -> Iterator[ChangeTask]:
    return (task for task in so_far.may_own_code if task.claim)


def open_coders(so_far: Ownership) -> list[ChangeTask]:
    return [task for task in so_far.tasks if task.claim is None and task.writes_code]


def is_in_step(task: ChangeTask, piece: Piece, so_far: Ownership) -> bool:
    """Whether the piece was written while this task was being worked on."""
    if task.has_logged_links:
        return piece.key in task.logged_digests
    if task.step not in piece.steps:
        return False
    return not any(other.logged_digests.get(piece.key) == piece.digest for other in _claiming_code(so_far))


def is_another_steps(task: ChangeTask, piece: Piece, so_far: Ownership) -> bool:
    if is_in_step(task, piece, so_far):
        return False
    for other in _claiming_code(so_far):
        if other is task or not other.writes_code or not is_in_step(other, piece, so_far):
            continue
        # A task that says where its work is has no claim to what was committed with it elsewhere.
        files = so_far.of(other).files
        is_elsewhere = (files or other in so_far.naming_a_function) and piece.path not in files
        if other.has_logged_links or not is_elsewhere:
            return True
    return False


def is_free_for(task: ChangeTask, piece: Piece, so_far: Ownership) -> bool:
    """A later step may change a function that an earlier one owns, and then it is the work of both."""
    holders = so_far.holders(piece)
    if not holders:
        return True
    is_same_step = any(other.step == task.step and not other.has_logged_links for other in holders)
    return not is_same_step and task not in holders and is_in_step(task, piece, so_far)


def is_named_by_an_open_task(task: ChangeTask, piece: Piece, so_far: Ownership) -> bool:
    """Then it is not this task's, unless this task has nothing else to go by: it may be the one that came first."""
    has_other_code = so_far.of(task).pieces or task.part.new_routes or task in so_far.naming_a_function
    if not has_other_code or so_far.names(task, piece) or piece.key in task.logged_digests:
        return False
    return any(so_far.names(rival, piece) for rival in open_coders(so_far))


def links_to(piece: Piece, takers: Sequence[ChangeTask], rule: str, strength: Strength) -> Iterator[Link]:
    """Tasks of one step share a piece. Tasks of different steps each own what their step did to it."""
    takers = [task for task in takers if task.writes_code] or takers
    for task in takers:
        peers = [other for other in takers if other.step == task.step]
        yield Link(task, piece, rule, strength, is_shared=len(peers) > 1)
