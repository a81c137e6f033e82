"""A table for people: a label, what it is about, where to look, and why."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.model.backing import Place
from auditor.render.terminal import Screen, escape_controls, pad, width

_WIDEST_SUBJECT = 80
_WIDEST_WITH_PLACE = 130
_COLOURS = {
    "contradicted": "red",
    "refused": "red",
    "reopened": "red",
    "failing": "red",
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


def first_rows(rows: Sequence[Row], most: int) -> list[Row]:
    """Rows of one label. Those past `most` become one row that counts them."""
    if len(rows) <= most + 1:
        return list(rows)
    return [*rows[:most], Row(rows[0].label, f"and {len(rows) - most:,} more", None, "-v shows each")]


def _column_width(cells: Sequence[str], widest: int) -> int:
    return max((columns for columns in map(width, cells) if columns <= widest), default=0)


def _subjects_with_places(rows: Sequence[Row], root: Path, screen: Screen) -> list[str]:
    """Both columns, padded as one, so that a long subject with no place can use the room of both."""
    placed = [escape_controls(row.subject) for row in rows if row.at]
    subject_width = _column_width(placed, _WIDEST_SUBJECT)
    starts = []
    places = []
    for row in rows:
        subject = escape_controls(row.subject)
        starts.append(f"{pad(subject, subject_width)}  " if row.at else subject)
        places.append(screen.place(root, row.at.path, row.at.line) if row.at else "")
    pairs = list(zip(starts, places, strict=True))
    whole_width = _column_width([start + place for start, place in pairs], _WIDEST_WITH_PLACE)
    cells = []
    for start, place in pairs:
        padded = pad(place, whole_width - width(start))
        cells.append(start + (screen.paint(padded, "bold") if place else padded))
    return cells


def row_lines(rows: Sequence[Row], root: Path, screen: Screen) -> list[str]:
    label_width = max((len(row.label) for row in rows), default=0)
    lines = []
    heading = ""
    for row, middle in zip(rows, _subjects_with_places(rows, root, screen), strict=True):
        if row.heading != heading:
            heading = row.heading
            lines.append(screen.paint(escape_controls(f"{heading}:"), "bold"))
        label = screen.paint(pad(row.label, label_width), _COLOURS.get(row.label, "yellow"))
        lines.append(f"{label}  {middle}  {escape_controls(row.cause)}".rstrip())
    return lines
