"""Keeps users' text as text on a terminal or in a CI log."""

import re
import unicodedata
from collections.abc import Iterator
from os.path import relpath
from pathlib import Path
from typing import NamedTuple

# Controls, marks that reorder a line, and the bytes of file names that are not UTF-8.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SPACED_WORD = re.compile(r"( *+)((?>`[^`]{1,50}`|[^ ])++)")  # a short piece of code in backticks is one word
COLUMNS = 80
_COLOURS = {"red": "1;31", "yellow": "1;33", "green": "32", "dim": "2", "bold": "1"}


def spell_out_controls(text: str) -> str:
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def escape_controls(text: str) -> str:
    """One line with no control character, in which a GitHub runner finds no command."""
    return re.sub(r"^(\s*):(?=:)", r"\1\\:", spell_out_controls(text)).replace("##[", "##\\[")


def _character_width(character: str) -> int:
    if unicodedata.combining(character):
        return 0
    is_wide = unicodedata.east_asian_width(character) in ("W", "F")
    return 2 if is_wide else 1


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(map(_character_width, text))


def pad(text: str, columns: int) -> str:
    return text + " " * (columns - width(text))


def _pieces_of(word: str, columns: int) -> Iterator[str]:
    piece = ""
    used = 0
    for character in word:
        its_width = _character_width(character)
        if piece and used + its_width > columns:
            yield piece
            piece = ""
            used = 0
        piece += character
        used += its_width
    yield piece


def wrap(text: str, columns: int, widest_word: int = 0) -> list[str]:
    """Lines that are safe to print. A path or a name of up to `widest_word` stays whole, on a line of its own."""
    lines: list[str] = []
    for spaces, word in _SPACED_WORD.findall(escape_controls(text)):
        room = columns - width(lines[-1] + spaces) if lines else 0
        if width(word) <= room:
            lines[-1] += spaces + word
        elif word.isascii() and width(word) <= widest_word:
            lines.append(word)
        elif width(word) > columns and room > 1:
            first = next(_pieces_of(word, room))
            lines[-1] += spaces + first
            lines += _pieces_of(word[len(first) :], columns)
        else:
            lines += _pieces_of(word, columns)
    return [escape_controls(line) for line in lines]  # a break may have brought `::` to the start of a line


class Screen(NamedTuple):
    """Where text is going."""

    cwd: Path
    colour: bool = False
    columns: int = COLUMNS

    def paint(self, text: str, colour: str) -> str:
        return f"\x1b[{_COLOURS[colour]}m{text}\x1b[0m" if self.colour else text

    def place(self, root: Path, path: str | None, line: int | None = None) -> str:
        """`path:line` from the current folder, which is what a terminal can open."""
        if path is None:
            return "."
        if root != self.cwd:
            is_near = self.cwd.is_relative_to(root) or root.is_relative_to(self.cwd)
            path = relpath(root / path, self.cwd) if is_near else str(root / path)
        return escape_controls(f"{path}:{line}" if line else path)
