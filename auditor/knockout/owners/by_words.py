"""The rule that links a task to the code that its words fit, clearly better than any other task's words do."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from auditor.knockout.model import ChangedTest, ChangeTask, Link, Passage, Piece, Target
from auditor.knockout.owners import rivals
from auditor.knockout.owners.by_place import task_of_its_place
from auditor.knockout.owners.fit import CLEARLY_BETTER, Fit, role_of, roles_for
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.wording.naming import last_part
from auditor.knockout.wording.words import folded, identifiers, stems

ENOUGH = 0.5  # of the weight of a title's words
_ENOUGH_IN_A_PASSAGE = 0.7  # no test bears such a link out
_LEAST_SCORE = 1.5


def _names_in_title(task: ChangeTask) -> list[str]:
    return [folded(last_part(name)) for name in task.part.title_code_names]


def has_its_names(task: ChangeTask, target: Target) -> bool:
    """A task that gives names is not about something that has none of them. A test must have the one that it tests."""
    names = _names_in_title(task)
    if task.writes_tests and task.part.calls:
        names = [folded(last_part(call)) for call in task.part.calls]
    used = target.test.mentions if isinstance(target, ChangedTest) else ()
    text = folded(" ".join([target.path, target.place.name, target.text, *used]))
    return not names or any(name in text for name in names)


def _brings_in_its_name(task: ChangeTask, target: Target) -> bool:
    """Such as a setting, a column or a field that the task makes, and that is no function."""
    made = {folded(last_part(name)) for name in task.part.made}.intersection(_names_in_title(task))
    return bool(made) and not made.isdisjoint(identifiers(target.text))


def is_sure(task: ChangeTask, fit: Fit) -> bool:
    """One word in common is chance, unless it is all that the title says."""
    if _brings_in_its_name(task, fit.target):
        return True
    enough = _ENOUGH_IN_A_PASSAGE if isinstance(fit.target, Passage) else ENOUGH
    if fit.share < enough or fit.score < _LEAST_SCORE or not has_its_names(task, fit.target):
        return False
    if len(fit.title_words) > 1:
        return True
    is_edit = isinstance(fit.target, Piece) and not fit.target.is_new
    is_in_name = not fit.title_words.isdisjoint(stems(f"{fit.target.path} {fit.target.place.name}"))
    return fit.title_words == stems(task.part.text.title) and (is_in_name or is_edit)


def best_fits(task: ChangeTask, so_far: Ownership) -> Iterator[Fit]:
    """Those that nothing else of the right sort fits clearly better."""
    best: Fit | None = None
    for fit in so_far.fits.of(task).values():
        if role_of(fit.target) in roles_for(task.part):
            best = best or fit
            if CLEARLY_BETTER * fit.score < best.score:
                return
            if CLEARLY_BETTER * fit.closeness >= best.closeness:
                yield fit


def sure_matches(
    tasks: Sequence[ChangeTask], so_far: Ownership, is_free: Callable[[ChangeTask, Target], bool]
) -> Iterator[Link]:
    wanted_by = defaultdict(list)
    for task in tasks:
        for fit in best_fits(task, so_far):
            if is_sure(task, fit) and is_free(task, fit.target):
                wanted_by[fit.target].append(task)
    for target, wanting in wanted_by.items():
        wanting = [task for task in wanting if task.claim] or wanting
        best = rivals.clearly_best(wanting, target, so_far)
        yield from rivals.links_to(target, [best] if best else wanting, "matched", "matched")


def _is_rather_its_places(piece: Piece, task: ChangeTask, so_far: Ownership) -> bool:
    """A task that names the file or the class keeps what fits it as well, and is left at least one function."""
    other = task_of_its_place(piece, so_far)
    if other is None or other is task or rivals.is_of_another_turn(other, piece, so_far):
        return False
    beside_it = (found for found in so_far.fits.in_file(piece.path) if isinstance(found, Piece) and found is not piece)
    is_its_only_code = not so_far.has_code(other) and not any(found.is_function for found in beside_it)
    return is_its_only_code or rivals.clearly_best([task, other], piece, so_far) is not task


def matched(so_far: Ownership) -> Iterator[Link]:
    def is_free(task: ChangeTask, target: Target) -> bool:
        if not isinstance(target, Piece) or so_far.is_held_whole(target):
            return False
        if _is_rather_its_places(target, task, so_far):
            return False
        files = so_far.places.files_of(task)
        return (not files or target.path in files) and not rivals.came_after_its_turn(task, target, so_far)

    return sure_matches(so_far.may_own_code, so_far, is_free)
