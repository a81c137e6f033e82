"""Rules for the code that no task names: it goes by when it was written, and last of all to whoever has none."""

from collections.abc import Iterator, Sequence

from auditor.knockout.model import ChangeTask, Link, Piece
from auditor.knockout.owners import rivals
from auditor.knockout.owners.by_name import Needs
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.wording.naming import shares_a_word, spells_out, stems
from auditor.model.backing import Strength


def _is_for_an_open_task(task: ChangeTask, piece: Piece, so_far: Ownership) -> bool:
    """Work is often all done first, and its tasks then closed one by one. The first must not take it all."""
    if rivals.is_named_by_an_open_task(task, piece, so_far):
        return True  # even though two methods have their class's name in common
    still_open = rivals.open_coders(so_far)
    if not still_open or shares_a_word(task.title, piece.definition):
        return False
    work = so_far.of(task)
    is_in_own_file = piece.path in work.files or any(held.path == piece.path for held in work.own)
    may_be_theirs = any(not so_far.of(rival).pieces or rival in so_far.holders(piece) for rival in still_open)
    if work.own and not is_in_own_file and may_be_theirs:
        return True
    if any(spells_out(rival.title, piece.definition) for rival in still_open):
        return True
    if not any(shares_a_word(rival.title, piece.definition) for rival in still_open):
        return False
    return any(shares_a_word(task.title, other.definition) for other in so_far.change.pieces)


def _may_take(task: ChangeTask, piece: Piece, so_far: Ownership) -> bool:
    if not rivals.is_free_for(task, piece, so_far) or rivals.is_another_steps(task, piece, so_far):
        return False
    return not _is_for_an_open_task(task, piece, so_far)


def _is_clearing_up(task: ChangeTask, piece: Piece, so_far: Ownership) -> bool:
    """Whether the piece changed because something that it used was removed or renamed."""
    if task.part.kind not in ("removal", "move") or piece.old is None:
        return False
    dropped = piece.old.definition.mentions - piece.definition.mentions
    return not dropped.isdisjoint(so_far.change.gone_names) or not dropped.isdisjoint(task.part.names)


def _has_no_part_in(task: ChangeTask, pieces: Sequence[Piece], needs: Needs, group: Sequence[ChangeTask]) -> bool:
    """Whether other tasks spell that code out in full, and it has no word in common with this one."""
    words = stems(task.title)
    for piece in pieces:
        if words & stems(" ".join([piece.path, piece.definition.name, *piece.definition.mentions])):
            return False
        is_helper = needs.include(piece) or not piece.is_function
        if not is_helper and not any(spells_out(other.title, piece.definition) for other in group):
            return False
    return bool(words)


def _hand_out(
    pieces: Sequence[Piece], tasks: Sequence[ChangeTask], so_far: Ownership, rule: str, strength: Strength
) -> Iterator[Link]:
    """To the only code task among these, or else in shares to those that have no code yet."""
    coders = [task for task in tasks if task.writes_code]
    if not coders and len(tasks) == 1:
        coders = list(tasks)
    wanting = coders if len(coders) == 1 else [task for task in coders if not so_far.of(task).pieces]
    shares: dict[ChangeTask, list[Piece]] = {task: [] for task in wanting}
    for piece in pieces:
        takers = [task for task in wanting if _may_take(task, piece, so_far)]
        cleaners = [task for task in tasks if _is_clearing_up(task, piece, so_far)]
        if cleaners and not any(shares_a_word(task.title, piece.definition) for task in takers):
            yield Link(cleaners[0], piece, "clears_up", "observed")
        elif len(coders) == 1:
            yield from rivals.links_to(piece, takers, rule, strength)
        else:
            for task in takers:
                shares[task].append(piece)
    needs = Needs(list({piece for share in shares.values() for piece in share}))
    for task, share in shares.items():
        if len(wanting) == 1 or not _has_no_part_in(task, share, needs, wanting):
            yield from (Link(task, piece, rule, "guessed", is_shared=True) for piece in share)


def in_own_step(so_far: Ownership) -> Iterator[Link]:
    unlogged = [task for task in so_far.may_own_code if task.claim and not task.has_logged_links]
    for step in sorted({task.step for task in unlogged if task.step is not None}):
        tasks = [task for task in unlogged if task.step == step]
        pieces = [piece for piece in so_far.change.pieces if rivals.is_in_step(tasks[0], piece, so_far)]
        links = list(_hand_out(pieces, tasks, so_far, "in_own_step", "observed"))
        yield from links
        so_far = so_far.plus(links)


def left_over(so_far: Ownership) -> Iterator[Link]:
    coders = [task for task in so_far.claiming if task.writes_code]
    return _hand_out(so_far.unowned, coders, so_far, "left_over", "guessed")


def possible_authors(piece: Piece, ownership: Ownership) -> list[ChangeTask] | None:
    """The claimed tasks that might have written an unowned piece. None if it looks like an open task's."""
    coders = [task for task in ownership.claiming if task.writes_code]
    authors = [task for task in coders if not rivals.is_another_steps(task, piece, ownership)]
    return None if any(_is_for_an_open_task(task, piece, ownership) for task in authors) else authors
