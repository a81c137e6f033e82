"""Where a task's work is, best first, whatever its status."""

from itertools import islice
from typing import NamedTuple

from auditor.knockout.model import ChangeTask, Passage, Piece, Target
from auditor.knockout.owners.fit import role_of, roles_for
from auditor.knockout.owners.goals import Goals
from auditor.knockout.owners.ownership import Ownership
from auditor.model.backing import Place

_MOST_GUESSES_SHOWN = 3
_MOST_PASSAGES_SHOWN = 10
_LEAST_SCORE = 0.1  # for a guess by words alone


class Places(NamedTuple):
    best_first: list[Place]
    are_a_guess: bool = False


def _place_of(target: Target, task: ChangeTask, ownership: Ownership) -> Place:
    link = ownership.of(task).links.get(target)
    if link and link.statements:
        return Place(target.path, link.statements[0].line, target.place.name)
    return target.place


def _firm_work(task: ChangeTask, goals: Goals, ownership: Ownership) -> list[Target]:
    work = ownership.of(task)
    own = [target for target in work.firm if not work.links[target].is_shared]
    firm = own if ownership.has_own_code(task) or work.own_tests else work.firm
    tried = {*(goal.piece for goal in goals.code), *(goal.test for goal in goals.tests)}
    files_with_pieces = {target.path for target in firm if not isinstance(target, Passage)}

    def rank(target: Target) -> tuple[bool, bool, float]:
        is_named = work.links[target].rule in ("named", "pointed_at")
        is_beside_the_point = isinstance(target, Piece) and bool(tried) and target not in tried and not is_named
        return is_beside_the_point, not is_named, -ownership.fits.between(task, target).score

    passages = [target for target in firm if isinstance(target, Passage) and target.path not in files_with_pieces]
    shown = [target for target in firm if not isinstance(target, Passage)]
    return sorted([*shown, *sorted(passages, key=rank)[:_MOST_PASSAGES_SHOWN]], key=rank)


def _may_be_work(target: Target, task: ChangeTask, ownership: Ownership) -> bool:
    """A spec has its tasks' words, and is not the work of one that plainly asks for something else."""
    return task.part.is_about_specs or not task.part.is_plain or not ownership.change.files[target.path].is_in_specs


def _guesses(task: ChangeTask, ownership: Ownership) -> list[Target]:
    fits = ownership.fits
    fitting = (fit.target for fit in fits.of(task).values() if fit.score >= _LEAST_SCORE)
    by_words = islice((target for target in fitting if _may_be_work(target, task, ownership)), _MOST_GUESSES_SHOWN)
    in_its_files = [target for path in ownership.places.files_of(task) for target in fits.in_file(path)]
    of_its_sort = [target for target in in_its_files if role_of(target) in roles_for(task.part)]
    candidates = dict.fromkeys([*by_words, *ownership.of(task).links, *of_its_sort[:_MOST_GUESSES_SHOWN]])
    return sorted(candidates, key=lambda target: -fits.between(task, target).score)[:_MOST_GUESSES_SHOWN]


def places_of(task: ChangeTask, goals: Goals, ownership: Ownership) -> Places:
    if task.owns_nothing and not ownership.of(task).links:
        return Places([])
    firm = _firm_work(task, goals, ownership)
    places = [_place_of(target, task, ownership) for target in firm or _guesses(task, ownership)]
    return Places(list(dict.fromkeys(places)), are_a_guess=bool(places) and not firm)
