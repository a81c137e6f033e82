"""One excerpt as the page shows it: its changed lines and a few around them, with their marks and remarks."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from auditor.model.cut import ChangedText, Excerpt
from auditor.render.page.highlight import Token, highlighted, printable_line

CONTEXT = 3  # lines on each side
_MOST_LINES = 150
_MOST_REMOVED = 30  # in one place


class Pin(NamedTuple):
    """Something that is said of one line. Links lead to its anchor."""

    anchor: str
    label: str
    message: str


class ShownLine(NamedTuple):
    number: int | None  # None for a line that was removed, and for a gap
    mark: str  # caught, missed, unchecked, new, elsewhere, removed, gap, or empty for an old line
    tokens: Sequence[Token]
    pins: Sequence[Pin] = ()


def _gap(how_many: int, which: str = "") -> ShownLine:
    lines = "line" if how_many == 1 else "lines"
    return ShownLine(None, "gap", [Token("", f"{how_many:,} more {which}{lines}")])


def _with_context(numbers: Sequence[int], within: range) -> list[int]:
    near = {number + step for number in numbers for step in range(-CONTEXT, CONTEXT + 1)}
    return sorted(number for number in near if number in within)


def _numbers_to_show(excerpt: Excerpt, text: ChangedText, pinned: Sequence[int], within: range) -> list[int]:
    changed = [number for number in within if number in excerpt.own_lines or number in text.removed]
    first = _with_context([within.start, *changed], within)[:_MOST_LINES]
    return sorted({*first, *_with_context(pinned, within)})


def _runs(numbers: Sequence[int]) -> Iterator[list[int]]:
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        yield [number for _, number in run]


def _mark(excerpt: Excerpt, text: ChangedText, number: int) -> str:
    if excerpt.notice and number in excerpt.tried_lines:
        return excerpt.notice
    if number in excerpt.own_lines:
        return "new"
    return "elsewhere" if number in text.new else ""


def _removed_lines(lines: Sequence[str]) -> Iterator[ShownLine]:
    for line in lines[:_MOST_REMOVED]:
        yield ShownLine(None, "removed", [Token("", printable_line(line))])
    if len(lines) > _MOST_REMOVED:
        yield _gap(len(lines) - _MOST_REMOVED, "removed ")


def shown_lines(excerpt: Excerpt, text: ChangedText, pins: Mapping[int, Sequence[Pin]]) -> list[ShownLine]:
    within = range(max(excerpt.lines.start, 1), min(excerpt.lines.stop, len(text.lines) + 1))
    if not within:
        return []
    shown = []
    next_number = within.start
    for run in _runs(_numbers_to_show(excerpt, text, list(pins), within)):
        if run[0] > next_number:
            shown.append(_gap(run[0] - next_number))
        for number, tokens in zip(run, highlighted(excerpt.path, text.lines[run[0] - 1 : run[-1]]), strict=True):
            shown += _removed_lines(text.removed.get(number, ()))
            shown.append(ShownLine(number, _mark(excerpt, text, number), tokens, pins.get(number, ())))
        next_number = run[-1] + 1
    if next_number < within.stop:
        shown.append(_gap(within.stop - next_number))
    return shown
