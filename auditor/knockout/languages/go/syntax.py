"""Parses Go, and answers small questions about its nodes."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

import tree_sitter_go
from tree_sitter import Language, Node

from auditor.knockout.languages.kit.digests import Spelling, hashed, tokens_of
from auditor.knockout.languages.kit.helpers import Scope, scope_of
from auditor.knockout.languages.kit.parsing import first_error, node_at
from auditor.knockout.languages.kit.recovery import Recovered, recovered
from auditor.knockout.languages.kit.syntax import (
    field,
    field_text,
    fields,
    first_part,
    parts,
    required,
    text,
)
from auditor.knockout.languages.kit.walks import find_all, find_all_in, is_made_of, walk
from auditor.knockout.languages.shape import Definition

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
_DATA_MAKERS = ("errors.New", "fmt.Errorf", "time.Duration", "[]byte")
_SAME_AS = {"NEW": "new", "interface{}": "any"}


def _is_sound(root: Node) -> bool:
    """The grammar wants a line end after a last declaration. Go does not, and no node shows that error."""
    return first_error(root) is None


def _mended(text: bytes) -> bytes:
    """Since Go 1.26 `new` takes a value too. The grammar allows that only of a function with another name."""
    return _NEW_OF_A_VALUE.sub(b"NEW(", text)


@lru_cache(maxsize=32)
def read(source: bytes) -> Recovered:
    return recovered(_GRAMMAR, source, _is_sound, _mended)


def parse(source: bytes) -> Node:
    return read(source).root


def statements(function: Node) -> list[Node]:
    lists = parts(field(function, "body"))
    return [statement for listed in lists for statement in parts(listed)]


def top_level(root: Node) -> list[Node]:
    """Each function, type, constant and variable of the file, whether or not it is in a group."""
    wanted = (*FUNCTIONS, *VALUES, *TYPES)
    return find_all(root, *wanted, stop_at=wanted)


def declared_in_file(root: Node) -> Scope:
    return scope_of((text(name), node) for node in top_level(root) for name in fields(node, "name"))


def receiver_type(function: Node) -> str:
    """`Ledger` for a method of `*Ledger[T]`, and "" for a plain function."""
    for receiver in fields(function, "receiver"):
        return next((text(node) for node in walk(receiver) if node.type == "type_identifier"), "")
    return ""


def parameters(function: Node) -> list[tuple[str, str]]:
    """The name and the type of each that can be used. The type of a variadic one starts with dots."""
    found = []
    for declaration in parts(required(function, "parameters")):
        dots = "..." if declaration.type == "variadic_parameter_declaration" else ""
        names = [text(name) for name in fields(declaration, "name")]
        found += [(name, dots + field_text(declaration, "type")) for name in names if name != "_"]
    return found


def call_in(statement: Node) -> Node | None:
    """The call, if the statement is nothing else."""
    if statement.type == "expression_statement" and parts(statement)[0].type == "call_expression":
        return parts(statement)[0]
    return None


def callee(call: Node | None) -> str:
    return field_text(call, "function") if call else ""


def arguments(call: Node) -> list[Node]:
    return parts(field(call, "arguments"))


def string_value(node: Node) -> str:
    return text(node)[1:-1]


def names_in(nodes: Iterable[Node]) -> frozenset[str]:
    return frozenset(text(part) for part in find_all_in(nodes, *NAMES))


def strings_in(node: Node) -> list[str]:
    return [string_value(string) for string in find_all(node, *STRINGS)]


def returned_by(statement: Node) -> list[Node]:
    return parts(first_part(statement))


def is_literal(node: Node) -> bool:
    return is_made_of(node, _pieces_of_literal)


def _pieces_of_literal(node: Node) -> list[Node] | None:
    if node.type in ("composite_literal", "keyed_element"):
        return fields(node, "body", "value")
    if node.type in _MADE_OF_PARTS:
        return parts(node)
    return [] if node.type in _CONSTANTS else None


def is_data(node: Node) -> bool:
    """A literal, or a value such as `errors.New("x")` or `5 * time.Second`."""
    return is_made_of(node, _pieces_of_data)


def _pieces_of_data(node: Node) -> list[Node] | None:
    if callee(node) in _DATA_MAKERS:
        return arguments(node)
    if node.type == "selector_expression" and field_text(node, "operand") == "time":
        return []
    return parts(node) if node.type == "binary_expression" else _pieces_of_literal(node)


def node_of(source: bytes, definition: Definition) -> Node:
    node = node_at(parse(source), definition)
    while node.type not in (*FUNCTIONS, *VALUES, *TYPES, "func_literal") and node.parent is not None:
        node = node.parent
    return node


def digest(nodes: Iterable[Node], own_name: str = "", left_out: Collection[Node] = (), seed: str = "") -> str:
    def spell(node: Node) -> Spelling:
        if node.type in _LAYOUT:
            return []
        opening = [";"] if node.type.endswith("_statement") else []
        if node.child_count and node.type not in STRINGS and (node.type != "interface_type" or parts(node)):
            return [*opening, *node.children]
        token = text(node).replace("\r", "").strip()
        if not token:
            return opening
        return [*opening, "itself" if token == own_name else _SAME_AS.get(token, token)]

    return hashed(tokens_of([seed, *nodes], spell, left_out))
