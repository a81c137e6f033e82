"""A table for people. A row has a label and a subject, and under the subject where to look and why."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.model.backing import Place
from auditor.render.terminal import Screen, escape_controls, pad, width, wrap

_GAP = "  "
_WIDEST_ID = 32
_LEAST_ROOM = 20
_COLOURS = {
    "contradicted": "red",
    "refused": "red",
    "reopened": "red",
    "failing": "red",
    "FAIL": "red",
    "proved together": "green",
    "proved": "green",
    "present": "green",
    "verified": "green",
    "closed": "green",
    "  link": "dim",
    "open": "dim",
    "legacy": "dim",
}


class Row(NamedTuple):
    label: str
    subject: str
    at: Place | None
    cause: str
    heading: str = ""  # printed once, above the rows that share it
    command: str = ""  # a way out. It gets a line of its own, so that it can be copied.


def colour_of(label: str) -> str:
    return _COLOURS.get(label, "yellow")


def first_rows(rows: Sequence[Row], most: int) -> list[Row]:
    """Rows of one label. Those past `most` become one row that counts them."""
    if len(rows) <= most + 1:
        return list(rows)
    return [*rows[:most], Row(rows[0].label, f"and {len(rows) - most:,} more", None, "-v shows each")]


def _is_only_an_id(subject: str) -> bool:
    """Such a subject needs no line of its own."""
    return " " not in subject and width(escape_controls(subject)) <= _WIDEST_ID


def _lines_beside_label(row: Row, place: str, id_width: int, room: int, widest_word: int) -> list[str]:
    details = _GAP.join(part for part in (place, row.cause) if part)
    if _is_only_an_id(row.subject):
        paragraphs = [pad(escape_controls(row.subject), id_width) + _GAP + details]
    else:
        paragraphs = [row.subject, details]
    lines = [line for paragraph in paragraphs for line in wrap(paragraph, room, widest_word)]
    return [*lines, escape_controls(row.command)] if row.command else lines


def _row_lines(row: Row, place: str, indent: int, id_width: int, screen: Screen) -> list[str]:
    """A path or a command that is too wide for its column moves to the left, and stays whole."""
    room = max(screen.columns - indent, _LEAST_ROOM)
    beside = _lines_beside_label(row, place, id_width, room, screen.columns - len(_GAP))
    label = screen.paint(row.label, colour_of(row.label))
    lines = [label]
    for number, text in enumerate(beside):
        painted = text.replace(place, screen.paint(place, "bold"), 1) if place else text
        if number == 0 and width(text) <= room:
            lines[0] += " " * (indent - len(row.label)) + painted
        else:
            its_indent = indent if width(text) <= room else max(screen.columns - width(text), len(_GAP))
            lines.append(" " * its_indent + painted)
    return lines


def lines_of_each_row(rows: Sequence[Row], root: Path, screen: Screen) -> list[list[str]]:
    indent = max((len(row.label) for row in rows), default=0) + len(_GAP)
    ids = [escape_controls(row.subject) for row in rows if _is_only_an_id(row.subject)]
    id_width = max(map(width, ids), default=0)
    heading = ""
    of_each = []
    for row in rows:
        place = screen.place(root, row.at.path, row.at.line) if row.at else ""
        lines = _row_lines(row, place, indent, id_width, screen)
        if row.heading != heading:
            heading = row.heading
            lines[:0] = [screen.paint(line, "bold") for line in wrap(f"{heading}:", screen.columns)]
        of_each.append(lines)
    return of_each


def row_lines(rows: Sequence[Row], root: Path, screen: Screen) -> list[str]:
    return [line for lines in lines_of_each_row(rows, root, screen) for line in lines]
