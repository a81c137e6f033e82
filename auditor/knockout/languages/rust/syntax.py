"""Reads Rust with tree-sitter."""

import codecs
import hashlib
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

from auditor.knockout.languages.shape import Unparsable

COMMENTS = ("line_comment", "block_comment")
STRINGS = ("string_literal", "raw_string_literal")
LITERALS = (*STRINGS, "integer_literal", "float_literal", "boolean_literal", "char_literal", "negative_literal")

_NAMES = ("identifier", "type_identifier", "field_identifier", "shorthand_field_identifier")
_ATTRIBUTES = ("attribute_item", "inner_attribute_item")
_ATTRIBUTE_WITH_NO_EFFECT = re.compile(r"#!?\[\s*(?:doc|allow|expect|warn|inline|must_use|deprecated|rustfmt)\b")
_NAME_IN_FORMAT = re.compile(r"\{([A-Za-z_]\w*)[:}]")
_CONTINUED_LINE = re.compile(r"\\\n\s*")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_rust.language()))


@lru_cache(maxsize=64)
def parse(source: bytes) -> Node:
    try:
        source.decode()
    except UnicodeDecodeError:
        raise Unparsable("is not UTF-8") from None
    if source.startswith(codecs.BOM_UTF8):  # spaces keep every offset as it is
        source = b"   " + source.removeprefix(codecs.BOM_UTF8)
    root = _parser().parse(source).root_node
    if root.has_error:
        broken = next((node for node in walk(root) if node.is_error or node.is_missing), root)
        raise Unparsable(f"does not parse at line {line_of(broken)}")
    return root


def text(node: Node | None) -> str:
    return node.text.decode() if node and node.text else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def field(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child, f"a {node.type} has a {name}"
    return child


def field_text(node: Node, name: str) -> str:
    return text(node.child_by_field_name(name))


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type not in (*COMMENTS, *_ATTRIBUTES)]


def walk(top: Node) -> Iterator[Node]:
    waiting = [top]
    while waiting:
        node = waiting.pop()
        yield node
        waiting.extend(reversed(node.children))


def unwrap(node: Node) -> Node:
    """The expression in a statement or a `return`."""
    while node.type in ("expression_statement", "return_expression") and parts(node):
        node = parts(node)[0]
    return node


def last_name(node: Node | None) -> str:
    """`Error` for `&io::Error<T>`."""
    while node and node.type not in _NAMES:
        inner = node.child_by_field_name("name") or node.child_by_field_name("type")
        inner = inner or node.child_by_field_name("trait")
        if inner is None:
            break
        node = inner
    return "".join(text(node).split())


def has_modifier(function: Node, word: str) -> bool:
    return any(word in text(child).split() for child in function.children if child.type == "function_modifiers")


def has_impl_trait(type_node: Node | None) -> bool:
    return type_node is not None and any(node.type == "abstract_type" for node in walk(type_node))


def names_in(nodes: Iterable[Node]) -> set[str]:
    names = set()
    for top in nodes:
        for node in walk(top):
            if node.type in _NAMES:
                names.add(text(node))
            elif node.type in STRINGS:
                names.update(_NAME_IN_FORMAT.findall(text(node)))
    return names


def _is_only_layout(node: Node) -> bool:
    """Whether these are braces that rustfmt adds or drops as a line gets longer or shorter."""
    if node.type != "block" or node.parent is None or node.parent.type not in ("match_arm", "closure_expression"):
        return False
    return len(parts(node)) == 1 and not text(parts(node)[0]).endswith(";")


def tokens(nodes: Iterable[Node | None]) -> list[str]:
    """What the code says, without its comments and layout."""
    found: list[str] = []
    waiting = [node for node in nodes if node]
    waiting.reverse()
    while waiting:
        node = waiting.pop()
        if node.type in COMMENTS or (node.type in _ATTRIBUTES and _ATTRIBUTE_WITH_NO_EFFECT.match(text(node))):
            continue
        if node.type in STRINGS:
            found.append(_CONTINUED_LINE.sub("", text(node).replace("\r\n", "\n")))
        elif node.type in ("integer_literal", "float_literal"):
            found.append(text(node).replace("_", ""))
        elif _is_only_layout(node):
            waiting += parts(node)
        elif node.type == "match_arm":
            waiting += [child for child in reversed(node.children) if child.type != ","]
        elif node.child_count:
            waiting.extend(reversed(node.children))
        elif node.type != "source_file":
            if node.type in (")", "]", "}", ">") and found[-1:] == [","]:
                found.pop()
            found.append(text(node))
    return found


def digest(nodes: Iterable[Node | None], left_out: Collection[str] = ()) -> str:
    kept = [token for token in tokens(nodes) if token not in left_out]
    return hashlib.sha256("\0".join(kept).encode()).hexdigest()[:20]


def edited(source: bytes, edits: Iterable[Edit], offset: int = 0) -> bytes:
    """`offset` is where this text starts in the file that the edits were made for."""
    pieces = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        pieces += [source[position : edit.start - offset], edit.text.encode()]
        position = edit.end - offset
    return b"".join([*pieces, source[position:]])
