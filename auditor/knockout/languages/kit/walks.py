"""Goes through a tree. It uses a stack, since a long chain of calls nests deeper than Python recurses."""

from collections.abc import Callable, Collection, Iterator, Sequence

from tree_sitter import Node

from auditor.knockout.languages.kit.syntax import COMMENTS, text


def walk(start: Node, stop_at: Collection[str] = ()) -> Iterator[Node]:
    """The node and the named nodes in it, in the order of the file. One of a type in `stop_at` is not entered."""
    waiting = [start]
    while waiting:
        node = waiting.pop()
        yield node
        if node is start or node.type not in stop_at:
            waiting.extend(reversed(node.named_children))


def find_all(start: Node, *types: str, stop_at: Collection[str] = ()) -> list[Node]:
    return [node for node in walk(start, stop_at) if node.type in types]


def is_made_of(start: Node, pieces_of: Callable[[Node], Sequence[Node] | None]) -> bool:
    """`pieces_of` gives None for a node that is not allowed, and else those of its parts that must be checked too."""
    waiting = [start]
    while waiting:
        pieces = pieces_of(waiting.pop())
        if pieces is None:
            return False
        waiting += pieces
    return True


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        node = node.parent
        yield node


def top_statement(node: Node) -> Node:
    return [node, *ancestors(node)][-2]


def comments_in(node: Node) -> list[str]:
    return [text(comment).strip() for comment in find_all(node, *COMMENTS)]
