"""Spells literals so that those of a test can be compared with those of the code, in any of our grammars."""

import re
from collections.abc import Iterable

from tree_sitter import Node

from auditor.knockout.languages.kit.syntax import parts, text
from auditor.knockout.languages.kit.walks import is_made_of, walk

_STRINGS = frozenset(
    {"string", "template_string", "string_literal", "interpreted_string_literal", "raw_string_literal"}
)
_WORDS = frozenset({"true", "false", "none", "null", "undefined", "nil", "boolean_literal"})
_NUMBERS = frozenset({"integer", "float", "number", "int_literal", "integer_literal", "float_literal"})
_COLLECTIONS = frozenset(
    {"list", "tuple", "set", "dictionary", "array", "object", "array_expression", "expression_list"}
)
_WRAPPERS = frozenset({"unary_operator", "unary_expression", "parenthesized_expression", "negative_literal", "pair"})
_FILLED_IN = frozenset({"interpolation", "template_substitution"})
_QUOTED = re.compile(r"""[A-Za-z#]{0,3}?(\"{3}|'{3}|["'`])(.*)\1#*""", re.DOTALL)
_LAYOUT = re.compile(r"""\b(?:await|new)\s|,\s*(?=[)\]}])|[\s"'`]""")
_FILE_NAME = re.compile(r"\S*\.\w{1,6}")
_DATA_FILE = re.compile(r"\.(?:md|rst|txt|json|toml|ya?ml|ini|cfg|csv|html|css|sql)$")
_LONGEST_VALUE = 300  # bytes


def without_layout(code: str) -> str:
    """A formatter leaves this as it is."""
    return _LAYOUT.sub("", code)


def _pieces_of_value(node: Node) -> list[Node] | None:
    if node.type in _STRINGS:
        return None if any(child.type in _FILLED_IN for child in node.children) else []
    if node.type in _COLLECTIONS or node.type in _WRAPPERS:
        return parts(node)
    return [] if node.type in _WORDS or node.type in _NUMBERS or node.type == "property_identifier" else None


def value_of(node: Node | None) -> str | None:
    """None for code that is no literal, or is a long one."""
    if node is None or node.end_byte - node.start_byte > _LONGEST_VALUE or node.type in ("pair", "property_identifier"):
        return None
    if not is_made_of(node, _pieces_of_value):
        return None
    if node.type in _STRINGS and (quoted := _QUOTED.fullmatch(text(node))):
        return quoted[2]
    return text(node).lower() if node.type in _WORDS else without_layout(text(node))


def values_in(code: Iterable[Node]) -> frozenset[str]:
    values = (value_of(node) for start in code for node in walk(start, stop_at=_STRINGS))
    return frozenset(value for value in values if value is not None)


def values_on_line(root: Node, line: int) -> frozenset[str]:
    """Of the outermost node that starts on that line."""
    node = root
    while node is root or node.start_point[0] + 1 < line:
        inner = next((child for child in parts(node) if child.end_point[0] + 1 >= line), None)
        if inner is None:
            return frozenset()
        node = inner
    return values_in([node])


def names_only_source(values: Iterable[str], endings: tuple[str, ...]) -> bool:
    """Whether some of these are the names of source files, and none is that of a document or of data."""
    names = [value for value in values if _FILE_NAME.fullmatch(value)]
    return any(name.endswith(endings) for name in names) and not any(map(_DATA_FILE.search, names))
