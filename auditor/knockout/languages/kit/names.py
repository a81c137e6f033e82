"""Gives names, and follows them to what they mean."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from auditor.knockout.languages.shape import Definition, Test

T = TypeVar("T", bound=Hashable)
Named = TypeVar("Named", Definition, Test)

_LONGEST_STRING = 80


def unique(names: Iterable[str], mark: str = "#", never_first: Collection[int] = ()) -> Iterator[str]:
    """A name that is taken gets a number. So do those at the positions in `never_first`."""
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    for position, name in enumerate(names):
        needs_number = name in taken or position in never_first
        while needs_number:
            repeats[name] += 1
            name = f"{name}{mark}{repeats[name] + 1}"
            needs_number = name in taken
        taken.add(name)
        yield name


def with_unique_names(found: Sequence[Named], never_first: Collection[int] = ()) -> list[Named]:
    names = unique([each.name for each in found], never_first=never_first)
    return [each._replace(name=name) for each, name in zip(found, names, strict=True)]


def reachable(starts: Iterable[T], used_by: Callable[[T], Iterable[T]]) -> list[T]:
    """The starts, then all that they use, directly or not. Each comes once, the nearest first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for user in found:  # it grows on the way
        for used in used_by(user):
            if used not in seen:
                seen.add(used)
                found.append(used)
    return found


def short_strings(strings: Iterable[str]) -> set[str]:
    """Those that may be the name of a route, a command or a key."""
    return {string for string in strings if 0 < len(string) <= _LONGEST_STRING}


def by_name(names_by_value: dict[str, str]) -> dict[str, str]:
    """Turns a table round, in which each value has its names in one string."""
    return {name: value for value, names in names_by_value.items() for name in names.split()}
