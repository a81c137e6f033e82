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
    if not (opening and line_break and last.startswith(opening[0]) and _FENCE.fullmatch(last)):
        return "a code fence that never closes"
    # A fence inside the wrapping one ends it early, so look at the file's last line rather than the block's.
    if start <= content.start and data.endswith(opening[0], 0, content.stop):
        return "a code fence around the whole file"
    return None


def _hidden_bytes(text: str, data: bytes) -> Iterator[tuple[int, int, str | None]]:
    import pyromark

    content = range(len(data) - len(data.lstrip()), len(data.rstrip()))
    for event, span in pyromark.events_with_range(text):
        if not isinstance(event, dict):
            continue
        opened = event.get("Start")
        if opened == "HtmlBlock" or "InlineHtml" in event:
            for comment in _COMMENT.finditer(data, span["start"], span["end"]):
                yield *comment.span(), None if comment[0].endswith(b"-->") else "a comment that never closes"
        elif isinstance(opened, dict) and isinstance(opened.get("CodeBlock"), dict):
            yield span["start"], span["end"], _fence_suspect(data, span["start"], span["end"], content)


def hidden_blocks(text: str) -> Iterator[Hidden]:
    if "```" not in text and "~~~" not in text and "<!--" not in text:
        return
    data = text.encode()
    line = counted_to = 0
    for start, end, suspect in _hidden_bytes(text, data):
        line += data.count(b"\n", counted_to, start)
        counted_to = start
        yield Hidden(range(line + 1, line + 1 + data[start:end].rstrip().count(b"\n")), suspect)
