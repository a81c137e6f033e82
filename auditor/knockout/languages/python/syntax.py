"""Parses Python, and answers small questions about its nodes."""

import re
from functools import lru_cache

import tree_sitter_python
from tree_sitter import Language, Node

from auditor.knockout.languages.kit.parsing import node_at
from auditor.knockout.languages.kit.recovery import Recovered, blanked, recovered
from auditor.knockout.languages.kit.syntax import (
    field,
    fields,
    first_part,
    name_of,
    not_understood,
    parts,
    required,
    text,
)
from auditor.knockout.languages.kit.walks import ancestors, find_all, is_made_of, walk
from auditor.knockout.languages.shape import Definition

_GRAMMAR = Language(tree_sitter_python.language())

STRINGS = ("string", "concatenated_string")
TUPLES = ("tuple", "expression_list")
IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")
SCOPES = ("function_definition", "class_definition", "lambda")
LAYOUT = ("comment", "line_continuation")
_CONSTANTS = ("integer", "float", "true", "false", "none", "ellipsis")
_MADE_OF_PARTS = (*TUPLES, "list", "set", "dictionary", "pair", "unary_operator", "parenthesized_expression")
_EMPTY_CALLS = ("list()", "dict()", "set()", "tuple()", "frozenset()", "str()")
_DATA_MAKER = re.compile(
    r"\w*Path|timedelta|date|datetime|time|Decimal|Fraction|UUID|MappingProxyType|object|auto|range"
    r"|frozenset|set|tuple|list|dict|float"
)


# The grammar lacks the defaults of type parameters, as in `class Box[T = int]`.
_TYPE_PARAMETERS = re.compile(rb"\b((?:class|def|type) +\w+)(\[(?:[^][]|\[(?:[^][]|\[[^][]*\])*\])+\])")


def _mended(text: bytes) -> bytes:
    return _TYPE_PARAMETERS.sub(lambda found: found[1] + b"[_" + blanked(found[2][2:-1]) + b"]", text)


@lru_cache(maxsize=16)
def read(source: bytes) -> Recovered:
    file = recovered(_GRAMMAR, source, mend=_mended)
    for block in find_all(file.root, "block"):
        if not parts(block):  # the grammar allows this, and Python does not
            raise not_understood(block)
    return file


def parse(source: bytes) -> Node:
    return read(source).root


def unwrap(node: Node) -> Node:
    """The expression inside a statement, parentheses, an annotation or an `await`."""
    while node.type in ("expression_statement", "parenthesized_expression", "type", "await") and len(parts(node)) == 1:
        node = parts(node)[0]
    return node


def callee(node: Node) -> str:
    """`pytest.mark.skip`, whether or not it is called."""
    if node.type == "call":
        node = required(node, "function")
    return text(node)


def last_name(node: Node) -> str:
    """`skip` for `pytest.mark.skip(…)`, and `Protocol` for `typing.Protocol[T]`."""
    if node.type == "call":
        node = required(node, "function")
    if node.type in ("subscript", "generic_type", "keyword_argument"):
        node = field(node, "value") or parts(node)[0]
    if node.type == "attribute":
        node = required(node, "attribute")
    return text(node) if node.type == "identifier" else ""


def arguments(call: Node) -> list[Node]:
    """Only those given by position."""
    given = field(call, "arguments")
    if given is not None and given.type == "generator_expression":
        return [given]
    return [unwrap(argument) for argument in parts(given) if argument.type != "keyword_argument"]


def keyword(call: Node, name: str) -> Node | None:
    for argument in parts(field(call, "arguments")):
        if argument.type == "keyword_argument" and name_of(argument) == name:
            return required(argument, "value")
    return None


def string_value(node: Node) -> str:
    """Without its quotes. Escapes stay as they are written."""
    pieces = walk(node, stop_at=("interpolation",))
    return "".join(text(piece) for piece in pieces if piece.type in ("string_content", "interpolation"))


def is_literal(node: Node) -> bool:
    return is_made_of(node, _pieces_of_literal)


def _pieces_of_literal(node: Node) -> list[Node] | None:
    if node.type in STRINGS:
        return None if find_all(node, "interpolation") else []
    if node.type in _CONSTANTS or (node.type == "call" and text(node) in _EMPTY_CALLS):
        return []
    return parts(node) if node.type in _MADE_OF_PARTS else None


def is_data(node: Node) -> bool:
    """A literal, or a value such as `timedelta(days=2 * 7)`."""
    return is_made_of(node, _pieces_of_data)


def _pieces_of_data(node: Node) -> list[Node] | None:
    if node.type == "call" and _DATA_MAKER.fullmatch(last_name(node)):
        return parts(field(node, "arguments"))
    if node.type == "keyword_argument":
        return fields(node, "value")
    return parts(node) if node.type == "binary_operator" else _pieces_of_literal(node)


def is_docstring(statement: Node) -> bool:
    if statement.type != "expression_statement":
        return False
    value = unwrap(statement)
    return value.type in STRINGS and is_literal(value)


def does_nothing(statement: Node) -> bool:
    if statement.type == "expression_statement":
        return unwrap(statement).type == "ellipsis" or is_docstring(statement)
    return statement.type == "pass_statement"


def statements(definition: Node) -> list[Node]:
    """Those in the body of a function or a class that do something."""
    return [statement for statement in parts(required(definition, "body")) if not does_nothing(statement)]


def with_decorators(definition: Node) -> Node:
    parent = definition.parent
    if parent is not None and parent.type == "decorated_definition":
        return parent
    return definition


def without_decorators(node: Node) -> Node:
    return required(node, "definition") if node.type == "decorated_definition" else node


def decorators(definition: Node) -> list[Node]:
    """The expression after each `@`."""
    return [parts(child)[0] for child in with_decorators(definition).children if child.type == "decorator"]


def bases(class_node: Node) -> list[str]:
    return [last_name(base) for base in parts(field(class_node, "superclasses"))]


def class_of(node: Node) -> Node | None:
    """The class that holds it directly."""
    for holder in ancestors(node):
        if holder.type in SCOPES:
            return holder if holder.type == "class_definition" else None
    return None


def parameters(function: Node) -> list[str]:
    """With their stars: `self`, `*args`."""
    found = []
    for parameter in parts(field(function, "parameters")):
        if parameter.type in ("typed_parameter", "default_parameter", "typed_default_parameter"):
            parameter = parts(parameter)[0]
        if not parameter.type.endswith("_separator"):
            found.append(text(parameter).replace(" ", ""))
    return found


def parameter_names(function: Node) -> list[str]:
    return [parameter.lstrip("*") for parameter in parameters(function)]


def own_nodes(function: Node, node_type: str) -> list[Node]:
    """Those in its body, and not in a function or a class inside it."""
    return find_all(required(function, "body"), node_type, stop_at=SCOPES)


def returned_by(function: Node) -> list[Node]:
    return [value for statement in own_nodes(function, "return_statement") for value in parts(statement)]


def only_returned(function: Node) -> Node | None:
    """The expression, if all that it does is to return one."""
    body = statements(function)
    return first_part(body[0]) if [statement.type for statement in body] == ["return_statement"] else None


def is_async(function: Node) -> bool:
    return function.children[0].type == "async"


def is_generator(function: Node) -> bool:
    return bool(own_nodes(function, "yield"))


def node_of(source: bytes, definition: Definition) -> Node:
    """The smallest node that holds the definition, without its decorators."""
    return without_decorators(node_at(parse(source), definition))


def colon_end(definition: Node) -> int:
    return next(child.end_byte for child in definition.children if child.type == ":")
