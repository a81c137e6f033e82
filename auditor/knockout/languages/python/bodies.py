"""Reads a function's statements for the kit, which judges them."""

import re
from collections.abc import Collection, Sequence

from tree_sitter import Node

from auditor.knockout.languages.kit.bodies import Body, Dialect
from auditor.knockout.languages.kit.syntax import field, first_part, name_of, parts, required, text
from auditor.knockout.languages.kit.walks import comments_in, find_all
from auditor.knockout.languages.python import names, syntax

_LOGGING = re.compile(r"print|warnings\.warn|(?:\w+\.)*_?(?:log|logger|logging)\.\w+", re.IGNORECASE)
_COMMAND_GROUPS = ("group", "callback")  # click and Typer need a function for each, with nothing in it
_INTERFACE_NAME = re.compile(r"_?(?:Base|Abstract)(?![a-z]).*|.*(?:Interface|Mixin)")


def body_of(function: Node, statements: Sequence[Node]) -> Body:
    """`statements` are those that count."""
    parameters = syntax.parameter_names(function)
    is_method = syntax.class_of(function) is not None
    returned = syntax.only_returned(function)
    return Body(
        DIALECT,
        function,
        name_of(function),
        parameters,
        statements,
        may_decline=is_method,
        may_be_empty=any(syntax.last_name(decorator) in _COMMAND_GROUPS for decorator in syntax.decorators(function)),
        is_text=name_of(function) in ("__repr__", "__str__"),
        receiver=parameters[0] if is_method and parameters in (["self"], ["cls"]) else "",
        returned=text(returned),
        returns_constant=returned is not None and syntax.is_literal(returned),
    )


def _strings_in(node: Node) -> list[str]:
    return [syntax.string_value(string) for string in find_all(node, "string", stop_at=("string",))]


def _comments_and_docstrings(function: Node) -> list[str]:
    docstrings = filter(syntax.is_docstring, parts(field(function, "body")))
    return [*comments_in(function), *map(syntax.string_value, docstrings)]


def _callee_of(statement: Node) -> str:
    node = syntax.unwrap(statement)
    if node.type == "assignment":
        node = field(node, "right") or node
    return syntax.callee(node) if node.type == "call" else ""


def _is_trivial(statement: Node, known: set[str]) -> bool:
    """Adds to `known` a variable that is only given a literal."""
    node = syntax.unwrap(statement)
    if node.type in ("return_statement", "assert_statement"):
        values = parts(node)[:1]
        if node.type == "assert_statement":
            return text(values[0]) == "True"
        return all(syntax.is_literal(value) or text(value) in known for value in values)
    if node.type == "assignment" and required(node, "left").type == "identifier":
        known.update(names.targets(required(node, "left")))
        value = field(node, "right")
        return value is None or syntax.is_literal(value)
    if node.type == "call" and _LOGGING.fullmatch(syntax.callee(node)):
        return not find_all(required(node, "arguments"), "call")
    return syntax.is_literal(node)


def _failure_of(statement: Node) -> str:
    node = syntax.unwrap(statement)
    is_failure = _callee_of(node) in ("pytest.fail", "self.fail", "fail")
    is_false = node.type == "assert_statement" and text(first_part(node)) in ("False", "0")
    return text(node) if is_failure or is_false or node.type == "raise_statement" else ""


DIALECT = Dialect(_is_trivial, _failure_of, _callee_of, _strings_in, _comments_and_docstrings)


def is_interface(function: Node, extended: Collection[str]) -> bool:
    """`extended` are the classes that have a subclass in its file."""
    for decorator in syntax.decorators(function):
        if syntax.last_name(decorator).startswith(("abstract", "overload")):
            return True
    holder = syntax.class_of(function)
    if holder is None:
        return False
    name = name_of(holder)
    if name in extended or _INTERFACE_NAME.fullmatch(name):
        return True
    return any(base in ("Protocol", "ABC", "ABCMeta") for base in syntax.bases(holder))
