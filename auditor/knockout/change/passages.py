"""Deals the changed lines of one file out: to its pieces and tests, and the rest to sections, comments and hunks."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from auditor.knockout.change.lines import comment_lines, indent_of, last_line_of_block, line_changes, lines_of
from auditor.knockout.languages.file_kinds import FileKind
from auditor.knockout.languages.shape import Outline
from auditor.knockout.model import ChangedFile, Line, Passage, Role

_ROLES: dict[FileKind, Role] = {
    "source": "code",
    "foreign_source": "code",
    "test": "test",
    "support": "test",
    "foreign_test": "test",
    "prose": "docs",
    "config": "config",
}
_HEADING = re.compile(r"#{1,6} +(.*)")
_UNDERLINE = re.compile(r"([=~^-])\1{2,}")
_LONG_HUNK = 30  # lines. One that is longer ends at its next blank line.
_WIDEST_GAP = 2  # unchanged lines within one hunk


class FileTexts(NamedTuple):
    by_name: Mapping[str, str]  # what changed in each of the wanted definitions and tests
    passages: list[Passage]
    added: Sequence[Line] = ()
    added_by_name: Mapping[str, Sequence[Line]] = {}
    removed: Mapping[int, Sequence[str]] = {}  # by the line that now stands in their place, counted from 0


def _spans(source: bytes, lines: Sequence[str], outline: Outline) -> Iterator[tuple[int, int, str]]:
    """The first and last line of each definition and test, with its name."""
    line_ends = [found.start() for found in re.finditer(b"\n", source)]
    for definition in outline.definitions:
        yield bisect_left(line_ends, definition.start), bisect_left(line_ends, definition.end - 1), definition.name
    for test in outline.tests:
        yield test.line - 1, last_line_of_block(lines, test.line - 1), test.name


def _holders(source: bytes, lines: Sequence[str], outline: Outline, comments: Collection[int]) -> dict[int, str]:
    """The innermost definition or test that holds each line. A comment goes with what stands below it."""
    holders = {}
    for first, last, name in sorted(_spans(source, lines, outline), key=lambda span: (span[0], -span[1])):
        while first - 1 in comments or (first > 0 and lines[first - 1].lstrip().startswith(("@", "#["))):
            first -= 1
        holders.update(dict.fromkeys(range(first, last + 1), name))
    return holders


def _headings(lines: Sequence[str]) -> list[tuple[int, str]]:
    """For each line, where its section starts, and the section's name."""
    found = []
    section = (0, "")
    is_fenced = False
    for number, line in enumerate(lines):
        is_fenced ^= line.lstrip().startswith("```")
        is_underlined = line and number + 1 < len(lines) and _UNDERLINE.fullmatch(lines[number + 1])
        if not is_fenced and ((heading := _HEADING.match(line)) or is_underlined):
            section = (number, heading[1] if heading else line)
        found.append(section)
    return found


def _hunks(lines: Sequence[str], numbers: Sequence[int]) -> Iterator[list[int]]:
    """A blank line ends one, unless what follows is indented within it."""
    hunk: list[int] = []
    for number in numbers:
        if hunk:
            is_far = number - hunk[-1] > _WIDEST_GAP + 1
            is_within = indent_of(lines[number]) > indent_of(lines[hunk[0]]) and len(hunk) < _LONG_HUNK
            if is_far or (not lines[number - 1] and not is_within):
                yield hunk
                hunk = []
        hunk.append(number)
    if hunk:
        yield hunk


def whole_file(file: ChangedFile, text: str, steps: Collection[int]) -> Passage:
    return Passage(file.path, 1, "", _ROLES[file.kind], text, steps)


def cut_file(
    file: ChangedFile, old: bytes, new: bytes, outline: Outline, wanted: Collection[str], steps: Collection[int]
) -> FileTexts:
    """`wanted` are the names of the definitions and tests that have changed."""
    lines = lines_of(new)
    added, removed = line_changes(lines_of(old), lines)
    changed = sorted({number for number in added if lines[number]} | removed.keys())

    def text_of(numbers: Sequence[int]) -> str:
        new_lines = [lines[number] for number in numbers if number in added]
        return "\n".join([*new_lines, *(line for number in numbers for line in removed.get(number, ()))])

    comments = set() if file.kind == "prose" else comment_lines(lines)

    def added_among(numbers: Sequence[int]) -> list[Line]:
        return [Line(file.path, number + 1, lines[number], number in comments) for number in numbers if number in added]

    def passage(first: int, numbers: Sequence[int], name: str, role: Role) -> Passage:
        return Passage(file.path, first + 1, name, role, text_of(numbers), steps, added_among(numbers), numbers[-1] + 1)

    if file.kind == "prose":
        sections = [(name, list(numbers)) for (_, name), numbers in groupby(changed, _headings(lines).__getitem__)]
        passages = [passage(numbers[0], numbers, name, "docs") for name, numbers in sections]
        return FileTexts({}, passages, removed=removed)

    holders = _holders(new, lines, outline, comments)
    by_holder = defaultdict(list)
    for number in changed:
        holder = holders.get(number, "")
        by_holder[holder if holder in wanted else ""].append(number)
    passages = []
    for hunk in _hunks(lines, by_holder.pop("", [])):
        if code := [number for number in hunk if number not in comments]:
            passages.append(passage(code[0], hunk, "", _ROLES[file.kind]))
    new_comments = [number for number in changed if number in comments and number in added]
    for holder, grouped in groupby(new_comments, lambda number: holders.get(number, "")):
        comment = list(grouped)
        passages.append(passage(comment[0], comment, holder, "comment"))
    texts = {name: text_of(numbers) for name, numbers in by_holder.items()}
    added_by_name = {name: added_among(numbers) for name, numbers in by_holder.items()}
    return FileTexts(texts, passages, added_among(changed), added_by_name, removed)
