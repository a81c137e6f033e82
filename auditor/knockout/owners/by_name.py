"""Rules that link a task to the code that it declares or names, and to what that code calls."""

from collections.abc import Callable, Iterator, Sequence

from auditor.knockout.languages.conventions import is_called_unasked
from auditor.knockout.model import Change, ChangeTask, Link, Piece
from auditor.knockout.owners import rivals
from auditor.knockout.owners.of_files import absent_routes
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.wording.naming import is_named, names_class_of, own_name, shares_a_word, spells_out


def _is_logged_helper(piece: Piece, task: ChangeTask, change: Change) -> bool:
    callers = (other for other in change.pieces if other is not piece and other.key in task.logged_digests)
    return any(own_name(piece.definition) in caller.definition.mentions for caller in callers)


def logged(so_far: Ownership) -> Iterator[Link]:
    """What `finish` found when it closed the task."""
    tasks = [task for task in so_far.may_own_code if task.logged_digests]
    for piece in so_far.change.pieces:
        owners = [task for task in tasks if piece.key in task.logged_links.get("own", {})]
        for task in owners:
            # Two closures never own the same text, unless one of them pointed at it or the log is forged.
            twins = [other for other in owners if other.logged_digests[piece.key] == task.logged_digests[piece.key]]
            has_pointed = any(twin.pointers for twin in twins)
            is_alone = len(twins) == 1 or has_pointed or _is_logged_helper(piece, task, so_far.change)
            yield Link(task, piece, "logged", "observed", is_shared=not is_alone)
        for task in tasks:
            if piece.key in task.logged_links.get("shared", {}):
                yield Link(task, piece, "logged", "observed", is_shared=True)


def _where(so_far: Ownership, rule: str, fits: Callable[[ChangeTask, Piece], bool]) -> Iterator[Link]:
    for piece in so_far.change.pieces:
        tasks = [task for task in so_far.may_own_code if fits(task, piece) and rivals.is_free_for(task, piece, so_far)]
        claiming = [task for task in tasks if task.claim]
        in_step = [task for task in claiming if rivals.is_in_step(task, piece, so_far)]
        yield from rivals.links_to(piece, in_step or claiming or tasks, rule, "named")


def _where_no_rival(so_far: Ownership, rule: str, fits: Callable[[ChangeTask, Piece], bool]) -> Iterator[Link]:
    """For a task that names only what holds the piece."""

    def fits_best(task: ChangeTask, piece: Piece) -> bool:
        if not fits(task, piece) or rivals.is_another_steps(task, piece, so_far):
            return False
        return not rivals.is_named_by_an_open_task(task, piece, so_far)

    return _where(so_far, rule, fits_best)


def named(so_far: Ownership) -> Iterator[Link]:
    return _where(so_far, "named", so_far.names)


def in_named_class(so_far: Ownership) -> Iterator[Link]:
    def fits(task: ChangeTask, piece: Piece) -> bool:
        return task not in so_far.naming_a_function and names_class_of(piece.definition, task.part)

    return _where_no_rival(so_far, "in_named_class", fits)


def new_in_named_class(so_far: Ownership) -> Iterator[Link]:
    def fits(task: ChangeTask, piece: Piece) -> bool:
        return piece.is_new and names_class_of(piece.definition, task.part)

    return _where_no_rival(so_far, "in_named_class", fits)


def _going_by_place(so_far: Ownership) -> set[ChangeTask]:
    """The tasks that name no code. Where a task's route is absent, what changed in its file is something else."""
    tasks = set()
    for task in so_far.may_own_code:
        has_function = any(piece.is_function for piece in so_far.of(task).own) and not task.has_logged_links
        if not (has_function or task in so_far.naming_a_function or absent_routes(task, so_far.change)):
            tasks.add(task)
    return tasks


def in_named_file(so_far: Ownership) -> Iterator[Link]:
    tasks = _going_by_place(so_far)

    def fits(task: ChangeTask, piece: Piece) -> bool:
        return task in tasks and piece.path in so_far.of(task).files

    return _where_no_rival(so_far, "in_named_file", fits)


def in_named_folder(so_far: Ownership) -> Iterator[Link]:
    tasks = _going_by_place(so_far)

    def fits(task: ChangeTask, piece: Piece) -> bool:
        return task in tasks and piece.path in so_far.of(task).files_in_folders

    return _where_no_rival(so_far, "in_named_folder", fits)


