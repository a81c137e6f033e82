"""Small questions about one node."""

from tree_sitter import Node

from auditor.knockout.languages.shape import Unparsable

COMMENTS = ("comment", "line_comment", "block_comment")
# What grammars allow between any two parts of a node.
_FILLERS = frozenset({*COMMENTS, "line_continuation", "empty_statement", "attribute_item", "inner_attribute_item"})


def not_understood(node: Node) -> Unparsable:
    """It may well be valid code, so this does not call it an error."""
    while broken := [child for child in node.children if child.has_error]:
        node = broken[0]
    return Unparsable(f"has code that our parser cannot read, on line {line_of(node)}")


def text(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node and node.text else ""


def kind_of(node: Node | None) -> str:
    return node.type if node else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def required(node: Node, name: str) -> Node:
    """A field that the grammar says is there."""
    child = field(node, name)
    if child is None:
        raise not_understood(node)
    return child


def fields(node: Node, *names: str) -> list[Node]:
    """Those that it has."""
    return [child for name in names for child in node.children_by_field_name(name) if child.is_named]


def field_text(node: Node | None, name: str) -> str:
    return text(field(node, name))


def name_of(node: Node) -> str:
    return field_text(node, "name")


def parts(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type not in _FILLERS] if node else []


def first_part(node: Node | None) -> Node | None:
    return next(iter(parts(node)), None)


def has_word(node: Node, word: str) -> bool:
    return any(child.type == word for child in node.children)
