"""Goes through a tree. It uses a stack, since a long chain of calls nests deeper than Python recurses."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TypeVar

from tree_sitter import Node

from auditor.knockout.languages.kit.syntax import COMMENTS, text

Item = TypeVar("Item")


def descend(starts: Iterable[Item], children_of: Callable[[Item], Sequence[Item]]) -> Iterator[Item]:
    """Each item, and then its children, in order."""
    waiting = list(starts)[::-1]
    while waiting:
        item = waiting.pop()
        yield item
        waiting.extend(reversed(children_of(item)))


def walk(start: Node, stop_at: Collection[str] = ()) -> Iterator[Node]:
    """The node and the named nodes in it, in the order of the file. One of a type in `stop_at` is not entered."""
    yield start
    waiting = start.named_children[::-1]
    while waiting:  # as `descend` does, but with no call for each node: most of a file's reading is spent here
        node = waiting.pop()
        yield node
        if node.named_child_count and node.type not in stop_at:
            waiting += node.named_children[::-1]


def find_all(start: Node, *types: str, stop_at: Collection[str] = ()) -> list[Node]:
    return [node for node in walk(start, stop_at) if node.type in types]


def find_all_in(code: Iterable[Node], *types: str, stop_at: Collection[str] = ()) -> list[Node]:
    return [node for start in code for node in find_all(start, *types, stop_at=stop_at)]


def is_made_of(start: Node, pieces_of: Callable[[Node], Sequence[Node] | None]) -> bool:
    """`pieces_of` gives None for a node that is not allowed, and else those of its parts that must be checked too."""
    return all(pieces_of(node) is not None for node in descend([start], lambda node: pieces_of(node) or ()))


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        node = node.parent
        yield node


def top_statement(node: Node) -> Node:
    return [node, *ancestors(node)][-2]


def comments_in(node: Node) -> list[str]:
    return [text(comment).strip() for comment in find_all(node, *COMMENTS)]
