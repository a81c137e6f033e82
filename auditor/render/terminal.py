"""Keeps users' text as text on a terminal or in a CI log."""

import re
import unicodedata
from os.path import relpath
from pathlib import Path
from typing import NamedTuple

# Controls, marks that reorder a line, and the bytes of file names that are not UTF-8.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOURS = {"red": "1;31", "yellow": "1;33", "green": "32", "dim": "2", "bold": "1"}


def escape_controls(text: str) -> str:
    """One line with no control character, in which a GitHub runner finds no command."""
    escaped = _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
    return re.sub(r"^(\s*):(?=:)", r"\1\\:", escaped).replace("##[", "##\\[")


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


class Screen(NamedTuple):
    """Where text is going."""

    cwd: Path
    colour: bool = False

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
