"""A table for people: a label, what it is about, where to look, and why."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.model.backing import Place
from auditor.render.terminal import Screen, escape_controls, pad, width

_WIDEST_SUBJECT = 56
_WIDEST_PLACE = 32
_COLOURS = {
    "contradicted": "red",
    "failing": "red",
    "proved": "green",
    "present": "green",
    "verified": "green",
    "closed": "green",
    "open": "dim",
    "legacy": "dim",
}


class Row(NamedTuple):
    label: str
    subject: str
    at: Place | None
    cause: str


def first_rows(rows: Sequence[Row], most: int) -> list[Row]:
    """Rows of one label. Those past `most` become one row that counts them."""
    if len(rows) <= most + 1:
        return list(rows)
    return [*rows[:most], Row(rows[0].label, f"and {len(rows) - most:,} more", None, "-v shows each")]


def _column_width(cells: Sequence[str], widest: int) -> int:
    return max((columns for columns in map(width, cells) if columns <= widest), default=0)


def row_lines(rows: Sequence[Row], root: Path, screen: Screen) -> list[str]:
    subjects = [escape_controls(row.subject) for row in rows]
    places = [screen.place(root, row.at.path, row.at.line) if row.at else "" for row in rows]
    label_width = max((len(row.label) for row in rows), default=0)
    subject_width = _column_width(subjects, _WIDEST_SUBJECT)
    place_width = _column_width(places, _WIDEST_PLACE)
    lines = []
    for row, subject, place in zip(rows, subjects, places, strict=True):
        cells = [screen.paint(pad(row.label, label_width), _COLOURS.get(row.label, "yellow"))]
        cells.append(pad(subject, subject_width))
        if place:
            cells.append(screen.paint(pad(place, place_width), "bold"))
        cells.append(escape_controls(row.cause))
        lines.append("  ".join(cells).rstrip())
    return lines
