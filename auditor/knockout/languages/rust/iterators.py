"""The empty value of a type that is, or holds, an iterator.

Such a type has no default. A panic in its place would fail a test that only loops over the result.
That test would then prove the function, though it checks nothing of it.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.rust import syntax

_ITERATOR_TRAITS = {"Iterator", "IntoIterator", "DoubleEndedIterator", "ExactSizeIterator", "FusedIterator"}
_TRAITS_OF_AN_EMPTY_ITERATOR = {*_ITERATOR_TRAITS, "Clone", "Debug", "Default", "Send", "Sync", "Unpin"}
_SEVERAL_BOUNDS = ("abstract_type", "dynamic_type", "bounded_type")


class EmptyIterator(NamedTuple):
    expression: str
    phrase: str = "yields nothing"


def _traits(bounds: Node) -> Iterator[Node]:
    waiting = [bounds]
    while waiting:
        node = waiting.pop()
        if node.type in _SEVERAL_BOUNDS:
            waiting += syntax.parts(node)
        elif node.type not in ("lifetime", "use_bounds"):
            yield node


def _first_argument(type_node: Node) -> Node | None:
    arguments = type_node.child_by_field_name("type_arguments")
    types = [node for node in syntax.parts(arguments) if node.type != "lifetime"] if arguments else []
    return types[0] if types else None


def _admits_an_empty_iterator(bounds: Node) -> bool:
    if bounds.type not in _SEVERAL_BOUNDS:
        return False
    traits = list(_traits(bounds))
    if not all(syntax.last_name(trait) in _TRAITS_OF_AN_EMPTY_ITERATOR for trait in traits):
        return False
    items = [_first_argument(trait) for trait in traits if syntax.last_name(trait) in _ITERATOR_TRAITS]
    # The compiler must be able to tell the type of the items from the signature alone.
    return any(item is not None and not syntax.has_impl_trait(item) for item in items)


@lru_cache(maxsize=64)
def _aliases_in(scope: Node) -> dict[str, Node]:
    aliases = [node for node in scope.children if node.type == "type_item"]
    return {syntax.field_text(alias, "name"): syntax.field(alias, "type") for alias in aliases}


def _without_alias(type_node: Node) -> Node:
    """What a `type` in the same `impl`, module or file stands for."""
    name = syntax.text(type_node).partition("<")[0].removeprefix("Self::")
    scope = type_node.parent
    while scope:
        if name in _aliases_in(scope):
            return _aliases_in(scope)[name]
        scope = scope.parent
    return type_node


def _plain_or_boxed(type_node: Node) -> EmptyIterator | None:
    type_node = _without_alias(type_node)
    if _admits_an_empty_iterator(type_node):
        return EmptyIterator("core::iter::empty()")
    boxed = _first_argument(type_node) if syntax.last_name(type_node) == "Box" else None
    if boxed and _admits_an_empty_iterator(boxed):
        return EmptyIterator("Box::new(core::iter::empty())")
    return None


def empty_iterator(returned: Node | None) -> EmptyIterator | None:
    if returned is None:
        return None
    wrapper = syntax.last_name(returned)
    if wrapper not in ("Result", "Option"):
        return _plain_or_boxed(returned)
    held = _first_argument(returned)
    empty = _plain_or_boxed(held) if held else None
    if empty is None:
        return None
    if wrapper == "Result":
        return EmptyIterator(f"Ok({empty.expression})")
    if syntax.has_impl_trait(held):  # a bare `None` would not say which type the `impl` is
        return EmptyIterator(f"Some({empty.expression}).filter(|_| false)", "returns None")
    return None  # this `Option` has its default, like any other