class Needs:
    """What some pieces use, so that their helpers can be found."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._names = {name for piece in pieces for name in piece.definition.mentions - {own_name(piece.definition)}}
        self._new_holders = {(piece.path, piece.definition.name) for piece in pieces if piece.is_new}
        self.paths = {piece.path for piece in pieces}

    def include(self, helper: Piece) -> bool:
        """Whether they call the helper, hold it, or use the class whose constructor or field it is."""
        holder, _, last = helper.definition.name.rpartition(".")
        is_implicit = is_called_unasked(last) or not helper.is_function
        if own_name(helper.definition) in self._names or (is_implicit and holder in self._names):
            return True
        return (helper.path, holder) in self._new_holders


def _may_be_wanted(piece: Piece, is_in_callers_file: bool, so_far: Ownership) -> bool:
    """Whether a task that has no code yet speaks of this function, so that it is no mere helper."""
    for task in so_far.tasks:
        work = so_far.of(task)
        if work.pieces or not task.writes_code:
            continue
        if spells_out(task.title, piece.definition):
            return True
        is_private = own_name(piece.definition).startswith("_")
        names_its_file = piece.path in work.files and not is_private
        if names_its_file and (not is_in_callers_file or shares_a_word(task.title, piece.definition)):
            return True
    return False


def _direct_helpers(so_far: Ownership) -> Iterator[Link]:
    needs = {task: Needs(so_far.of(task).own) for task in so_far.may_own_code if so_far.of(task).own}
    for piece in so_far.unowned:
        callers = [task for task in needs if needs[task].include(piece)]
        callers = [task for task in callers if not rivals.is_another_steps(task, piece, so_far)]
        is_in_callers_file = any(piece.path in needs[task].paths for task in callers)
        if callers and not _may_be_wanted(piece, is_in_callers_file, so_far):
            yield from (Link(task, piece, "helper", "observed") for task in callers)


def helpers(so_far: Ownership) -> Iterator[Link]:
    while links := list(_direct_helpers(so_far)):
        yield from links
        so_far = so_far.plus(links)


def hooks_up(so_far: Ownership) -> Iterator[Link]:
    """A statement such as `HANDLERS.append(pay)` goes with the code that it registers."""
    for piece in so_far.unowned:
        if piece.definition.kind != "statement":
            continue
        tasks = []
        for task in so_far.may_own_code:
            uses_its_code = any(own_name(own.definition) in piece.definition.mentions for own in so_far.of(task).own)
            if uses_its_code and not rivals.is_another_steps(task, piece, so_far):
                tasks.append(task)
        yield from rivals.links_to(piece, tasks, "hooks_up", "observed")


def _meant_by(pointer: str, change: Change) -> list[Piece]:
    """What PATH or PATH::NAME means: the changed code there, or else the functions that were there before."""
    path, _, name = pointer.partition("::")

    def is_meant(piece: Piece) -> bool:
        is_in_place = piece.path == path or piece.path.startswith(f"{path}/")
        return is_in_place and (not name or f".{name}." in f".{piece.definition.name}.")

    if changed := list(filter(is_meant, change.pieces)):
        return changed
    definitions = change.outlines[path].definitions if path in change.outlines else ()
    older = (Piece(path, definition, is_older=True) for definition in definitions if definition.kind == "function")
    return list(filter(is_meant, older))


def pointed_at(so_far: Ownership) -> Iterator[Link]:
    for task in so_far.tasks:
        pieces = {piece.key: piece for pointer in task.pointers for piece in _meant_by(pointer, so_far.change)}
        yield from (Link(task, piece, "pointed_at", "declared") for piece in pieces.values())


def moved(so_far: Ownership) -> Iterator[Link]:
    """Code that was only moved or renamed has not changed, but it is what a refactoring has to show for itself."""
    functions = [piece for piece in so_far.change.moved if piece.is_function]
    for task in so_far.claiming:
        if task.part.kind != "refactor":
            continue
        work = so_far.of(task)
        meant = [piece for piece in functions if is_named(piece.definition, task.part) or piece.path in work.files]
        if meant:
            yield from (Link(task, piece, "moved", "named") for piece in meant)
        elif not work.pieces:
            yield from (Link(task, piece, "moved", "guessed") for piece in functions)
