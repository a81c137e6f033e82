"""Changes a file's bytes."""

from collections.abc import Iterable
from typing import NamedTuple

from tree_sitter import Node


class Edit(NamedTuple):
    start: int
    end: int
    text: bytes | str


def insertion(place: int, text: bytes | str) -> Edit:
    return Edit(place, place, text)


def replacing(node: Node, text: bytes | str) -> Edit:
    return Edit(node.start_byte, node.end_byte, text)


def written(source: bytes, node: Node) -> bytes:
    """Unlike a node's text, this holds nothing that was altered to help the parser."""
    return source[node.start_byte : node.end_byte]


def edited(source: bytes, edits: Iterable[Edit], offset: int = 0) -> bytes:
    """Insertions at one place keep their order. An edit inside what another replaces is dropped.

    `offset` is where this text starts in the file that the edits were made for.
    """
    chunks = []
    done = 0
    for start, end, text in sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end)):
        if start - offset >= done:
            chunks.append(source[done : start - offset])
            chunks.append(text.encode() if isinstance(text, str) else text)
            done = end - offset
    return b"".join([*chunks, source[done:]])
