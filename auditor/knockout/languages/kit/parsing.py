"""Makes a tree, and finds places in it."""

from collections.abc import Callable

from tree_sitter import Language, Node, Parser

from auditor.knockout.languages.kit.walks import descend
from auditor.knockout.languages.shape import Definition, Unparsable


def tree_of(grammar: Language, source: bytes) -> Node:
    return Parser(grammar).parse(source).root_node


def first_error(root: Node, is_harmless: Callable[[Node], bool] = lambda node: False) -> Node | None:
    """For a grammar that finds errors in sound code. One that no node shows is left out."""

    def broken_children(node: Node) -> list[Node]:
        return [] if is_harmless(node) else [child for child in node.children if child.has_error]

    errors = (node for node in descend([root], broken_children) if node.is_error or node.is_missing)
    return next((node for node in errors if not is_harmless(node)), None)


def node_at(root: Node, definition: Definition) -> Node:
    """The smallest node that holds it."""
    node = root.named_descendant_for_byte_range(definition.start, definition.end)
    if node is None:
        raise Unparsable(f"does not hold {definition.name}")
    return node
