"""Rules for the code that no task names. It goes by when it was written, and last of all it is a guess."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from auditor.knockout.model import ChangeTask, Link, Passage, Piece
from auditor.knockout.owners import rivals
from auditor.knockout.owners.by_name import namers_by_piece
from auditor.knockout.owners.fit import CLEARLY_BETTER
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.owners.subject import is_in_another_script, subject_of
from auditor.knockout.wording.words import stems

MOST_GUESSES = 100  # where more could be a task's, to say so tells nothing
_A_FAIR_MATCH = 0.3  # of the weight of a title's words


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
            yield from rivals.links_to(piece, tasks, "logged", "observed")


class _Wishes:
    """What some tasks, which have no code yet, may have written."""

    def __init__(self, tasks: Sequence[ChangeTask], so_far: Ownership) -> None:
        self._so_far = so_far
        self.tasks = {task for task in tasks if task.writes_code and not so_far.has_code(task)}
        self._best_scores: dict[object, float] = defaultdict(float)
        for task in self.tasks:
            for fit in so_far.fits.of(task).values():
                if fit.share >= _A_FAIR_MATCH:
                    self._best_scores[fit.target] = max(self._best_scores[fit.target], fit.score)
        self._has_real_code = any(piece.is_function and not piece.definition.stub for piece in so_far.change.pieces)
        namers = namers_by_piece(so_far)
        self._named = {piece for piece in namers if any(namer.task in self.tasks for namer in namers[piece])}

    def keep_from(self, task: ChangeTask, piece: Piece) -> bool:
        """Work is often all done first, and its tasks closed one by one. One that has its code must not take it all."""
        so_far = self._so_far
        fit = so_far.fits.between(task, piece)
        if self.tasks and piece.definition.stub and not fit.share and self._has_real_code:
            return True
        if not self.tasks or not so_far.has_code(task):
            return False
        if piece in self._named or self._best_scores[piece] > CLEARLY_BETTER * fit.score:
            return True
        return piece not in so_far.fits.of(task) and piece.path not in so_far.of(task).paths_with_its_code


def _open_tasks(so_far: Ownership) -> list[ChangeTask]:
    return [task for task in so_far.tasks if not task.claim]


def _only_task_of_step(step: int, so_far: Ownership) -> ChangeTask | None:
    tasks = so_far.turns.coders_in_step(step)
    if not tasks:
        tasks = [task for task in so_far.turns.in_step(step) if task.may_own_code and not task.has_logged_links]
    return tasks[0] if len(tasks) == 1 else None


def in_own_step(so_far: Ownership) -> Iterator[Link]:
    wishes = _Wishes(_open_tasks(so_far), so_far)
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
    wishes = _Wishes(so_far.tasks, so_far)
    for piece in so_far.unowned:
        tasks = by_path.get(piece.path, [])
        if len(tasks) != 1 or so_far.change.files[piece.path].how != "added":
            continue
        [task] = tasks
        is_wanted = wishes.tasks and not so_far.fits.between(task, piece).share
        if not (is_wanted or wishes.keep_from(task, piece) or rivals.is_of_another_turn(task, piece, so_far)):
            yield Link(task, piece, "in_its_new_file", "matched")


def _is_likelier_elsewhere(task: ChangeTask, pieces: Sequence[Piece], so_far: Ownership) -> bool:
    """As in a workflow or a document."""
    fits = so_far.fits
    best_piece = max((fits.between(task, piece).score for piece in pieces), default=0)
    best = next(iter(fits.of(task).values()), None)
    if best and isinstance(best.target, Passage) and best.share >= _A_FAIR_MATCH:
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


def left_over(so_far: Ownership) -> Iterator[Link]:
    coders = so_far.claiming_coders
    if len(coders) == 1:  # with no rival, a guess is as good as any link
        wishes = _Wishes(_open_tasks(so_far), so_far)
        pieces = [piece for piece in so_far.unowned if not wishes.keep_from(coders[0], piece)]
        yield from (Link(coders[0], piece, "left_over", "guessed") for piece in pieces)
        return
    by_path = defaultdict(list)
    for piece in so_far.unowned:
        by_path[piece.path].append(piece)
    for task in coders:
        paths = [*so_far.places.files_of(task), *so_far.places.files_in_folders_of(task)]
        names_only_untouched_places = not paths and any(map(so_far.places.files_at, task.part.title_paths))
        if so_far.has_code(task) or names_only_untouched_places:
            continue
        pieces = [piece for path in dict.fromkeys(paths) for piece in by_path[path]] if paths else so_far.unowned
        if len(pieces) <= MOST_GUESSES and not _is_likelier_elsewhere(task, pieces, so_far):
            pieces = [piece for piece in pieces if not rivals.is_of_another_turn(task, piece, so_far)]
            yield from (Link(task, piece, "left_over", "guessed", is_shared=True) for piece in pieces)
            if pieces and (likelier := _likelier_piece(task, pieces, so_far)):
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
