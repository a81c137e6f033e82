"""Fits old text into the file as it is now."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.kit.edits import Edit, edited, insertion
from auditor.knockout.languages.kit.names import reachable
from auditor.knockout.languages.kit.syntax import field, field_text, parts, required, text
from auditor.knockout.languages.kit.walks import find_all, walk
from auditor.knockout.languages.rust import syntax
from auditor.knockout.languages.rust.emptying import PANIC, in_place_of_field
from auditor.knockout.languages.rust.items import Item, imported_paths, item_at, items_in
from auditor.knockout.languages.shape import Knockout

_HELPERS = ("function_item", "const_item", "static_item", "macro_definition")


def _address(item: Item) -> tuple[str, ...]:
    return (*(holder.name for holder in item.holders), item.name)


def _parameters(function: Item) -> list[tuple[str, ...]]:
    return [tuple(syntax.tokens([node])) for node in parts(required(function.node, "parameters"))]


def _parameter_types(function: Item) -> list[list[str]]:
    parameters = parts(required(function.node, "parameters"))
    return [syntax.tokens([field(node, "type") or node]) for node in parameters]


def _result(function: Item) -> tuple[bool, list[str]]:
    returned = field(function.node, "return_type")
    return syntax.has_modifier(function.node, "async"), syntax.tokens([returned])


def _members(declaration: Item) -> list[Node]:
    return parts(field(declaration.node, "body"))


def _opening_matches(code: Node) -> Iterator[Edit]:
    """An enum may have gained a variant, and then an old `match` needs one more arm to compile."""
    for node in walk(code):
        if node.type == "match_block" and (arms := parts(node)):
            comma = "" if text(arms[-1]).endswith(",") else ","
            yield insertion(arms[-1].end_byte, f"{comma} #[allow(unreachable_patterns)] _ => {PANIC},")


def _struct_literals(code: Node) -> list[Node]:
    return find_all(code, "struct_expression")


def _fields_of(literal: Node) -> dict[str, Node]:
    return {field_text(node, "field") or text(node): node for node in parts(required(literal, "body"))}


def _filling_new_fields(old: Node, new: Node) -> Iterator[Edit]:
    """A struct may have gained a field, and then an old literal needs the value that the new code gives it.

    Where those values are all that is new, that would give the new code again. So then they get other values.
    """
    now = {syntax.last_name(literal): _fields_of(literal) for literal in _struct_literals(new)}
    gaps = []
    for literal in _struct_literals(old):
        had = _fields_of(literal)
        has = now.get(syntax.last_name(literal), {})
        if not any(name.startswith("..") for name in (*had, *has)):
            top = required(literal, "body").start_byte + 1
            gaps += [(top, name, node) for name, node in has.items() if name not in had]
    filled = Counter(syntax.tokens([old, *(node for _, _, node in gaps)]))
    is_all_that_is_new = (Counter(syntax.tokens([new])) - filled).keys() <= {","}
    for top, name, node in gaps:
        yield insertion(top, f" {name}: {in_place_of_field(name, node)}," if is_all_that_is_new else f" {text(node)},")


def _edited(code: Node, edits: Iterable[Edit]) -> str:
    return edited(text(code).encode(), edits, code.start_byte).decode()


class OldCode(NamedTuple):
    item: Item
    now: Item  # what it has become
    old_items: Sequence[Item]
    new_items: Sequence[Item]

    @classmethod
    def of(cls, knockout: Knockout, source: bytes) -> "OldCode":
        return cls(
            item=item_at(knockout.old.source, knockout.old.definition.start),
            now=item_at(source, knockout.definition.start),
            old_items=[item for item in items_in(knockout.old.source) if not item.is_test_code],
            new_items=[item for item in items_in(source) if not item.is_test_code],
        )

    def _helpers_that_have_gone(self) -> list[Item]:
        kept = {_address(item) for item in self.new_items}
        gone = [item for item in self.old_items if item.kind in _HELPERS and _address(item) not in kept]
        gone = [item for item in gone if item.modules == self.item.modules and not item.trait]
        by_node = {item.node: item for item in gone}

        def used_by(code: Node) -> list[Node]:
            names = syntax.names_in([code])
            return [item.node for item in gone if item.name in names]

        return [by_node[node] for node in reachable([self.item.node], used_by)[1:]]

    def _imports(self, items: Sequence[Item]) -> Iterator[str]:
        for item in items:
            if item.kind == "use_declaration" and item.modules == self.item.modules:
                yield from imported_paths(item.node)

    def _imports_that_have_gone(self, helpers: Sequence[Item]) -> list[str]:
        """Those of the standard library all come back, since a trait is used without its name."""
        names = syntax.names_in(item.node for item in (self.item, *helpers))
        kept = {path.replace(" as ", "::").rpartition("::")[2] for path in self._imports(self.new_items)} - {"*", "_"}
        kept.update(item.name for item in self.new_items if not item.owner and item.kind != "impl_item")
        needed = []
        for path in sorted(set(self._imports(self.old_items)) - set(self._imports(self.new_items))):
            name = path.replace(" as ", "::").rpartition("::")[2]
            if name not in kept and (name in names or path.startswith(("std::", "core::"))):
                needed.append(path)
        return needed

    def block(self, part: str) -> str:
        """Its `body` or `value`, in a block with the imports and helpers that the file no longer has."""
        helpers = self._helpers_that_have_gone()
        lines = [f"use {path};" for path in self._imports_that_have_gone(helpers)]
        for helper in helpers:
            code = _edited(helper.node, _opening_matches(helper.node))
            if helper.owner:
                header = [text(child) for child in helper.owner.node.children[:-1]]
                code = f"{' '.join(header)} {{ {code} }}"
            lines.append(code)
        old = required(self.item.node, part)
        code = _edited(old, [*_opening_matches(old), *_filling_new_fields(old, required(self.now.node, part))])
        if not lines and old.type == "block":
            return code
        return f"{{ {' '.join([*lines, code])} }}"

    def has_renamed_parameters(self) -> bool:
        has_same_types = _parameter_types(self.item) == _parameter_types(self.now)
        return has_same_types and _parameters(self.item) != _parameters(self.now)

    def fits_beside_new_body(self) -> bool:
        """Whether this file shows no reason why the old body would not compile in the function as it is now."""
        if _result(self.item) != _result(self.now) or self.has_renamed_parameters():
            return False
        if not set(_parameters(self.item)) <= set(_parameters(self.now)):
            return False
        if syntax.has_impl_trait(field(self.now.node, "return_type")):  # each body has a type of its own
            return False
        used = syntax.names_in([required(self.item.node, "body")])
        return used.isdisjoint(self._reshaped_functions()) and used.isdisjoint(self._reshaped_members())

    def _changed(self, kind: str) -> Iterator[tuple[Item, Item]]:
        now = {(_address(item), text(item.trait)): item for item in self.new_items if item.kind == kind}
        for old in self.old_items:
            new = now.get((_address(old), text(old.trait)))
            if old.kind == kind and new and old.node.text != new.node.text:
                yield old, new

    def _reshaped_functions(self) -> Iterator[str]:
        for old, new in self._changed("function_item"):
            if _parameter_types(old) != _parameter_types(new) or _result(old) != _result(new):
                yield old.name

    def _reshaped_members(self) -> Iterator[str]:
        """The fields and variants that have gone, or that hold something else now."""
        for old, new in (*self._changed("struct_item"), *self._changed("enum_item")):
            kept = [syntax.tokens([member]) for member in _members(new)]
            yield from (field_text(member, "name") for member in _members(old) if syntax.tokens([member]) not in kept)
