"""Parses Python, and answers small questions about its nodes."""

from collections.abc import Collection, Iterator
from functools import lru_cache

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from auditor.knockout.languages.shape import Definition, Unparsable

_GRAMMAR = Language(tree_sitter_python.language())

STRINGS = ("string", "concatenated_string")
TUPLES = ("tuple", "expression_list")
IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")
SCOPES = ("function_definition", "class_definition", "lambda")
LAYOUT = ("comment", "line_continuation")
_CONSTANTS = ("integer", "float", "true", "false", "none", "ellipsis")
_MADE_OF_PARTS = (*TUPLES, "list", "set", "dictionary", "pair", "unary_operator", "parenthesized_expression")
_EMPTY_CALLS = ("list()", "dict()", "set()", "tuple()", "frozenset()", "str()")


@lru_cache(maxsize=16)
def parse(source: bytes) -> Node:
    root = Parser(_GRAMMAR).parse(source).root_node
    if root.has_error:
        raise Unparsable(f"has a syntax error on line {line_of(_first_error(root))}")
    for node in walk(root):
        if node.type == "block" and not parts(node):  # the grammar allows this, and Python does not
            raise Unparsable(f"has a syntax error on line {line_of(node)}")
    return root


def _first_error(node: Node) -> Node:
    while broken := [child for child in node.children if child.has_error]:
        node = broken[0]
    return node


def walk(start: Node, stop_at: Collection[str] = ()) -> Iterator[Node]:
    """In the order of the file. A node of a type in `stop_at` is given, but not entered."""
    waiting = [start]
    while waiting:
        node = waiting.pop()
        yield node
        if node is start or node.type not in stop_at:
            waiting.extend(reversed(node.named_children))


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent is not None:
        node = node.parent
        yield node


def text(node: Node | None) -> str:
    if node is None or node.text is None:
        return ""
    return node.text.decode(errors="replace")


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def parts(node: Node | None) -> list[Node]:
    if node is None:
        return []
    return [child for child in node.named_children if child.type not in LAYOUT]


def field(node: Node, name: str) -> Node:
    """For a field that the grammar requires."""
    child = node.child_by_field_name(name)
    if child is None:
        raise Unparsable(f"has a syntax error on line {line_of(node)}")
    return child


def unwrap(node: Node) -> Node:
    """The expression inside a statement, parentheses, an annotation or an `await`."""
    while node.type in ("expression_statement", "parenthesized_expression", "type", "await") and len(parts(node)) == 1:
        node = parts(node)[0]
    return node


def name_of(node: Node) -> str:
    return text(node.child_by_field_name("name"))


def callee(node: Node) -> str:
    """`pytest.mark.skip`, whether or not it is called."""
    if node.type == "call":
        node = field(node, "function")
    return text(node)


def last_name(node: Node) -> str:
    """`skip` for `pytest.mark.skip(…)`, and `Protocol` for `typing.Protocol[T]`."""
    if node.type == "call":
        node = field(node, "function")
    if node.type in ("subscript", "generic_type", "keyword_argument"):
        node = node.child_by_field_name("value") or parts(node)[0]
    if node.type == "attribute":
        node = field(node, "attribute")
    return text(node) if node.type == "identifier" else ""


def arguments(call: Node) -> list[Node]:
    """Only those given by position."""
    given = call.child_by_field_name("arguments")
    if given is not None and given.type == "generator_expression":
        return [given]
    return [unwrap(argument) for argument in parts(given) if argument.type != "keyword_argument"]


def keyword(call: Node, name: str) -> Node | None:
    for argument in parts(call.child_by_field_name("arguments")):
        if argument.type == "keyword_argument" and name_of(argument) == name:
            return field(argument, "value")
    return None


def string_value(node: Node) -> str:
    """Without its quotes. Escapes stay as they are written."""
    pieces = walk(node, stop_at=("interpolation",))
    return "".join(text(piece) for piece in pieces if piece.type in ("string_content", "interpolation"))


def is_literal(node: Node) -> bool:
    for part in walk(node, stop_at=(*STRINGS, "call")):
        if part.type in STRINGS or node.type in STRINGS:
            if any(piece.type == "interpolation" for piece in walk(part)):
                return False
        elif part.type == "call":
            if text(part) not in _EMPTY_CALLS:
                return False
            if part is node:
                return True
        elif part.type not in (*_CONSTANTS, *_MADE_OF_PARTS, *LAYOUT):
            return False
    return True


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
    return [statement for statement in parts(field(definition, "body")) if not does_nothing(statement)]


def with_decorators(definition: Node) -> Node:
    parent = definition.parent
    if parent is not None and parent.type == "decorated_definition":
        return parent
    return definition


def without_decorators(node: Node) -> Node:
    return field(node, "definition") if node.type == "decorated_definition" else node


def decorators(definition: Node) -> list[Node]:
    """The expression after each `@`."""
    return [parts(child)[0] for child in with_decorators(definition).children if child.type == "decorator"]


def bases(class_node: Node) -> list[str]:
    return [last_name(base) for base in parts(class_node.child_by_field_name("superclasses"))]


def class_of(node: Node) -> Node | None:
    """The class that holds it directly."""
    for holder in ancestors(node):
        if holder.type in SCOPES:
            return holder if holder.type == "class_definition" else None
    return None


def parameters(function: Node) -> list[str]:
    """With their stars: `self`, `*args`."""
    found = []
    for parameter in parts(function.child_by_field_name("parameters")):
        if parameter.type in ("typed_parameter", "default_parameter", "typed_default_parameter"):
            parameter = parts(parameter)[0]
        if not parameter.type.endswith("_separator"):
            found.append(text(parameter).replace(" ", ""))
    return found


def parameter_names(function: Node) -> list[str]:
    return [parameter.lstrip("*") for parameter in parameters(function)]


def own_nodes(function: Node, node_type: str) -> list[Node]:
    """Those in its body, and not in a function or a class inside it."""
    return [node for node in walk(field(function, "body"), stop_at=SCOPES) if node.type == node_type]


def is_async(function: Node) -> bool:
    return function.children[0].type == "async"


def is_generator(function: Node) -> bool:
    return bool(own_nodes(function, "yield"))


def node_of(source: bytes, definition: Definition) -> Node:
    """The smallest node that holds the definition, without its decorators."""
    node = parse(source).named_descendant_for_byte_range(definition.start, definition.end)
    if node is None:
        raise Unparsable(f"does not hold {definition.name}")
    return without_decorators(node)
