"""Reads as much as it can of a file that a grammar stumbles on. Grammars lag behind their languages.

It goes by indentation, which the grammar's own recovery ignores. Each block is parsed on its own, and the smallest ones
that fail become gaps. A made-up name stands in a gap. It changes with the gap's text, and so do the digests around it.
"""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tree_sitter import Language, Node

from auditor.knockout.languages.kit.parsing import tree_of
from auditor.knockout.languages.kit.syntax import not_understood
from auditor.knockout.languages.kit.walks import walk
from auditor.knockout.languages.shape import Outline, Unparsable, UnreadCode

_GOES_ON = re.compile(rb"\s*(?:[)\]{}>.?:|&=]|</|/>|(?:else|elif|except|catch|finally|where)\b)")
_LEADS_IN = re.compile(rb"\s*(?:@|#\[)")  # a decorator or an attribute
_COMMENT = re.compile(rb"\s*(?://|/\*|#(?!\[))")
_TOO_MUCH = "has too much that our parser cannot read"
_MOST_GAPS = 200
_WORK_FACTOR = 40  # we parse at most so many times the file's size
_SMALLEST_BUDGET = 1_000_000  # bytes


class Gap(NamedTuple):
    start: int
    end: int


class Recovered(NamedTuple):
    root: Node  # every byte has kept its place
    gaps: Sequence[Gap] = ()


class _Line(NamedTuple):
    """With the further lines of any string or comment that starts on it."""

    start: int
    text: bytes

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    @property
    def is_code(self) -> bool:
        return bool(self.text.strip()) and not _COMMENT.match(self.text)


def blanked(text: bytes) -> bytes:
    """As long as it was, and on as many lines."""
    return re.sub(rb"[^\r\n]", b" ", text)


def _lines(source: bytes, root: Node) -> list[_Line]:
    inner_rows: set[int] = set()
    for node in walk(root):
        if ("string" in node.type or "comment" in node.type) and not node.has_error:
            last_row = node.end_point[0] if node.end_point[1] else node.end_point[0] - 1
            inner_rows.update(range(node.start_point[0] + 1, last_row + 1))
    starts = [0, *(match.end() for match in re.finditer(rb"\n", source))]
    starts = [start for row, start in enumerate(starts) if row not in inner_rows]
    return [_Line(start, source[start:end]) for start, end in zip(starts, [*starts[1:], len(source)], strict=True)]


def _blocks(lines: Sequence[_Line]) -> Iterator[list[_Line]]:
    """A line, with those below it that are deeper or that go on with it."""
    block: list[_Line] = []
    outer: list[_Line] = []  # the block's lines at its own depth
    for line in lines:
        if line.is_code and (not outer or line.indent == outer[0].indent):
            if outer and not _GOES_ON.match(line.text) and not _LEADS_IN.match(outer[-1].text):
                yield block
                block, outer = [], []
            if not outer or not re.match(rb"\s*\}?\)", line.text):  # what closes a decorator still leads in
                outer.append(line)
        block.append(line)
    if block:
        yield block


def _text(lines: Sequence[_Line]) -> bytes:
    return b"".join(line.text for line in lines)


def _stand_ins(text: bytes) -> Iterator[bytes]:
    """As a statement, as an item of a list, as an expression, and last as nothing."""
    name = b"_" + hashlib.sha256(b" ".join(text.split())).hexdigest()[:12].encode()
    first_line = re.search(rb"\S[^\r\n]*", text)
    assert first_line
    blank = blanked(text)
    for ending in (b";", b",", b""):
        word = name[: len(first_line[0]) - len(ending)] + ending
        yield text[: first_line.start()] + word + blank[first_line.start() + len(word) :]
    yield blank


