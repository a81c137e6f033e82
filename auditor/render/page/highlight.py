"""Splits code into coloured words. It makes no markup, so the template escapes all of it."""

import posixpath
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from pygments.lexer import Lexer
from pygments.lexers import TextLexer, find_lexer_class_for_filename
from pygments.token import Comment, Generic, Keyword, Name, Number, String, is_token_subtype

from auditor.model.phrases import shorten
from auditor.render.terminal import spell_out_controls

_LONGEST_LINE = 400
_STYLES = (
    (Comment, "comment"),
    (String, "string"),
    (Keyword, "keyword"),
    (Number, "number"),
    (Name.Function, "name"),
    (Name.Class, "name"),
    (Name.Tag, "name"),
    (Generic.Heading, "name"),
    (Generic.Subheading, "name"),
)


class Token(NamedTuple):
    style: str  # empty for plain text
    text: str


@cache
def _lexer_for(file_name: str) -> Lexer:
    lexer_class = find_lexer_class_for_filename(file_name) or TextLexer
    return lexer_class(stripnl=False)


def printable_line(line: str) -> str:
    return spell_out_controls(shorten(line.expandtabs(4), _LONGEST_LINE))


def highlighted(path: str, lines: Sequence[str]) -> list[list[Token]]:
    """The tokens of each line."""
    ending = posixpath.splitext(path)[1]
    lexer = _lexer_for(f"file{ending}" if ending else posixpath.basename(path))  # finding a lexer is slow
    printable = [printable_line(line) for line in lines]
    of_lines: list[list[Token]] = [[]]
    for kind, text in lexer.get_tokens("\n".join(printable) + "\n"):
        style = next((name for family, name in _STYLES if is_token_subtype(kind, family)), "")
        for number, part in enumerate(text.split("\n")):
            if number:
                of_lines.append([])
            line = of_lines[-1]
            if line and line[-1].style == style:
                line[-1] = Token(style, line[-1].text + part)
            elif part:
                line.append(Token(style, part))
    del of_lines[-1]
    if ["".join(token.text for token in line) for line in of_lines] != printable:  # some lexers drop text
        return [[Token("", line)] for line in printable]
    return of_lines
