"""Parses Go, and answers small questions about its nodes."""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

import tree_sitter_go
from tree_sitter import Language, Node, Parser

from auditor.knockout.languages.shape import Definition, Unparsable

_GRAMMAR = Language(tree_sitter_go.language())

FUNCTIONS = ("function_declaration", "method_declaration")
VALUES = ("const_spec", "var_spec")
TYPES = ("type_spec", "type_alias")
STRINGS = ("interpreted_string_literal", "raw_string_literal")
NAMES = ("identifier", "field_identifier", "type_identifier", "package_identifier")
_CONSTANTS = (*STRINGS, "int_literal", "float_literal", "rune_literal", "true", "false", "nil")
_MADE_OF_PARTS = ("unary_expression", "parenthesized_expression", "literal_value", "literal_element", "expression_list")
_LAYOUT = ("comment", ",", ";")
_NEW_OF_A_VALUE = re.compile(rb"\bnew\((?!\[|map\[|chan\b|struct\b|func\b|interface\b)")
_SAME_AS = {"NEW": "new", "interface{}": "any"}


@lru_cache(maxsize=32)
def parse(source: bytes) -> Node:
    root = Parser(_GRAMMAR).parse(source).root_node
    if _first_error(root):
        # Since Go 1.26 `new` takes a value too. The grammar allows that only of a function with another name.
        root = Parser(_GRAMMAR).parse(_NEW_OF_A_VALUE.sub(b"NEW(", source)).root_node
    if error := _first_error(root):
        raise Unparsable(f"has a syntax error on line {line_of(error)}")
    return root


def _first_error(root: Node) -> Node | None:
    """The grammar also wants a line end after a last declaration. Go does not, and no node shows that error."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if node.is_error or node.is_missing:
            return node
        waiting += [child for child in reversed(node.children) if child.has_error]
    return None


def walk(start: Node, stop_at: Collection[str] = ()) -> Iterator[Node]:
    """In the order of the file. A node of a type in `stop_at` is given, but not entered."""
    waiting = [start]
    while waiting:
        node = waiting.pop()
        yield node
        if node is start or node.type not in stop_at:
            waiting.extend(reversed(node.named_children))


def text(node: Node | None) -> str:
    if node is None or node.text is None:
        return ""
    return node.text.decode(errors="replace")


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def field(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child is not None
    return child


def fields(node: Node, *names: str) -> list[Node]:
    """Those that it has."""
    return [child for name in names for child in node.children_by_field_name(name) if child.is_named]


def parts(node: Node | None) -> list[Node]:
    if node is None:
        return []
    return [child for child in node.named_children if child.type != "comment"]


def name_of(node: Node) -> str:
    return text(node.child_by_field_name("name"))


def statements(function: Node) -> list[Node]:
    lists = parts(function.child_by_field_name("body"))
    return [statement for listed in lists for statement in parts(listed) if statement.type != "empty_statement"]


def top_level(root: Node) -> list[Node]:
    """Each function, type, constant and variable of the file, whether or not it is in a group."""
    wanted = (*FUNCTIONS, *VALUES, *TYPES)
    return [node for node in walk(root, stop_at=wanted) if node.type in wanted]


def receiver_type(function: Node) -> str:
    """`Ledger` for a method of `*Ledger[T]`, and "" for a plain function."""
    for receiver in fields(function, "receiver"):
        return next((text(node) for node in walk(receiver) if node.type == "type_identifier"), "")
    return ""


def parameters(function: Node) -> list[tuple[str, str]]:
    """The name and the type of each that can be used. The type of a variadic one starts with dots."""
    found = []
    for declaration in parts(field(function, "parameters")):
        dots = "..." if declaration.type == "variadic_parameter_declaration" else ""
        names = [text(name) for name in fields(declaration, "name")]
        found += [(name, dots + text(field(declaration, "type"))) for name in names if name != "_"]
    return found


def call_in(statement: Node) -> Node | None:
    """The call, if the statement is nothing else."""
    if statement.type == "expression_statement" and parts(statement)[0].type == "call_expression":
        return parts(statement)[0]
    return None


def callee(call: Node | None) -> str:
    return text(call.child_by_field_name("function")) if call else ""


def arguments(call: Node) -> list[Node]:
    return parts(call.child_by_field_name("arguments"))


def string_value(node: Node) -> str:
    return text(node)[1:-1]


def comments(node: Node) -> list[str]:
    return [text(part).strip() for part in walk(node) if part.type == "comment"]


def names_in(nodes: Iterable[Node]) -> frozenset[str]:
    return frozenset(text(part) for node in nodes for part in walk(node) if part.type in NAMES)


def is_literal(node: Node) -> bool:
    waiting = [node]
    while waiting:
        part = waiting.pop()
        if part.type == "composite_literal":
            waiting.append(field(part, "body"))
        elif part.type == "keyed_element":
            waiting.append(field(part, "value"))
        elif part.type in _MADE_OF_PARTS:
            waiting += parts(part)
        elif part.type not in _CONSTANTS:
            return False
    return True


def node_of(source: bytes, definition: Definition) -> Node:
    node = parse(source).named_descendant_for_byte_range(definition.start, definition.end)
    assert node is not None
    while node.type not in (*FUNCTIONS, *VALUES, *TYPES, "func_literal") and node.parent is not None:
        node = node.parent
    return node


def digest(nodes: Iterable[Node], own_name: str = "", left_out: Collection[Node] = (), seed: str = "") -> str:
    """It changes with what code does, and not with its comments or layout."""
    tokens = [seed]
    waiting = list(nodes)[::-1]
    while waiting:
        node = waiting.pop()
        if node.type in _LAYOUT or node in left_out:
            continue
        if node.type.endswith("_statement"):
            tokens.append(";")
        if node.child_count and node.type not in STRINGS and (node.type != "interface_type" or parts(node)):
            waiting.extend(reversed(node.children))
        elif token := text(node).replace("\r", "").strip():
            tokens.append("itself" if token == own_name else _SAME_AS.get(token, token))
    return hashlib.sha256("\0".join(tokens).encode()).hexdigest()[:20]