class _Recovery:
    def __init__(self, grammar: Language, is_sound: Callable[[Node], bool], size: int) -> None:
        self._grammar = grammar
        self._is_sound = is_sound
        self._bytes_left = _SMALLEST_BUDGET + _WORK_FACTOR * size

    def parses(self, text: bytes) -> bool:
        self._bytes_left -= len(text)
        if self._bytes_left < 0:
            raise Unparsable(_TOO_MUCH)
        return self._is_sound(tree_of(self._grammar, text + b"\n"))

    def _with_inner_gaps(self, block: Sequence[_Line], before: bytes, after: bytes) -> tuple[bytes, list[Gap]]:
        """Each inner block is tried alone between the outer lines."""
        depth = next(line.indent for line in block if line.is_code)
        grouped = groupby(block, key=lambda line: line.is_code and line.indent <= depth)
        runs = [(is_outer, list(lines)) for is_outer, lines in grouped]
        outer = [_text(lines) if is_outer else b"" for is_outer, lines in runs]
        if not self.parses(before + b"".join(outer) + after):
            return _text(block), []
        texts = []
        gaps = []
        for place, (is_outer, lines) in enumerate(runs):
            if is_outer:
                texts.append(_text(lines))
                continue
            for inner in _blocks(lines):
                text, found = self.read(inner, before + b"".join(outer[:place]), b"".join(outer[place:]) + after)
                texts.append(text)
                gaps += found
        return b"".join(texts), gaps

    def read(self, block: Sequence[_Line], before: bytes = b"", after: bytes = b"") -> tuple[bytes, list[Gap]]:
        """The block as the grammar can take it between those texts, and the gaps that this needed."""
        text = _text(block)
        if not any(line.is_code for line in block) or self.parses(before + text + after):
            return text, []
        with_gaps, gaps = self._with_inner_gaps(block, before, after)
        if gaps and self.parses(before + with_gaps + after):
            return with_gaps, gaps
        stand_in = next((one for one in _stand_ins(text) if self.parses(before + one + after)), blanked(text))
        return stand_in, [Gap(block[0].start, block[0].start + len(text))]


def _mended(block: Sequence[_Line], mend: Callable[[bytes], bytes]) -> list[_Line]:
    text = mend(_text(block))
    first = block[0].start
    return [_Line(line.start, text[line.start - first : line.start - first + len(line.text)]) for line in block]


def recovered(
    grammar: Language,
    source: bytes,
    is_sound: Callable[[Node], bool] = lambda root: not root.has_error,
    mend: Callable[[bytes], bytes] = lambda text: text,
) -> Recovered:
    """`mend` rewrites what the grammar is known to lack, and keeps the length. Only a block that fails gets it."""
    root = tree_of(grammar, source)
    if is_sound(root):
        return Recovered(root)
    recovery = _Recovery(grammar, is_sound, len(source))
    texts = []
    gaps = []
    for block in _blocks(_lines(source, root)):
        if recovery.parses(_text(block)):
            texts.append(_text(block))
            continue
        text, found = recovery.read(_mended(block, mend))
        texts.append(text)
        gaps += found
        if len(gaps) > _MOST_GAPS:
            raise Unparsable(_TOO_MUCH)
    root = tree_of(grammar, b"".join(texts))
    if not is_sound(root):
        raise not_understood(root)
    return Recovered(root, gaps)


def _unread(source: bytes, gap: Gap) -> UnreadCode:
    text = source[gap.start : gap.end]
    first_byte = gap.end - len(text.lstrip())
    return UnreadCode(source.count(b"\n", 0, first_byte) + 1, b" ".join(text.split()))


def with_unread_code(outline: Outline, source: bytes, gaps: Sequence[Gap]) -> Outline:
    """A gap in a function is taken out with it. Any other is unread, and its stand-in is no definition."""
    if not gaps:
        return outline
    definitions = []
    taken_out_with_one: set[Gap] = set()
    for definition in outline.definitions:
        if any(gap.start <= definition.start < gap.end for gap in gaps):
            continue
        its_gaps = [gap for gap in gaps if definition.start <= gap.start < definition.end]
        if its_gaps and definition.kind == "function":
            taken_out_with_one.update(its_gaps)
            definition = definition._replace(stub=None, constant="", incidental=None)  # the gap may hold its work
        definitions.append(definition)
    unread = [_unread(source, gap) for gap in gaps if gap not in taken_out_with_one]
    return outline._replace(definitions=definitions, unread=unread)
