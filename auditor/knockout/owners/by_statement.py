"""Rules that tell apart the tasks that edit one function. Each gets its own statements."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from auditor.knockout.languages.shape import Statement
from auditor.knockout.model import ChangeTask, Link, Piece
from auditor.knockout.owners import rivals
from auditor.knockout.owners.by_name import namers_by_piece
from auditor.knockout.owners.by_words import ENOUGH, best_fits
from auditor.knockout.owners.fit import CLEARLY_BETTER, FAIR_SHARE
from auditor.knockout.owners.marks import ids_in
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.plan.statements import knockout_of_statements, new_statements, statements_now, statements_of_step
from auditor.knockout.wording.naming import last_part, spells_out
from auditor.knockout.wording.words import folded, identifiers, stems

_LIKELIEST_FUNCTIONS = 3  # that are searched for a task that names none
_SOME = 0.25  # of the weight of its words
_SETS_ITS_NAME = 2  # above any share of words


def _statements_of_turn(task: ChangeTask, piece: Piece, so_far: Ownership) -> list[Statement]:
    """None are known of a closure that logged none, nor of a task that came after such a closure."""
    change = so_far.change
    if task.has_logged_links:
        logged = task.logged_statements.get(piece.key, ())
        return [found for found in new_statements(piece, piece.old, change) if found.digest in logged]
    closed = [other for other in so_far.turns.closed_with(piece) if other.step == task.step]
    if (
        task.step is None
        or task.step not in piece.steps
        or any(piece.key not in other.logged_statements for other in closed)
    ):
        return []
    others = {digest for other in closed for digest in other.logged_statements[piece.key]}
    return [found for found in statements_of_step(piece, task.step, change) if found.digest not in others]


def of_its_turn(so_far: Ownership) -> Iterator[Link]:
    for piece in so_far.change.pieces:
        links = [link for link in so_far.links_to(piece) if not link.statements]
        if not piece.is_function or len({so_far.turns.turn_of(link.task, piece) for link in links}) < 2:
            continue
        for link in links:
            if statements := _statements_of_turn(link.task, piece, so_far):
                yield link._replace(statements=tuple(statements))


class _Seeker(NamedTuple):
    """A task that may have statements in one function."""

    task: ChangeTask
    words: frozenset[str]  # those of its title that could tell one statement from another
    is_in_its_place: bool  # it names the function or its file
    older: frozenset[Statement]  # those that were there before its list was


def _older_than_its_list(task: ChangeTask, piece: Piece, so_far: Ownership) -> frozenset[Statement]:
    if not any(step < task.first_step for step in piece.steps):
        return frozenset()
    later_steps = [step for step in piece.steps if step >= task.first_step]
    newer = new_statements(piece, piece.steps[min(later_steps)], so_far.change) if later_steps else []
    return frozenset(statements_now(piece, so_far.change)).difference(newer)


def _seeker(task: ChangeTask, piece: Piece, is_in_its_place: bool, so_far: Ownership) -> _Seeker:
    text = task.part.text
    definition = piece.definition
    first_line = so_far.change.sources[piece.path][definition.start : definition.end].partition(b"\n")[0]
    of_it_all = [text.heading, text.parent, piece.path, definition.name, first_line.decode(errors="replace")]
    words = stems(text.title) - stems(" ".join(of_it_all))
    return _Seeker(task, words, is_in_its_place, _older_than_its_list(task, piece, so_far))


def _has_its_name_or_literal(seeker: _Seeker, statement: Statement) -> bool:
    part = seeker.task.part
    names = [name for name in part.title_code_names if stems(name) <= seeker.words]
    has_a_name = not identifiers(statement.text).isdisjoint(folded(last_part(name)) for name in names)
    return has_a_name or any(literal in statement.text for literal in part.literals)


def _share(seeker: _Seeker, statement: Statement, so_far: Ownership) -> float:
    """How well a title fits a statement. It is 0 where that could be chance."""
    if statement in seeker.older:
        return 0
    part = seeker.task.part
    first_name = next((name for name in part.title_names if name not in part.used), None)
    sets_its_name = statement.sets and last_part(statement.sets) in (first_name, *part.made)
    if sets_its_name or seeker.task.label in ids_in(statement.text):
        return _SETS_ITS_NAME
    found = stems(statement.text) & seeker.words
    verb = stems(part.text.title.partition(" ")[0])  # code seldom repeats it
    share = so_far.fits.share_of(seeker.words - (verb - found), found)
    if share >= _SOME and _has_its_name_or_literal(seeker, statement):
        return max(share, ENOUGH)
    # Nearly any test notices a statement that always runs. So one word does not make that a task's own.
    if statement.sort in ("branch", "logging") and seeker.is_in_its_place:
        return share if share >= _SOME else 0
    return share if share >= ENOUGH and len(found) > 1 else 0


def _likeliest_functions(task: ChangeTask, so_far: Ownership) -> Iterator[Piece]:
    files = so_far.places.files_of(task)
    fair_fits = (fit for fit in so_far.fits.of(task).values() if fit.share >= FAIR_SHARE and len(fit.title_words) > 1)
    best = {fit.target for fit in (*best_fits(task, so_far), *fair_fits)}

    def is_likely(piece: Piece) -> bool:
        return piece.path in files if files else piece in best or spells_out(task.title, piece.definition)

    functions = (target for target in so_far.fits.of(task) if isinstance(target, Piece) and target.is_function)
    return islice(filter(is_likely, functions), _LIKELIEST_FUNCTIONS)


def _seekers_by_function(so_far: Ownership) -> Iterator[tuple[Piece, list[_Seeker]]]:
    is_in_its_place: dict[Piece, dict[ChangeTask, bool]] = defaultdict(dict)
    for task in so_far.claiming_coders:
        work = so_far.of(task)
        if not so_far.has_own_code(task) and not any(work.links[piece].strength == "named" for piece in work.shared):
            for piece in _likeliest_functions(task, so_far):
                names_it_in_words = spells_out(task.title, piece.definition)
                is_in_its_place[piece][task] = names_it_in_words or bool(so_far.places.files_of(task))
    for piece, namers in namers_by_piece(so_far).items():
        is_in_its_place[piece] |= {namer.task: True for namer in namers if namer.task.claim and namer.task.writes_code}
    for piece, places in is_in_its_place.items():
        tasks = [task for task in places if piece.is_function and not rivals.came_after_its_turn(task, piece, so_far)]
        if tasks:
            yield piece, [_seeker(task, piece, places[task], so_far) for task in tasks]


def _dealt_out(
    statements: Sequence[Statement], seekers: Sequence[_Seeker], so_far: Ownership
) -> Iterator[tuple[ChangeTask, list[Statement]]]:
    """Each task gets the statements that fit it best, of those that fit it clearly better than any other task."""
    won: dict[ChangeTask, dict[Statement, float]] = defaultdict(dict)
    for statement in statements:
        shares = {seeker.task: _share(seeker, statement, so_far) for seeker in seekers}
        best = max(shares, key=shares.__getitem__)
        share = shares.pop(best)
        if share and share >= CLEARLY_BETTER * max(shares.values(), default=0):
            won[best][statement] = share
    for task, shares_won in won.items():
        best_ones = [found for found, share in shares_won.items() if CLEARLY_BETTER * share > max(shares_won.values())]
        anothers = [found for other in won if other is not task for found in won[other]]
        inside = [found for found in statements if any(best.holds(found) for best in best_ones)]
        yield task, [found for found in inside if found not in anothers]


def by_words(so_far: Ownership) -> Iterator[Link]:
    for piece, seekers in _seekers_by_function(so_far):
        links = so_far.links_to(piece)
        settled = [link.task for link in links if not link.is_shared]
        seekers = [seeker for seeker in seekers if seeker.task not in settled]
        if not seekers:
            continue
        statements = new_statements(piece, piece.old, so_far.change)
        keepers = [_seeker(task, piece, True, so_far) for task in settled]
        for task, own in _dealt_out(statements, [*seekers, *keepers], so_far):
            # Words that fit all of a function, or that fit what cannot be taken out alone, tell no task apart.
            is_all = len(own) == len(statements) and any(link.task is not task for link in links)
            if task not in settled and not is_all and knockout_of_statements(piece, own, piece.old, so_far.change):
                yield Link(task, piece, "its_statements", "matched", statements=tuple(own))


def in_anothers_function(so_far: Ownership) -> Iterator[Link]:
    """A task with no code may be part of a function that has some of its words, though no one statement stands out."""
    for piece, seekers in _seekers_by_function(so_far):
        for task, words, is_in_its_place, _ in seekers:
            work = so_far.of(task)
            if piece in work.links or any(found.is_function for found in work.firm if isinstance(found, Piece)):
                continue
            found = words & so_far.fits.words_of(piece)
            has_some = so_far.fits.share_of(words, found) >= _SOME
            is_only_matched = all(link.strength in ("matched", "guessed") for link in so_far.links_to(piece))
            has_enough = has_some and (is_in_its_place or is_only_matched or len(found) > 1)
            is_about_it = has_enough or (is_in_its_place and not words)
            if is_about_it and not rivals.is_of_another_turn(task, piece, so_far):
                yield Link(task, piece, "has_some_of_its_words", "guessed", is_shared=True)
