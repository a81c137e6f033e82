"""Rules for a task that no firmer rule gave any code. A guess can neither prove nor block, unless it has no rival."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from auditor.knockout.model import ChangeTask, Link, Passage, Piece
from auditor.knockout.owners import rivals
from auditor.knockout.owners.fit import CLEARLY_BETTER, FAIR_SHARE
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.owners.subject import is_in_another_script, subject_of
from auditor.knockout.owners.wishes import wishes_of_open_tasks
from auditor.knockout.wording.words import stems

MOST_GUESSES = 100  # where more could be a task's, to say so tells nothing


def _is_likelier_elsewhere(task: ChangeTask, pieces: Sequence[Piece], so_far: Ownership) -> bool:
    """As in a workflow or a document."""
    fits = so_far.fits
    best_piece = max((fits.between(task, piece).score for piece in pieces), default=0)
    best = next(iter(fits.of(task).values()), None)
    if best and isinstance(best.target, Passage) and best.share >= FAIR_SHARE:
        roles = ("config",) if task.part.is_plain else ("config", "docs")
        is_work = best.target.role in roles and not so_far.change.files[best.target.path].is_in_specs
        if is_work and best.score > CLEARLY_BETTER * best_piece:
            return True
    return bool(so_far.of(task).passages)


def _likelier_piece(task: ChangeTask, left: Sequence[Piece], so_far: Ownership) -> Piece | None:
    """Another task's, which fits this one clearly better. Then untested leftovers do not show that it is untested."""
    best = next((fit for fit in so_far.fits.of(task).values() if isinstance(fit.target, Piece)), None)
    best_left = max(so_far.fits.between(task, piece).score for piece in left)
    if best is None or len(best.title_words) < 2 or best.score <= CLEARLY_BETTER * best_left:
        return None
    assert isinstance(best.target, Piece)
    return None if rivals.is_of_another_turn(task, best.target, so_far) else best.target


def _left_for_each(so_far: Ownership) -> Iterator[tuple[ChangeTask, list[Piece]]]:
    """For each task with no code: what is left in the places that it names, or else anywhere."""
    by_path = defaultdict(list)
    for piece in so_far.unowned:
        by_path[piece.path].append(piece)
    for task in so_far.claiming_coders:
        paths = so_far.places.files_and_folders_of(task)
        names_only_untouched_places = not paths and any(map(so_far.places.files_at, task.part.title_paths))
        if so_far.has_code(task) or names_only_untouched_places:
            continue
        pieces = [piece for path in dict.fromkeys(paths) for piece in by_path[path]] if paths else so_far.unowned
        if len(pieces) <= MOST_GUESSES and not _is_likelier_elsewhere(task, pieces, so_far):
            yield task, [piece for piece in pieces if not rivals.is_of_another_turn(task, piece, so_far)]


def _is_too_little(task: ChangeTask, pieces: Sequence[Piece], wanting: int, so_far: Ownership) -> bool:
    """One new function, with none of their words, is not the work of five tasks. `wanting` counts those tasks."""
    has_a_tie = any(so_far.fits.between(task, piece).title_words or not piece.is_new for piece in pieces)
    if has_a_tie or so_far.places.files_of(task):
        return False
    if task.has_logged_links:  # `finish` saw which tasks were closed together
        return not any(piece.key in task.logged_digests for piece in pieces)
    may_be_anothers = any(map(so_far.has_code, so_far.turns.coders_in_step(task.step or 0)))
    return wanting > len(pieces) * (1 if may_be_anothers else 2)


def left_over(so_far: Ownership) -> Iterator[Link]:
    if len(so_far.claiming_coders) == 1:  # with no rival, a guess is as good as any link
        [task] = so_far.claiming_coders
        wishes = wishes_of_open_tasks(so_far)
        pieces = [piece for piece in so_far.unowned if not wishes.keep_from(task, piece)]
        yield from (Link(task, piece, "left_over", "guessed") for piece in pieces)
        return
    left = {task: pieces for task, pieces in _left_for_each(so_far) if pieces}
    wanting = Counter(piece for pieces in left.values() for piece in pieces)
    for task, pieces in left.items():
        if _is_too_little(task, pieces, min(wanting[piece] for piece in pieces), so_far):
            continue
        yield from (Link(task, piece, "left_over", "guessed", is_shared=True) for piece in pieces)
        if likelier := _likelier_piece(task, pieces, so_far):
            yield Link(task, likelier, "has_some_of_its_words", "guessed", is_shared=True)


def in_its_files(so_far: Ownership) -> Iterator[Link]:
    """Other tasks own all the code in the files that it names. Its own may be within theirs, if they have its words."""
    for task in so_far.claiming_coders:
        if so_far.has_code(task):
            continue
        targets = [target for path in so_far.places.files_of(task) for target in so_far.fits.in_file(path)]
        pieces = [piece for piece in targets if isinstance(piece, Piece)] if len(targets) <= MOST_GUESSES else []
        pieces = [piece for piece in pieces if not rivals.is_of_another_turn(task, piece, so_far)]
        their_words = stems(" ".join(holder.title for piece in pieces for holder in so_far.holders(piece)))
        own_words = subject_of(task) - their_words
        has_a_word = any(not own_words.isdisjoint(so_far.fits.words_of(piece)) for piece in pieces)
        if has_a_word or not task.part.is_plain or is_in_another_script(task, pieces, so_far):
            yield from (Link(task, piece, "in_named_file", "guessed", is_shared=True) for piece in pieces)
