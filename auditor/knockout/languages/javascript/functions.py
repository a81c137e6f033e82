"""Finds the functions of a script, at any depth, and names them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.javascript import syntax
from auditor.knockout.languages.javascript.pieces import (
    NAMESPACES,
    ScriptPiece,
    assigned_name,
    decorators_of,
    first_string,
    whole_declaration,
    within,
)
from auditor.knockout.languages.javascript.syntax import arguments_of, bare
from auditor.knockout.languages.kit.syntax import field, field_text, first_part, has_word, kind_of
from auditor.knockout.languages.kit.walks import descend

_VERBS = frozenset({"get", "post", "put", "patch", "delete", "head", "options", "all"})
# Calls that give back the function that they are given. `items.map(…)` does not.
_WRAPPER = re.compile(
    r"memo|memoize|forwardRef|useCallback|useEvent|observer|debounce|throttle|once|cache|curry|catchAsync|wrap"
    r"|computed|(with|wrap)[A-Z]\w*|\w*(Handler|Middleware)"
)


class _Visit(NamedTuple):
    node: Node
    owner: str
    function: ScriptPiece | None


def functions_in(root: Node) -> Iterator[ScriptPiece]:
    return (visit.function for visit in descend([_Visit(root, "", None)], _visits_below) if visit.function)


def _visits_below(visit: _Visit) -> list[_Visit]:
    node, owner, function = visit
    if function and not function.is_handler:
        owner = function.name
    elif label := _label(node):
        owner = within(owner, label)
    visits = []
    for child in node.named_children:
        if child.type not in syntax.TYPES:
            its_owner = function.name if function and function.is_handler and child.type == "arguments" else owner
            visits.append(_Visit(child, its_owner, _function_piece(child, its_owner)))
    return visits


def _label(node: Node) -> str:
    """The name that a class, a namespace or an object gives to the functions in it."""
    if node.type == "class" and kind_of(node.parent) == "variable_declarator":
        return ""
    if node.type in syntax.CLASSES or node.type in NAMESPACES or node.type in syntax.FIELDS or node.type == "pair":
        return syntax.member_name(node)
    if node.type == "variable_declarator" and kind_of(field(node, "name")) == "identifier":
        return syntax.member_name(node)
    return ""


def _function_piece(node: Node, owner: str) -> ScriptPiece | None:
    kind = node.type
    if kind in syntax.FUNCTION_DECLARATIONS or kind == "method_definition":
        return _named(syntax.member_name(node), owner, node, node)
    if kind == "pair" or kind in syntax.FIELDS:
        return _named(syntax.member_name(node), owner, node, field(node, "value"))
    if kind == "variable_declarator" and kind_of(field(node, "name")) == "identifier":
        return _named(syntax.member_name(node), owner, whole_declaration(node), field(node, "value"))
    if kind == "expression_statement" and kind_of(first_part(node)) == "assignment_expression":
        assignment = first_part(node)
        return _named(assigned_name(assignment), owner, node, field(assignment, "right"))
    if kind == "export_statement":
        return _named("", owner, field(node, "value") or node, field(node, "value"))
    if kind == "call_expression":
        return _handler(node)
    return None


def _unwrap(value: Node | None, is_handler: bool = False) -> tuple[Node | None, list[Node]]:
    """The function in a value, and the calls and arguments that wrap it."""
    wrapping: list[Node] = []
    value = bare(value)
    while value and value.type == "call_expression" and arguments_of(value):
        if not is_handler and not _WRAPPER.fullmatch(syntax.called_name(value)):
            break
        inner, *others = arguments_of(value)
        wrapping += [value.children[0], *others]
        value = bare(inner)
    if kind_of(value) in syntax.FUNCTIONS:
        return value, wrapping
    return None, []


def _named(name: str, owner: str, node: Node, value: Node | None) -> ScriptPiece | None:
    function, wrapping = _unwrap(value)
    if function is None:
        return None
    name = within(owner, name or field_text(function, "name") or "default")
    holder, _, last = name.rpartition(".")
    called_as = [last]
    if holder and (kind_of(node.parent) in ("class_body", "object") or node.type == "expression_statement"):
        called_as.append(holder.rpartition(".")[2])
    if has_word(function, "set"):
        name += " (set)"
    return ScriptPiece("function", name, node, function, tuple(called_as), decorators_of(node) + wrapping)


def _handler(call: Node) -> ScriptPiece | None:
    method = syntax.called_name(call)
    if method not in _VERBS and method not in ("action", "command"):
        return None
    arguments = arguments_of(call)
    function, wrapping = _unwrap(arguments[-1] if arguments else None, is_handler=True)
    if function is None:
        return None
    chain = syntax.chain_of(call)
    if method in _VERBS:
        place = first_string(arguments) or _last_link(chain, "route")[0]
        if not place.startswith(("/", "*")):
            return None
        name = f"{method.upper()} {place}"
        settings = [argument for argument in arguments[:-1] if argument.type not in syntax.STRINGS]
    else:
        usage, given = _last_link(chain, "command")
        place = re.split(r"\s*[<\[]", usage)[0] or chain[0][0]
        name = f"command {place}"
        settings = [argument for argument in given if argument != arguments[-1]]
    node = _registration(call, chain) or arguments[-1]
    called_as = (name, place) if method in _VERBS else (place,)
    return ScriptPiece("function", name, node, function, called_as, settings + wrapping, is_handler=True)


def _last_link(chain: Sequence[tuple[str, list[Node]]], method: str) -> tuple[str, list[Node]]:
    """The string that this method was last called with, and all other arguments from there on."""
    start = max((index for index, link in enumerate(chain) if link[0] == method), default=0)
    given = [argument for _, arguments in chain[start:] for argument in arguments]
    if chain[start][0] != method:
        return "", given
    return first_string(given), given[1:]


def _registration(call: Node, chain: Sequence[tuple[str, list[Node]]]) -> Node | None:
    """The statement that registers this handler and no other."""
    for name, arguments in chain[:-1]:
        is_registering = name in _VERBS or name in ("action", "command")
        if is_registering and arguments and _unwrap(arguments[-1], is_handler=True)[0]:
            return None
    return call.parent if kind_of(call.parent) == "expression_statement" else None
