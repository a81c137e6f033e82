"""Small questions about a node."""

import re

from tree_sitter import Node

from auditor.knockout.languages.kit.syntax import field, field_text, first_part, kind_of, parts, text

FUNCTION_VALUES = frozenset({"arrow_function", "function_expression", "generator_function"})
FUNCTION_DECLARATIONS = frozenset({"function_declaration", "generator_function_declaration"})
FUNCTIONS = FUNCTION_VALUES | FUNCTION_DECLARATIONS | {"method_definition"}
CLASSES = frozenset({"class_declaration", "abstract_class_declaration", "class"})
FIELDS = frozenset({"field_definition", "public_field_definition"})
VARIABLES = frozenset({"lexical_declaration", "variable_declaration"})
STRINGS = frozenset({"string", "template_string"})
SIGNATURES = frozenset({"function_signature", "method_signature", "abstract_method_signature"})
TYPE_DECLARATIONS = frozenset({"interface_declaration", "type_alias_declaration", "ambient_declaration"})
TYPES = TYPE_DECLARATIONS | {
    *("type_annotation", "type_arguments", "type_parameters", "type_predicate_annotation", "asserts_annotation"),
    *("implements_clause", "index_signature", *SIGNATURES),
}
# Each of these means, at run time, just the expression inside it.
WRAPPINGS = frozenset(
    {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "type_assertion"}
)
VARIABLE_NAMES = frozenset({"identifier", "shorthand_property_identifier"})
NAMES = VARIABLE_NAMES | {"property_identifier", "private_property_identifier", "shorthand_property_identifier_pattern"}


def wrapped_by(wrapping: Node) -> Node:
    return parts(wrapping)[-1 if wrapping.type == "type_assertion" else 0]


def bare(node: Node | None) -> Node | None:
    while node and node.type in WRAPPINGS:
        node = wrapped_by(node)
    return node


def string_value(node: Node | None) -> str:
    """Without quotes. What a template fills in stays as it is written."""
    if kind_of(node) not in STRINGS:
        return text(node)
    return re.sub(r"""\\(["'`\\])""", r"\1", text(node)[1:-1]).replace("\r\n", "\n")


def arguments_of(call: Node | None) -> list[Node]:
    arguments = field(call, "arguments")
    return parts(arguments) if kind_of(arguments) == "arguments" else []


def last_name(node: Node | None) -> str:
    """`c` of `a.b.c`."""
    node = bare(node)
    if kind_of(node) == "member_expression":
        return field_text(node, "property")
    return text(node) if kind_of(node) in NAMES else ""


def called_name(call: Node | None) -> str:
    return last_name(field(call, "function"))


def chain_of(node: Node | None) -> list[tuple[str, list[Node]]]:
    """The links of `a.b(1).c`, each with what it is called with: a, b with 1, and c."""
    links = []
    given: list[Node] = []
    while node := bare(node):
        if node.type == "call_expression":
            table = field(node, "arguments")
            given = [table] if table and table.type == "template_string" else arguments_of(node)
            node = field(node, "function")
        elif node.type == "member_expression":
            links.append((last_name(node), given))
            given = []
            node = field(node, "object")
        else:
            links.append((last_name(node), given))
            break
    return links[::-1]


def body_of(function: Node) -> Node:
    return field(function, "body") or function


def parameters_of(function: Node) -> list[Node]:
    only = field(function, "parameter")
    return [only] if only else parts(field(function, "parameters"))


def bound_names(pattern: Node | None) -> list[str]:
    """The variables that a parameter, or the left side of a declaration, makes."""
    if pattern is None:
        return []
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        return [text(pattern)]
    if pattern.type in ("object_pattern", "array_pattern", "rest_pattern"):
        return [name for part in parts(pattern) for name in bound_names(part)]
    return bound_names(field(pattern, "pattern") or field(pattern, "left") or field(pattern, "value"))


def parameter_names(function: Node) -> list[str]:
    return [name for parameter in parameters_of(function) for name in bound_names(parameter)]


def is_directive(statement: Node) -> bool:
    return statement.type == "expression_statement" and kind_of(first_part(statement)) == "string"


def is_constructor(function: Node) -> bool:
    return kind_of(function.parent) == "class_body" and field_text(function, "name") == "constructor"


def member_name(member: Node) -> str:
    return string_value(field(member, "name") or field(member, "property") or field(member, "key"))
