"""Which lines of a text are new, and which are comments. This needs no parser."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_MOST_LINES_COMPARED = 10_000  # in order. That takes too long for a longer file.
_BLOCK_COMMENT = re.compile(
    r"^[ \t]*+(?:\{?/\*.*?(?:\*/\}?|\Z)|<!--.*?(?:-->|\Z))"
    r'|(?:\A|(?<=:\n))[ \t]*+r?""".*?(?:"""|\Z)',  # a docstring
    re.DOTALL | re.MULTILINE,
)
_LINE_COMMENT = re.compile(r"\s*(?://|#(?:\s|$)|--(?:\s|$))")


class LineChanges(NamedTuple):
    """Lines are counted from 0, in the new text."""

    added: frozenset[int]
    removed: Mapping[int, Sequence[str]]  # by the line that now stands in their place


def lines_of(data: bytes) -> list[str]:
    """Split as the parsers split them."""
    return [line.rstrip() for line in data.decode("utf-8-sig", errors="replace").removesuffix("\n").split("\n")]


def _in_any_order(old: Sequence[str], new: Sequence[str]) -> LineChanges:
    spare = Counter(line.strip() for line in old)
    added = set()
    for number, line in enumerate(new):
        spare[line.strip()] -= 1
        if spare[line.strip()] < 0:
            added.add(number)
    return LineChanges(frozenset(added), {})


def line_changes(old: Sequence[str], new: Sequence[str]) -> LineChanges:
    """A line that was only indented is not new."""
    if not any(old) or max(len(old), len(new)) > _MOST_LINES_COMPARED:
        return _in_any_order(old, new)
    added: set[int] = set()
    removed = {}
    matcher = SequenceMatcher(None, [line.strip() for line in old], [line.strip() for line in new])
    for how, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if how != "equal":
            added.update(range(new_start, new_end))
            if any(old[old_start:old_end]):
                removed[min(new_start, len(new) - 1)] = old[old_start:old_end]
    return LineChanges(frozenset(added), removed)


def comment_lines(lines: Sequence[str]) -> set[int]:
    """Those that hold nothing but a comment or a docstring."""
    found = {number for number, line in enumerate(lines) if _LINE_COMMENT.match(line)}
    text = "\n".join(lines)
    first = 0
    counted_to = 0
    for comment in _BLOCK_COMMENT.finditer(text):
        first += text.count("\n", counted_to, comment.start())
        counted_to = comment.start()
        code_follows = text[comment.end() : comment.end() + 1] not in ("", "\n")
        found.update(range(first, first + comment[0].count("\n") + (not code_follows)))
    return found


def code_lines(data: bytes) -> list[str]:
    lines = lines_of(data)
    comments = comment_lines(lines)
    return [line.strip() for number, line in enumerate(lines) if line and number not in comments]


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def last_line_of_block(lines: Sequence[str], first: int) -> int:
    last = first
    for number in range(first + 1, len(lines)):
        line = lines[number].rstrip()
        if line and indent_of(line) <= indent_of(lines[first]) and line.lstrip()[0] not in ")]}":
            break
        if line:
            last = number
    return last
