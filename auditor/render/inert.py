"""Keeps users' text as text in Markdown. A backslash does not stop GitHub's mentions and links; a code span does."""

import re
from itertools import groupby

from auditor.model.phrases import shorten
from auditor.render.terminal import escape_controls

_LONGEST = 2000
_COMMAND = r"auditor finish .*"
_QUOTED = r"`([^`]+)`([,.;:)]*)(?!\S)"
_PIECE = re.compile(rf"{_COMMAND}|{_QUOTED}|\S+")
_PLAIN_WORD = re.compile(r"""["(]*(?:-{0,2}[^\W_]+(?:[-',，。、][^\W_]+)*|\d+(?:\.\d+)+)[,.;:)"'…。]*""")
_LINKED_BY_GITHUB = re.compile(r"\b(?:gh-\d|[0-9a-f]{7,40}\b)", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"\d+[.)]")


def _span(text: str) -> str:
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest_run + 1)
    return f"{fence} {text} {fence}"


def code(text: str) -> str:
    """A code span, in which nothing is markup, a link or a mention."""
    return _span(escape_controls(shorten(text, _LONGEST)))


def _kind(piece: re.Match[str]) -> str:
    word = piece[0]
    if piece[1]:
        return "quoted"
    if piece.start() == 0 and _LIST_NUMBER.fullmatch(word):
        return "code"
    if _PLAIN_WORD.fullmatch(word) and not _LINKED_BY_GITHUB.search(word):
        return "plain"
    return "code"


def prose(text: str) -> str:
    """Plain words stay as they are. Every other run of words is a code span."""
    text = escape_controls(shorten(text, _LONGEST)).strip()
    parts = []
    for kind, run in groupby(_PIECE.finditer(text), _kind):
        pieces = list(run)
        words = text[pieces[0].start() : pieces[-1].end()]
        if kind == "quoted":
            parts += [_span(piece[1]) + piece[2] for piece in pieces]
        elif kind == "code":
            parts.append(_span(words))
        else:
            parts.append(words)
    return " ".join(parts)
