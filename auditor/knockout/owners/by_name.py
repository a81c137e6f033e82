"""Rules that link a task to the code that it declares or names."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from auditor.knockout.languages.shape import Definition
from auditor.knockout.model import Change, ChangeTask, Link, Piece
from auditor.knockout.owners import rivals
from auditor.knockout.owners.by_place import task_of_its_place
from auditor.knockout.owners.marks import tasks_marked_in
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.wording.naming import is_named, last_part, means, own_name
from auditor.knockout.wording.words import folded, stems


class Naming(IntEnum):
    """How a task names a piece, the strongest first."""

    MAKES_IT = 0  # "Create X"
    IN_TITLE = 1
    IS_TO_MAKE_IT = 2  # an open task says "Create X"
    IN_BULLETS = 3
    ABOVE = 4  # in its heading or its parent
    BY_ITS_ID = 5  # in a comment in the piece
    IS_TO_CHANGE_IT = 6  # an open task names it
    ONLY_USES_IT = 7


class Namer(NamedTuple):
    task: ChangeTask
    naming: Naming


def _spellings(definition: Definition) -> set[str]:
    return {folded(name) for name in (last_part(definition.name), *definition.called_as)}


def _names_with_namings(task: ChangeTask) -> Iterator[tuple[str, Naming]]:
    part = task.part
    for name in part.made:
        yield name, Naming.MAKES_IT
    for names, naming in ((part.title_names, Naming.IN_TITLE), (part.names, Naming.IN_BULLETS)):
        yield from ((name, Naming.ONLY_USES_IT if name in part.used else naming) for name in names)
    for name in part.names_above:
        yield name, Naming.ABOVE


def _is_the_one_meant(name: str, piece: Piece, task: ChangeTask, so_far: Ownership) -> bool:
    """Many classes may have a `run`. Where the task's own class or files have one, that is the one it means."""
    definition = piece.definition
    is_respelt = folded(name) == folded(own_name(definition)) and len(stems(name)) > 1
    if not means(name, definition) and not is_respelt:
        return False
    holders = [
        holder for holder in task.part.title_names if f"{holder}.{last_part(name)}" in so_far.change.names_of_pieces
    ]
    if holders:
        return definition.name.rpartition(".")[0] in holders
    files = so_far.places.files_of(task)
    if piece.path in files:
        return True
    outlines = [so_far.change.outlines[path] for path in files if path in so_far.change.outlines]
    namesakes = (own_name(definition), last_part(name))  # the second is its class, where the task names that
    return not any(own_name(found) in namesakes for outline in outlines for found in outline.definitions)


def _is_field_of_a_new_class(piece: Piece, change: Change) -> bool:
    return piece.is_new and not piece.is_function and piece.definition.name.rpartition(".")[0] in change.names_of_pieces


def _as_it_stands(naming: Naming, task: ChangeTask, piece: Piece) -> Naming:
    if naming == Naming.MAKES_IT and not piece.is_new:
        naming = Naming.IN_TITLE
    if task.claim or naming == Naming.ONLY_USES_IT:
        return naming
    return Naming.IS_TO_MAKE_IT if naming == Naming.MAKES_IT else Naming.IS_TO_CHANGE_IT


def namers_by_piece(so_far: Ownership) -> Mapping[Piece, list[Namer]]:
    by_spelling = defaultdict(list)
    by_words = defaultdict(list)
    for piece in so_far.change.pieces:
        for spelling in _spellings(piece.definition):
            by_spelling[spelling].append(piece)
        if piece.is_function and piece.is_new:
            by_words[stems(own_name(piece.definition))].append(piece)
    found: dict[Piece, dict[ChangeTask, Naming]] = defaultdict(dict)

    def note(task: ChangeTask, piece: Piece, naming: Naming) -> None:
        files = so_far.places.files_of(task) if task.part.title_paths else {}
        if files and piece.path not in files and naming not in (Naming.MAKES_IT, Naming.BY_ITS_ID):
            naming = Naming.ONLY_USES_IT  # it has said that its work is elsewhere
        if _is_field_of_a_new_class(piece, so_far.change) and naming != Naming.MAKES_IT:
            naming = Naming.ONLY_USES_IT
        naming = _as_it_stands(naming, task, piece)
        # Whatever a task calls itself, a function that it says it makes is its own.
        if (task.may_own_code or naming == Naming.MAKES_IT) and not task.owns_nothing:
            found[piece][task] = min(naming, found[piece].get(task, naming))

    for task in so_far.tasks:
        for name, naming in _names_with_namings(task):
            for piece in by_spelling.get(folded(name if name.startswith("/") else last_part(name)), ()):
                if _is_the_one_meant(name, piece, task, so_far):
                    note(task, piece, naming)
        if title := stems(task.part.text.title):  # "Implement the export" names `export` as well as backticks would
            for piece in by_words.get(title, ()):
                note(task, piece, Naming.IN_TITLE)
    for task, piece in tasks_marked_in(so_far.change.pieces, so_far.tasks):
        note(task, piece, Naming.BY_ITS_ID)
    return {piece: [Namer(*item) for item in namers.items()] for piece, namers in found.items()}


