"""Whose work is each piece, test and passage of a change?

The rules are listed strongest first. Each sees the links of those before it, and never takes one back.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from auditor.knockout.measured import Hit
from auditor.knockout.model import Change, ChangeTask
from auditor.knockout.owners import (
    by_name,
    by_place,
    by_statement,
    by_turn,
    by_use,
    by_words,
    guesses,
    of_passages,
    of_tests,
)
from auditor.knockout.owners.fit import Fits
from auditor.knockout.owners.kinds import with_kinds_by_work
from auditor.knockout.owners.ownership import LinkRule, Ownership
from auditor.knockout.owners.places import NamedPlaces
from auditor.knockout.owners.turns import Turns

RULES: tuple[LinkRule, ...] = (
    by_name.named,
    by_name.pointed_at,
    by_turn.logged,
    by_words.matched,
    by_use.helpers_in_same_file,
    by_place.in_named_place,
    by_use.helpers,
    by_name.named_in_passing,
    by_turn.in_own_step,
    by_statement.of_its_turn,
    by_statement.by_words,
    by_use.helpers,
    by_use.reached_through,
    by_turn.in_its_new_file,
    by_name.moved,
    *of_tests.RULES,
    *of_passages.RULES,
    guesses.left_over,
    by_statement.in_anothers_function,
    guesses.in_its_files,
)


def _with_every_link(ownership: Ownership) -> Ownership:
    for rule in RULES:
        ownership = ownership.plus(rule(ownership))
    return ownership


def find_owners(tasks: Sequence[ChangeTask], change: Change) -> Ownership:
    # A skipped task may have left a stub behind. That stub is still its own, and no other task's.
    tasks = with_kinds_by_work([task for task in tasks if not task.is_skipped or task.part.names], change)
    places = NamedPlaces(tasks, change)
    return _with_every_link(Ownership(tasks, change, places, Fits(tasks, change, places), Turns(tasks)))


def after_a_run(ownership: Ownership, hits: Collection[Hit]) -> Ownership:
    """A run may show whose some code is."""
    if not any(hit.caller for hit in hits):
        return ownership
    return _with_every_link(replace(ownership, hits=hits, links=()))
