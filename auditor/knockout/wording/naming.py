"""Which files and functions a task's words mean."""

import posixpath
import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from auditor.knockout.languages.file_kinds import ending_of, stem_of
from auditor.knockout.languages.shape import Definition
from auditor.knockout.model import Part

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|ers|er|es|e|s)$")
# Too usual, in prose or in names, to tell one thing from another.
_USUAL_WORDS = frozenset(
    """a add all an and app as by check code create data do file for from function get handle implement in index init is
    it main make method module new of on or return run self set spec src support test the to update use util value when
    with""".split()  # noqa: SIM905
)


@lru_cache(maxsize=16384)
def stems(text: str) -> frozenset[str]:
    """The telling words in a name or in prose: `parseRules` and "Parse the rule" both give pars and rul."""
    words = (word.lower() for word in _WORD.findall(text))
    telling = (word for word in words if word not in _USUAL_WORDS and word.rstrip("s") not in _USUAL_WORDS)
    return frozenset(_ENDING.sub("", word) for word in telling)


def files_called(name: str, paths: Collection[str]) -> list[str]:
    """The files that a path in prose may mean. People leave leading folders out."""
    name = name.removeprefix("./").lstrip("/")
    if name in paths:
        return [name]
    ending = f"/{name}".casefold()
    return sorted(path for path in paths if f"/{path}".casefold().endswith(ending))


def files_under(name: str, paths: Iterable[str]) -> list[str]:
    folder = f"/{name.removeprefix('./').strip('/')}/"
    return sorted(path for path in paths if folder in f"/{path}")


def is_file_name(name: str) -> bool:
    return bool(ending_of(name)) and not name.endswith("/") and not any(character in name for character in "*<{$")


def has_a_like_name(name: str, path: str) -> bool:
    """Whether a file that was made may be the one that was planned: `015_users` for `014_users`."""
    if posixpath.basename(name) == posixpath.basename(path):
        return True
    planned = stems(stem_of(name))
    made = stems(stem_of(path)) | stems(posixpath.basename(posixpath.dirname(path)))
    return bool(planned & made)


def own_name(definition: Definition) -> str:
    return definition.called_as[0] if definition.called_as else definition.name


def is_named(definition: Definition, part: Part, lone_words_count: bool = True) -> bool:
    """Whether the task names this very definition, and not just its class."""
    holder, _, last = definition.name.rpartition(".")
    other_spellings = set(definition.called_as) - set(holder.split("."))
    for name in (*part.calls, *part.names):
        if name == definition.name or name in other_spellings:
            return True
        written_holder, _, written_last = name.rpartition(".")
        is_of_another_class = written_holder[:1].isupper() and holder and not holder.endswith(written_holder)
        if written_last == last and not is_of_another_class:
            return True
    return lone_words_count and definition.kind == "function" and last in part.words and bool(stems(last))


def names_class_of(definition: Definition, part: Part) -> bool:
    holders = definition.name.split(".")[:-1]
    return any(holder in part.names or holder in part.calls or holder in part.words for holder in holders)


def spells_out(title: str, definition: Definition) -> bool:
    """A hint, and never a link: every telling word of the function's name is in the task."""
    words = stems(own_name(definition))
    return bool(words) and words <= stems(title)


def shares_a_word(title: str, definition: Definition) -> bool:
    return bool(stems(definition.name) & stems(title))
