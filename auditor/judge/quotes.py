"""Finds a reviewer's quote in a file. Indentation, line ends and runs of spaces do not count."""

from bisect import bisect_right
from itertools import accumulate


def _squeezed(text: str) -> str:
    return " ".join(text.split())


class QuotedFile:
    def __init__(self, text: str) -> None:
        lines = [_squeezed(line) for line in text.split("\n")]
        pieces = [f"{line} " if line else "" for line in lines]
        self._text = "".join(pieces)
        self._starts = [0, *accumulate(map(len, pieces))]

    def _line_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def line_of(self, quote: str, near: int) -> int | None:
        """Where the quote starts. Of several places, it is the one nearest to the line that was given."""
        wanted = _squeezed(quote)
        if not wanted:
            return None
        start = self._starts[min(max(near, 1), len(self._starts)) - 1]
        after = self._text.find(wanted, start)
        before = self._text.rfind(wanted, 0, start + len(wanted) - 1)
        lines = [self._line_at(offset) for offset in (after, before) if offset >= 0]
        return min(lines, key=lambda line: abs(line - near), default=None)
