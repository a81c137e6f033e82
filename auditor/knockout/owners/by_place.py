"""The rule that links a task to the code in a class, a file or a folder that it names."""

from collections.abc import Iterator, Sequence

from auditor.knockout.model import ChangeTask, Link, Piece, Target
from auditor.knockout.owners import rivals
from auditor.knockout.owners.fit import FAIR_SHARE
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.owners.routes import absent_routes


def _places_holding(piece: Piece, so_far: Ownership) -> Iterator[tuple[str, list[ChangeTask], list[ChangeTask]]]:
    """The narrowest first: what it is, the tasks that name it, and those that say they make it."""
    for holder in reversed(piece.definition.name.split(".")[:-1]):
        namers = so_far.places.namers_of_class(holder)
        yield "class", namers, [task for task in namers if holder in task.part.made]
    namers = so_far.places.rivals_for(piece.path)
    yield "file", namers, [task for task in namers if so_far.places.makes(task, piece.path)]
    yield "folder", [task for task in so_far.places.namers_of_folder_of(piece.path) if task.writes_code], []


def task_of_its_place(piece: Piece, so_far: Ownership) -> ChangeTask | None:
    """The claimed task that makes the piece's class or file, or that alone names it and names no code."""
    for _, namers, makers in _places_holding(piece, so_far):
        claiming = [task for task in makers or namers if task.claim and task.writes_code]
        if claiming:
            goes_by_place = makers or not so_far.of(claiming[0]).names_its_code
            return claiming[0] if len(claiming) == 1 and goes_by_place else None
    return None


def link_by_file(task: ChangeTask, target: Target, so_far: Ownership) -> Link:
    """For a task that names its file or its folder."""
    if target.path in so_far.places.stand_ins[task]:
        return Link(task, target, "in_like_named_file", "matched")
    rule = "in_named_file" if target.path in so_far.places.files_of(task) else "in_named_folder"
    return Link(task, target, rule, "named")


def _link_in_place(
    piece: Piece, place: str, namers: Sequence[ChangeTask], makers: Sequence[ChangeTask], so_far: Ownership
) -> Link | None:
    wanting = [task for task in namers if not (so_far.has_code(task) and so_far.of(task).names_its_code)]
    best = rivals.clearly_best(namers, piece, so_far) if len(namers) > 1 else None
    if best and so_far.fits.between(best, piece).share >= FAIR_SHARE and best not in makers:
        return Link(best, piece, "matched_in_its_place", "matched")
    is_new_member = piece.is_new and place == "class"
    takers = makers or (namers if wanting or is_new_member else [])
    if len(takers) != 1:
        return None
    if place == "class":
        return Link(takers[0], piece, "in_named_class", "named")
    return link_by_file(takers[0], piece, so_far)


def _may_own(task: ChangeTask, piece: Piece) -> bool:
    """Docs may be kept as data in code."""
    return task.may_own_code or (task.part.kind == "docs" and piece.definition.kind == "value")


def in_named_place(so_far: Ownership) -> Iterator[Link]:
    """A task that names its own functions does not take the rest of their file, unless it makes that file."""
    # Where a task's route is absent, what changed in its file is something else.
    misplaced = {task for task in so_far.may_own_code if absent_routes(task, so_far.change)}
    for piece in so_far.change.pieces:
        holders = so_far.links_to(piece)
        if any(link.strength != "matched" or link.is_shared for link in holders):
            continue
        for place, namers, makers in _places_holding(piece, so_far):
            namers = [task for task in namers if _may_own(task, piece) and task not in misplaced]
            namers = [task for task in namers if not rivals.is_of_another_turn(task, piece, so_far)]
            namers = [task for task in namers if task.claim] or namers
            namers = [task for task in namers if task.writes_code] or namers
            makers = [task for task in makers if task in namers]
            link = _link_in_place(piece, place, namers, makers, so_far)
            if link and all(held.task is link.task for held in holders):  # words may have found it first
                yield link
            if link or len(namers) > 1:
                break
