"""Which lines are in fenced code or HTML comments. A Markdown parser is asked for block structure only."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_FENCE = re.compile(rb"`{3,}|~{3,}")


class Hidden(NamedTuple):
    lines: range  # counted from 0, without the line that opens it
    suspect: str | None  # why ticks in here were probably meant as real ones


def _fence_suspect(data: bytes, start: int, end: int, content: range) -> str | None:
    opening = _FENCE.search(data, start, end)
    _, line_break, last = data[start:end].rstrip().rpartition(b"\n")
    last = last.lstrip(b"> \t")
    ends_in_a_fence = bool(line_break and _FENCE.fullmatch(last))
    if opening is None or not ends_in_a_fence or not last.startswith(opening[0]):
        return "a code fence that never closes"
    # A fence inside the wrapping one ends it early, so look at the file's last line rather than the block's.
    if start <= content.start and data.endswith(opening[0], 0, content.stop):
        return "a code fence around the whole file"
    return None


def _hidden_bytes(text: str, data: bytes) -> Iterator[tuple[int, int, str | None]]:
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
    for start, end, suspect in _hidden_bytes(text, data):
        line += data.count(b"\n", counted_to, start)
        counted_to = start
        first = line + 1
        line_count = data[start:end].rstrip().count(b"\n")
        yield Hidden(range(first, first + line_count), suspect)
