"""Finds the routes that a task says it adds, and that its change does not have."""

import re
from collections.abc import Iterable, Sequence

from auditor.knockout.change.files import Files
from auditor.knockout.model import Change
from auditor.knockout.owners.party import Party
from auditor.knockout.wording.naming import own_name, stems

_STEP = re.compile(r"(?<=[/\"'`^])[\w-]+", re.ASCII)  # a word after a slash, or at the start of a string or a pattern
_PLAIN_STEP = re.compile(r"[A-Za-z][A-Za-z-]+")  # no parameter, such as `:id` or `{id}`


def _steps_in(texts: Iterable[str]) -> set[str]:
    return {step.casefold() for text in texts for step in _STEP.findall(text)}


def _is_absent(route: str, steps: set[str], words_of_functions: set[str]) -> bool:
    """Only its last word counts, since a route may be put together from a prefix and a file's or function's name."""
    plain_steps = [step for step in route.split("/") if _PLAIN_STEP.fullmatch(step)]
    if not plain_steps:
        return False
    last = plain_steps[-1]
    return last.casefold() not in steps and stems(last).isdisjoint(words_of_functions)


def find_absent_routes(parties: Sequence[Party], change: Change, files: Files) -> None:
    asking = [party for party in parties if party.ask.new_routes]
    if not asking:
        return
    texts = [files.content(files.now, path).decode(errors="replace") for path in change.outlines]
    steps = _steps_in([*texts, *(f"/{file.path}" for file in change.work)])
    words_of_functions = {
        word for unit in change.units if unit.is_function for word in stems(own_name(unit.definition))
    }
    for party in asking:
        party.absent_routes = [route for route in party.ask.new_routes if _is_absent(route, steps, words_of_functions)]
