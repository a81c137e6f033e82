"""Compares the places that a report gives with the lines that a label gives."""

import re

LINE_RANGE = re.compile(r"(.+):(\d+)-(\d+)")
BRACKETS = (")", "]", "}", "{")


def labelled_spans(where):
    """`a.py:3-9;b.py` is lines 3 to 9 of one file, and the whole of another."""
    spans = []
    for part in where.split(";"):
        if match := LINE_RANGE.fullmatch(part):
            spans.append((match[1], int(match[2]), int(match[3])))
        else:
            spans.append((part, 0, float("inf")))
    return spans


def indent_of(line):
    return len(line) - len(line.lstrip())


def ends_block(line, first_line, is_markdown):
    if is_markdown:
        return line.startswith("#")
    if not line.strip() or line.lstrip().startswith(BRACKETS):
        return False
    return indent_of(line) <= indent_of(first_line)


def last_line_of(place, checkout):
    """A report gives only the first line of a function or a section, and a label may point at its middle."""
    file = checkout / place["path"]
    if not file.is_file():  # the change deleted it
        return place["line"]
    lines = file.read_text(encoding="utf-8", errors="replace").split("\n")
    last = place["line"]
    for line in lines[place["line"] :]:
        if ends_block(line, lines[place["line"] - 1], file.suffix == ".md"):
            break
        last += 1
    return last


def is_right_file(place, where):
    return any(place["path"] == path for path, _, _ in labelled_spans(where))


def is_right_place(place, where, checkout):
    for path, first, last in labelled_spans(where):
        if place["path"] == path and place["line"] <= last and last_line_of(place, checkout) >= first:
            return True
    return False
