"""A digest changes with what code does, and not with how it is written."""

import re
from collections.abc import Collection, Iterable

from tree_sitter import Node

from auditor.knockout.languages.kit.digests import Spelling, hashed, tokens_of
from auditor.knockout.languages.kit.syntax import field, parts, text
from auditor.knockout.languages.python import syntax

_PUNCTUATION = ("(", ")", ",", ";", "->")
_WRAPPERS = ("parenthesized_expression", "typed_parameter")
_SAME_AS = {"expression_list": "tuple", "pattern_list": "tuple_pattern", "typed_default_parameter": "default_parameter"}
_ANNOTATED = ("assignment", "typed_parameter", "typed_default_parameter")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


def digest_of_work(
    nodes: Iterable[Node], own_names: Collection[str] = (), seed: str = "", left_out: Collection[Node] = ()
) -> str:
    """Leaves out types and the functions inside. `own_names` are the ways in which a function calls itself."""

    def spell(node: Node) -> Spelling:
        return [] if _is_type_or_function(node) else _spell(node, keeps_all=False, own_names=own_names)

    return hashed(tokens_of([seed, *nodes], spell, left_out), separator="")


def digest_of_all(nodes: Iterable[Node | str]) -> str:
    return hashed(tokens_of(nodes, lambda node: _spell(node, keeps_all=True, own_names=())), separator="")


def _is_type_or_function(node: Node) -> bool:
    if node.type == "expression_statement":
        inner = syntax.unwrap(node)
        return inner.type == "assignment" and field(inner, "right") is None
    return syntax.without_decorators(node).type == "function_definition"


def _spell(node: Node, keeps_all: bool, own_names: Collection[str]) -> list[Node | str]:
    node_type = node.type
    if node_type in _PUNCTUATION or node_type in syntax.LAYOUT or syntax.does_nothing(node):
        return []
    if node_type in syntax.STRINGS:
        return ["\0(string\0", *_string_pieces(node), "\0)"]
    if node_type in ("integer", "float"):
        return ["\0" + text(node).lower().replace("_", "")]
    if node_type == "format_specifier" or not node.child_count:
        return ["\0" + text(node)]
    children: list[Node | str] = list(node.children)
    if node_type in _ANNOTATED and not keeps_all:
        children = [child for child in node.children if child.type not in (":", "type")]
    if node_type == "call" and own_names and syntax.callee(node) in own_names:
        children[0] = "\0itself"
    if node_type in _WRAPPERS:
        return children
    return ["\0(" + _SAME_AS.get(node_type, node_type), *children, "\0)"]


def _string_pieces(node: Node) -> list[Node | str]:
    """Nothing stands between the pieces, so a string that is split over lines is the same string."""
    strings = parts(node) if node.type == "concatenated_string" else [node]
    pieces: list[Node | str] = []
    if "b" in text(strings[0].children[0]).lower():
        pieces.append("bytes\0")
    for string in strings:
        prefix = text(string.children[0]).lower()
        for piece in string.named_children:
            if piece.type == "interpolation":
                pieces.append(piece)
            elif piece.type == "string_content":
                pieces.append(_plain_content(text(piece), prefix))
    return pieces


def _plain_content(content: str, prefix: str) -> str:
    content = content.replace("\r\n", "\n")
    if "f" in prefix:
        content = content.replace("{{", "{").replace("}}", "}")
    if "r" in prefix:
        return content.replace("\\", "\\\\")
    return _ESCAPE.sub(lambda escape: escape[1] if escape[1] in "'\"" else escape[0], content)
