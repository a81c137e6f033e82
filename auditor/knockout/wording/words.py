"""Cuts prose and code into words that can be compared, in any script."""

import re
from collections.abc import Iterator
from functools import lru_cache

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # kana, Chinese characters and hangul
_RUN = re.compile(rf"[{_UNSPACED}]+|[^\W\d_{_UNSPACED}]+")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ENDING = re.compile(r"(?<=...)(?:ations?|ators?|ating|ated|ates?|ions?|ings?|ie[sd]|ed|ers?|ors?|es|ly|[ey]|(?<!s)s)$")
_DOUBLED = re.compile(r"(?<=..)([bdglmnprt])\1$")
_IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)
# Too usual, in prose or in names, to tell one thing from another.
_USUAL_WORDS = frozenset(
    """a add all also an and any app are as at be both but by can check class code const correctly create data def do
    each ensure file for from function get handle has have if implement implementation in index init into is it its let
    main make method module must new not of on or properly return run self set should so spec src support test than that
    the their them then there these this to update use using util value via when which while will with""".split()  # noqa: SIM905
)


def _stem(word: str) -> str:
    return _DOUBLED.sub(r"\1", _ENDING.sub("", word))


@lru_cache(maxsize=65536)
def _stems_of_run(run: str) -> tuple[str, ...]:
    if is_unspaced(run):  # most words of these scripts are two characters long
        return tuple(run[start : start + 2] for start in range(len(run) - 1))
    words = (word.casefold() for word in _HUMP.split(run) if len(word) > 1)
    return tuple(_stem(word) for word in words if word not in _USUAL_WORDS and word.rstrip("s") not in _USUAL_WORDS)


def is_unspaced(word: str) -> bool:
    return _IS_UNSPACED.match(word) is not None


def stems_in_order(text: str) -> Iterator[str]:
    for run in _RUN.findall(text):
        yield from _stems_of_run(run)


def stems(text: str) -> frozenset[str]:
    """The telling words in a name or in prose: `parseRules` and "Parse the rule" both give pars and rul."""
    return frozenset(stems_in_order(text))


def folded(name: str) -> str:
    """`parse_rules`, `parseRules` and `parse-rules` are one name."""
    return name.lower().replace("_", "").replace("-", "")


def identifiers(text: str) -> set[str]:
    """Folded."""
    return {folded(name) for name in set(_IDENTIFIER.findall(text))}
