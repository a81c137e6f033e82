"""Cuts prose and code into words that can be compared, in any script."""

import re
from functools import lru_cache

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # kana, Chinese characters and hangul
_RUN = re.compile(rf"[{_UNSPACED}]+|[^\W\d_{_UNSPACED}]+")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_HIRAGANA = re.compile("[\u3040-\u309f]")  # it spells particles and endings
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


_USUAL_STEMS = frozenset(map(_stem, _USUAL_WORDS))


@lru_cache(maxsize=65536)
def _stems_of_run(run: str) -> tuple[str, ...]:
    if is_unspaced(run):  # most words of these scripts are two characters long
        pairs = (run[start : start + 2] for start in range(len(run) - 1))
        return tuple(pair for pair in pairs if not _HIRAGANA.search(pair))
    words = (word.casefold() for word in _HUMP.split(run) if len(word) > 1)
    return tuple(stem for stem in map(_stem, words) if stem not in _USUAL_STEMS)


def is_unspaced(word: str) -> bool:
    return _IS_UNSPACED.match(word) is not None


def stems(text: str) -> frozenset[str]:
    """The telling words in a name or in prose: `parseRules` and "Parse the rule" both give pars and rul."""
    return frozenset(stem for run in set(_RUN.findall(text)) for stem in _stems_of_run(run))


def folded(name: str) -> str:
    """`parse_rules`, `parseRules` and `parse-rules` are one name."""
    return name.lower().replace("_", "").replace("-", "")


def identifiers(text: str) -> set[str]:
    """Folded."""
    return {folded(name) for name in set(_IDENTIFIER.findall(text))}
