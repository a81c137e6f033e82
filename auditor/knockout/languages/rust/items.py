"""A file's items, each with its attributes and with what holds it. What is inside a function is a part of it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.kit.syntax import COMMENTS, field, field_text, name_of, parts, required, text
from auditor.knockout.languages.kit.walks import ancestors
from auditor.knockout.languages.rust import syntax

_HOLDERS = ("mod_item", "impl_item", "trait_item")
_TEST_ATTRIBUTE = re.compile(r"#\[(?:\w+::)*(?:test|rstest|test_case|test_matrix|quickcheck|proptest|\w+_test)[(\]]")
_ONLY_IN_TESTS = re.compile(r"#!?\[cfg\((?:test|all\((?:[^()]*,)?test(?:,.*)?\))\)\]|#\[bench\]")


class Item(NamedTuple):
    node: Node
    attributes: Sequence[Node]
    holders: Sequence["Item"]  # the modules, `impl` or trait around it, outermost first
    is_test_code: bool = False

    @property
    def kind(self) -> str:
        return self.node.type

    @property
    def name(self) -> str:
        """An `impl` goes by its type, and the call of a macro by the macro."""
        if self.kind == "macro_invocation":
            return syntax.last_name(required(self.node, "macro"))
        if self.kind == "impl_item":
            return syntax.last_name(required(self.node, "type"))
        return field_text(self.node, "name")

    @property
    def start(self) -> int:
        return min(node.start_byte for node in (self.node, *self.attributes))

    @property
    def end(self) -> int:
        following = self.node.next_sibling
        if self.kind == "macro_invocation" and following and text(following) == ";":
            return following.end_byte
        return self.node.end_byte

    @property
    def marks(self) -> list[str]:
        """Its attributes, without spaces."""
        return [_without_spaces(attribute) for attribute in self.attributes]

    @property
    def modules(self) -> list[str]:
        return [holder.name for holder in self.holders if holder.kind == "mod_item"]

    @property
    def owner(self) -> "Item | None":
        """The `impl` or the trait that it is in."""
        if self.holders and self.holders[-1].kind != "mod_item":
            return self.holders[-1]
        return None

    @property
    def trait(self) -> Node | None:
        return field(self.owner.node, "trait") if self.owner else None

    @property
    def is_test(self) -> bool:
        return self.kind == "function_item" and any(map(_TEST_ATTRIBUTE.match, self.marks))


def _without_spaces(node: Node) -> str:
    return "".join(text(node).split())


def _holds_tests(item: Item) -> bool:
    """Whether it is a test, or the call of a macro such as `proptest!` that has tests in it."""
    return item.is_test or (item.kind == "macro_invocation" and "#[test]" in text(item.node))


def _items_of(body: Node, holders: Sequence[Item], in_tests: bool) -> Iterator[Item]:
    attributes = []
    for child in body.named_children:
        if child.type == "attribute_item":
            attributes.append(child)
        elif child.type == "inner_attribute_item":
            in_tests = in_tests or bool(_ONLY_IN_TESTS.match(_without_spaces(child)))
        elif child.type not in (*COMMENTS, "empty_statement"):
            item = Item(syntax.unwrap(child), attributes, holders)
            attributes = []
            if in_tests or _holds_tests(item) or any(map(_ONLY_IN_TESTS.match, item.marks)):
                item = item._replace(is_test_code=True)
            yield item
            inner = field(item.node, "body")
            if inner and item.kind in _HOLDERS:
                yield from _items_of(inner, [*holders, item], item.is_test_code)


def _is_a_module_of_tests(items: Sequence[Item]) -> bool:
    """The `#[cfg(test)]` of such a file stands in another file. It takes all from above, and offers nothing."""
    top = [item for item in items if not item.holders]
    texts = [text(item.node) for item in top]
    is_private = not any(code.startswith(("pub", "impl")) for code in texts)
    return is_private and "use super::*;" in texts and any(item.is_test for item in top)


@lru_cache(maxsize=64)
def items_in(source: bytes, is_test_file: bool = False) -> Sequence[Item]:
    items = list(_items_of(syntax.parse(source), [], is_test_file))
    if not is_test_file and _is_a_module_of_tests(items):
        return items_in(source, True)
    return items


@lru_cache(maxsize=64)
def _by_start(source: bytes) -> dict[int, Item]:
    return {item.start: item for item in items_in(source)}


def item_at(source: bytes, start: int) -> Item:
    return _by_start(source)[start]


def imported_paths(node: Node, prefix: str = "") -> Iterator[str]:
    """Each path of a `use`, written out: `a::{b, c as d}` gives `a::b` and `a::c as d`."""
    if node.type == "use_declaration":
        yield from imported_paths(required(node, "argument"))
    elif node.type == "scoped_use_list":
        yield from imported_paths(required(node, "list"), f"{prefix}{field_text(node, 'path')}::")
    elif node.type == "use_list":
        for part in parts(node):
            yield from imported_paths(part, prefix)
    else:
        yield re.sub(r"::self\b", "", prefix + " ".join(text(node).split()))


@lru_cache(maxsize=64)
def declared_in(block: Node) -> dict[str, Node]:
    """The types that a file, a module or an `impl` declares."""
    return {name_of(node): node for node in block.children if node.type in ("type_item", "struct_item", "enum_item")}


def declaration_of(type_node: Node) -> Node | None:
    """What the name means, if the same `impl`, module or file says so."""
    name = text(type_node).partition("<")[0].removeprefix("Self::")
    for holder in ancestors(type_node):
        if name == "Self" and holder.type == "impl_item" and field_text(holder, "type") != "Self":
            return declaration_of(required(holder, "type"))
        if name in declared_in(holder):
            return declared_in(holder)[name]
    return None


def without_alias(type_node: Node) -> Node:
    declared = declaration_of(type_node)
    return required(declared, "type") if declared and declared.type == "type_item" else type_node
