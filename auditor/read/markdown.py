"""Which lines are in fenced code or HTML comments. A Markdown parser is asked for block structure only."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_FENCE = re.compile(rb"`{3,}|~{3,}")
NESTED = "code fences that nest or do not pair up"
_UNCLOSED = "a code fence that never closes"

_Block = tuple[int, int, str | None]  # where its bytes start and end, and why it is suspect


class Hidden(NamedTuple):
    lines: range  # counted from 0, without the line that opens it
    suspect: str | None  # why ticks in here were probably meant as real ones


def _fence_suspect(data: bytes, start: int, end: int, content: range) -> str | None:
    opening = _FENCE.search(data, start, end)
    _, line_break, last = data[start:end].rstrip().rpartition(b"\n")
    last = last.lstrip(b"> \t")
    ends_in_a_fence = bool(line_break and _FENCE.fullmatch(last))
    if opening is None or not ends_in_a_fence or not last.startswith(opening[0]):
        return _UNCLOSED
    # A fence inside the wrapping one ends it early, so look at the file's last line rather than the block's.
    if start <= content.start and data.endswith(opening[0], 0, content.stop):
        return "a code fence around the whole file"
    return None


def _holds_an_opening_fence(block: bytes) -> bool:
    """Whether a line in the block was meant to open another, as one that names a language is."""
    opening = _FENCE.search(block)
    if opening is None or block.count(opening[0]) < 3:
        return False
    inner_lines = (line.strip(b"> \t") for line in block.split(b"\n")[1:])
    return any(line.startswith(opening[0]) and line[-1] != opening[0][0] for line in inner_lines)


def _with_mispaired_fences(data: bytes, blocks: list[_Block]) -> Iterator[_Block]:
    """Once fences are out of step, a bare one that was meant to close a block opens one, and hides real text."""
    is_out_of_step = any(suspect == _UNCLOSED for _, _, suspect in blocks)
    for start, end, suspect in blocks:
        block = data[start:end]
        if suspect is None and not block.startswith(b"<!--"):
            nests = _holds_an_opening_fence(block)
            is_bare = _FENCE.fullmatch(block.partition(b"\n")[0].strip())
            if nests or (is_out_of_step and is_bare):
                is_out_of_step = True
                yield start, end, NESTED
                continue
        yield start, end, suspect


def _hidden_bytes(text: str, data: bytes) -> Iterator[_Block]:
    import pyromark

    leading_space = len(data) - len(data.lstrip())
    content = range(leading_space, len(data.rstrip()))
    for event, span in pyromark.events_with_range(text):
        if not isinstance(event, dict):
            continue
        opened = event.get("Start")
        if opened == "HtmlBlock" or "InlineHtml" in event:
            for comment in _COMMENT.finditer(data, span["start"], span["end"]):
                suspect = None if comment[0].endswith(b"-->") else "a comment that never closes"
                yield comment.start(), comment.end(), suspect
        elif isinstance(opened, dict) and isinstance(opened.get("CodeBlock"), dict):
            yield span["start"], span["end"], _fence_suspect(data, span["start"], span["end"], content)


def hidden_blocks(text: str) -> Iterator[Hidden]:
    if "```" not in text and "~~~" not in text and "<!--" not in text:
        return
    data = text.encode()
    line = 0
    counted_to = 0
    for start, end, suspect in _with_mispaired_fences(data, list(_hidden_bytes(text, data))):
        line += data.count(b"\n", counted_to, start)
        counted_to = start
        first = line + 1
        line_count = data[start:end].rstrip().count(b"\n")
        yield Hidden(range(first, first + line_count), suspect)
