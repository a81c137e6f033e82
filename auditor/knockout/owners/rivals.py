"""What keeps a task from taking a piece: another task's turn, a stronger link, or words that fit another better."""

from collections.abc import Iterator, Sequence

from auditor.knockout.model import ChangedTest, ChangeTask, Link, Piece, Target
from auditor.knockout.owners.fit import CLEARLY_BETTER
from auditor.knockout.owners.ownership import Ownership
from auditor.model.backing import Strength


def _says_its_work_is_elsewhere(task: ChangeTask, piece: Piece, so_far: Ownership) -> bool:
    files = so_far.places.files_of(task)
    return bool(files or so_far.of(task).names_its_code) and piece.path not in files


def is_of_another_turn(task: ChangeTask, piece: Piece, so_far: Ownership) -> bool:
    """Whether it was written while another code task was being worked on, and not this one."""
    turns = so_far.turns
    if turns.wrote(task, piece):
        return False
    if any(other.writes_code and piece.key in other.logged_links.get("own", {}) for other in turns.closed_with(piece)):
        return True
    writers = (other for step in piece.steps for other in turns.coders_in_step(step) if turns.wrote(other, piece))
    # A task that was closed without it has had its turn, whatever the others say of their work.
    return any(task.has_logged_links or not _says_its_work_is_elsewhere(other, piece, so_far) for other in writers)


def came_after_its_turn(task: ChangeTask, piece: Piece, so_far: Ownership) -> bool:
    """Work is often done before its task's turn. What comes in a later task's turn is that task's."""
    if not task.claim or not is_of_another_turn(task, piece, so_far):
        return False
    return task.has_logged_links or all(step > (task.step or 0) for step in piece.steps)


def is_free_for(task: ChangeTask, piece: Piece, so_far: Ownership) -> bool:
    """A task may change a function that another wrote in an earlier turn, and then it is the work of both."""
    holders = [link.task for link in so_far.links_to(piece) if link.task is not task and not link.statements]
    if not holders:
        return True
    turn = so_far.turns.turn_of(task, piece)
    their_turns = {so_far.turns.turn_of(holder, piece) for holder in holders}
    return turn is not None and turn not in their_turns and their_turns != {None}


def clearly_best(tasks: Sequence[ChangeTask], target: Target, so_far: Ownership) -> ChangeTask | None:
    """The one whose words fit it clearly better than the others' do."""
    fits = {task: so_far.fits.between(task, target) for task in tasks}
    ranks = {task: fit.share * fit.closeness for task, fit in fits.items()}
    best = max(ranks, key=ranks.__getitem__, default=None)
    if best is None or not (rank := ranks.pop(best)):
        return None
    return best if rank >= CLEARLY_BETTER * max(ranks.values(), default=0) else None


def logged_links_to(target: Piece | ChangedTest, takers: Sequence[ChangeTask]) -> Iterator[Link]:
    """The log makes no link stronger than `finish` found it to be."""
    for task in takers:
        was_matched = target.key in task.logged_links.get("matched", ())
        yield Link(task, target, "logged", "matched" if was_matched else "observed", is_shared=len(takers) > 1)


def links_to(target: Target, takers: Sequence[ChangeTask], rule: str, strength: Strength) -> Iterator[Link]:
    for task in takers:
        yield Link(task, target, rule, strength, is_shared=len(takers) > 1)
