"""Reads Rust with tree-sitter."""

import codecs
import re
from collections.abc import Collection, Iterable
from functools import lru_cache

import tree_sitter_rust
from tree_sitter import Language, Node

from auditor.knockout.languages.kit.digests import Spelling, hashed, tokens_of
from auditor.knockout.languages.kit.recovery import Recovered, recovered
from auditor.knockout.languages.kit.syntax import COMMENTS, field, has_word, kind_of, parts, text
from auditor.knockout.languages.kit.walks import find_all, walk
from auditor.knockout.languages.shape import Unparsable

_GRAMMAR = Language(tree_sitter_rust.language())

STRINGS = ("string_literal", "raw_string_literal")
LITERALS = (*STRINGS, "integer_literal", "float_literal", "boolean_literal", "char_literal", "negative_literal")

_NAMES = ("identifier", "type_identifier", "field_identifier", "shorthand_field_identifier")
_ATTRIBUTES = ("attribute_item", "inner_attribute_item")
_ATTRIBUTE_WITH_NO_EFFECT = re.compile(r"#!?\[\s*(?:doc|allow|expect|warn|inline|must_use|deprecated|rustfmt)\b")
_NAME_IN_FORMAT = re.compile(r"\{([A-Za-z_]\w*)[:}]")
_CONTINUED_LINE = re.compile(r"\\\n\s*")


@lru_cache(maxsize=64)
def read(source: bytes) -> Recovered:
    try:
        source.decode()
    except UnicodeDecodeError:
        raise Unparsable("is not UTF-8") from None
    if source.startswith(codecs.BOM_UTF8):  # spaces keep every offset as it is
        source = b"   " + source.removeprefix(codecs.BOM_UTF8)
    return recovered(_GRAMMAR, source)


def parse(source: bytes) -> Node:
    return read(source).root


def unwrap(node: Node) -> Node:
    """The expression in a statement or a `return`."""
    while node.type in ("expression_statement", "return_expression") and parts(node):
        node = parts(node)[0]
    return node


def last_name(node: Node | None) -> str:
    """`Error` for `&io::Error<T>`."""
    while node and node.type not in _NAMES:
        inner = field(node, "name") or field(node, "type")
        inner = inner or field(node, "trait")
        if inner is None:
            break
        node = inner
    return "".join(text(node).split())


def has_modifier(function: Node, word: str) -> bool:
    return any(word in text(child).split() for child in function.children if child.type == "function_modifiers")


def has_impl_trait(type_node: Node | None) -> bool:
    return type_node is not None and bool(find_all(type_node, "abstract_type"))


def names_in(nodes: Iterable[Node]) -> set[str]:
    names = set()
    for top in nodes:
        for node in walk(top):
            if node.type in _NAMES:
                names.add(text(node))
            elif node.type in STRINGS:
                names.update(_NAME_IN_FORMAT.findall(text(node)))
    return names


def type_arguments(type_node: Node) -> list[Node]:
    return [node for node in parts(field(type_node, "type_arguments")) if node.type != "lifetime"]


def _only_expression(block: Node, left_out: Collection[Node]) -> list[Node]:
    """What stands in braces that rustfmt adds or drops as a line gets longer or shorter. Else nothing."""
    if block.type != "block" or kind_of(block.parent) not in ("match_arm", "closure_expression"):
        return []
    inside = [part for part in parts(block) if part not in left_out]
    is_one_expression = len(inside) == 1 and not text(inside[0]).endswith(";")
    return inside if is_one_expression and not has_word(block, "empty_statement") else []


def _spell(node: Node, left_out: Collection[Node]) -> Spelling:
    if node.type in COMMENTS or (node.type in _ATTRIBUTES and _ATTRIBUTE_WITH_NO_EFFECT.match(text(node))):
        return []
    if node.type in STRINGS:
        return [_CONTINUED_LINE.sub("", text(node).replace("\r\n", "\n"))]
    if node.type in ("integer_literal", "float_literal"):
        return [text(node).replace("_", "")]
    if node.type == "match_arm":
        return [child for child in node.children if child.type != ","]
    if node.child_count or node.type == "source_file":
        return _only_expression(node, left_out) or node.children
    return [text(node)]


def tokens(nodes: Iterable[Node | None], left_out: Collection[Node] = ()) -> list[str]:
    """What the code says, without its comments and layout."""
    found: list[str] = []
    for token in tokens_of(filter(None, nodes), lambda node: _spell(node, left_out), left_out):
        if token in (")", "]", "}", ">") and found[-1:] == [","]:
            found.pop()
        found.append(token)
    return found


def digest(nodes: Iterable[Node | None], left_out: Collection[Node] = (), own_name: str | None = None) -> str:
    return hashed(token for token in tokens(nodes, left_out) if token != own_name)
