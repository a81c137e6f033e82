"""A definition of a script, and small questions about its node."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.javascript import syntax
from auditor.knockout.languages.kit.syntax import field, field_text, fields, first_part, kind_of, parts
from auditor.knockout.languages.kit.walks import ancestors

EXPORTS = re.compile(r"(module\.)?exports\b\.?")
NAMESPACES = ("internal_module", "module")


class ScriptPiece(NamedTuple):
    kind: Literal["function", "value", "statement", "header", "declaration"]
    name: str
    node: Node  # all of it, but for an `export`, and for the decorators of a TypeScript method
    function: Node | None = None
    called_as: tuple[str, ...] = ()
    header: Sequence[Node] = ()  # what else shapes a function: decorators, a wrapper, a route's middleware
    is_handler: bool = False

    @property
    def start(self) -> int:
        return min(node.start_byte for node in [self.node, *decorators_before(self.node)])


def decorators_before(node: Node) -> list[Node]:
    decorators = []
    previous = node.prev_named_sibling
    while previous and previous.type in ("decorator", "comment"):
        if previous.type == "decorator":
            decorators.append(previous)
        previous = previous.prev_named_sibling
    return decorators[::-1]


def decorators_of(node: Node) -> list[Node]:
    return decorators_before(node) + fields(node, "decorator")


def value_of(node: Node) -> Node | None:
    """What a variable, a field, an assignment or a default export is given."""
    if node.type == "expression_statement":
        return field(first_part(node), "right")
    if node.type in syntax.VARIABLES:
        return field(first_part(node), "value")
    return node if node == field(node.parent, "value") else field(node, "value")


def with_export(node: Node) -> Node:
    return node.parent if node.parent and node.parent.type == "export_statement" else node


def ids_of_functions(pieces: Iterable[ScriptPiece]) -> set[int]:
    """The nodes that are no part of what holds them: functions, and the statements that register handlers."""
    ids = set()
    for piece in pieces:
        if piece.function:
            ids.add(piece.node.id)
        if piece.is_handler:
            outer = (node for node in ancestors(piece.node) if node.type not in ("arguments", "call_expression"))
            statement = next(outer)
            if statement.type == "expression_statement":
                ids.add(statement.id)
    return ids


def within(owner: str, name: str) -> str:
    return f"{owner}.{name}" if owner else name


def assigned_name(assignment: Node | None) -> str:
    target = "".join(field_text(assignment, "left").split())
    exports = EXPORTS.match(target)
    if exports:
        return target[exports.end() :]
    return target.removeprefix("this.").replace(".prototype.", ".")


def whole_declaration(declarator: Node) -> Node:
    declaration = declarator.parent
    return declaration if declaration and len(parts(declaration)) == 1 else declarator


def first_string(arguments: Sequence[Node]) -> str:
    if arguments and arguments[0].type in syntax.STRINGS:
        return syntax.string_value(arguments[0])
    return ""


def extended_by(class_node: Node) -> Node | None:
    heritage = next((child for child in class_node.children if child.type == "class_heritage"), None)
    clause = first_part(heritage)
    if kind_of(clause) == "implements_clause":
        return None
    return first_part(clause) if kind_of(clause) == "extends_clause" else clause