def _link(namer: Namer, piece: Piece, is_shared: bool) -> Link:
    if namer.naming == Naming.BY_ITS_ID:
        return Link(namer.task, piece, "has_its_id", "declared", is_shared)
    return Link(namer.task, piece, "named_above" if namer.naming == Naming.ABOVE else "named", "named", is_shared)


def _strongest(namers: Sequence[Namer]) -> list[Namer]:
    best = min(namer.naming for namer in namers)
    strongest = [namer for namer in namers if namer.naming == best]
    return [namer for namer in strongest if namer.task.writes_code] or strongest


def _winners(piece: Piece, namers: Sequence[Namer], so_far: Ownership) -> list[list[Namer]]:
    """Those of each turn. Where all the work was done in one task's turn, a stronger naming still wins it."""
    by_turn = defaultdict(list)
    for namer in namers:
        by_turn[so_far.turns.turn_of(namer.task, piece)].append(namer)
    in_no_turn = by_turn.pop(None, [])
    winners = [_strongest(of_turn) for of_turn in by_turn.values()]
    if in_no_turn and (not winners or (len(winners) == 1 and _strongest(in_no_turn)[0].naming < winners[0][0].naming)):
        return [_strongest(in_no_turn)]
    return winners


def named(so_far: Ownership) -> Iterator[Link]:
    for piece, namers in namers_by_piece(so_far).items():
        namers = [namer for namer in namers if namer.naming < Naming.IS_TO_CHANGE_IT]
        namers = [namer for namer in namers if not rivals.came_after_its_turn(namer.task, piece, so_far)]
        for winners in _winners(piece, namers, so_far):
            yield from (_link(namer, piece, is_shared=len(winners) > 1) for namer in winners)


def named_in_passing(so_far: Ownership) -> Iterator[Link]:
    """ "Round using `to_cents()`" is all that names that function. If it is new, it is that task's."""
    for piece, namers in namers_by_piece(so_far).items():
        if piece.is_new and not so_far.is_held_whole(piece):
            tasks = [namer.task for namer in namers if namer.task.claim and not so_far.places.namers_of(piece.path)]
            tasks = [task for task in tasks if not rivals.is_of_another_turn(task, piece, so_far)]
            yield from rivals.links_to(piece, tasks, "named", "named")


def _meant_by(pointer: str, change: Change) -> list[Piece]:
    """What PATH or PATH::NAME means: the changed code there, or else the functions that were there before."""
    path, _, name = pointer.partition("::")

    def is_meant(piece: Piece) -> bool:
        is_in_place = piece.path == path or piece.path.startswith(f"{path}/")
        return is_in_place and (not name or f".{name}." in f".{piece.definition.name}.")

    return list(filter(is_meant, change.pieces)) or list(filter(is_meant, change.older_functions.get(path, ())))


def pieces_pointed_at(task: ChangeTask, change: Change) -> list[Piece]:
    return list({piece.key: piece for pointer in task.pointers for piece in _meant_by(pointer, change)}.values())


def pointed_at(so_far: Ownership) -> Iterator[Link]:
    """--code takes no code that is another task's by name, or that another task pointed at first."""
    pointing = defaultdict(list)
    for task in so_far.tasks:
        for piece in pieces_pointed_at(task, so_far.change):
            by_place = task_of_its_place(piece, so_far)
            is_anothers = by_place not in (None, task) and piece.path not in so_far.places.files_of(task)
            is_own_edit = so_far.turns.wrote(task, piece) and by_place and by_place.step != task.step
            if rivals.is_free_for(task, piece, so_far) and (not is_anothers or is_own_edit):
                pointing[piece].append(Namer(task, Naming.IN_TITLE))
    for piece, namers in pointing.items():
        for winners in _winners(piece, namers, so_far):
            yield from rivals.links_to(piece, [namer.task for namer in winners], "pointed_at", "declared")


def moved(so_far: Ownership) -> Iterator[Link]:
    """Code that was only moved or renamed has not changed, but it is what a refactoring has to show for itself."""
    functions = [piece for piece in so_far.change.moved if piece.is_function]
    refactorings = [task for task in so_far.claiming if task.part.kind == "refactor"]
    links = []
    for task in refactorings:
        files = so_far.places.files_of(task)
        meant = [piece for piece in functions if is_named(piece.definition, task.part) or piece.path in files]
        links += [Link(task, piece, "moved", "named") for piece in meant]
    yield from links
    named_so_far = so_far.plus(links)
    wanting = [task for task in refactorings if not named_so_far.of(task).pieces]
    for piece in (piece for piece in functions if not named_so_far.holders(piece)):
        yield from rivals.links_to(piece, wanting, "moved", "guessed")
