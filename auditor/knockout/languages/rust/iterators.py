"""The empty value of a type that is, or holds, an iterator. Such a type has no default."""

from tree_sitter import Node

from auditor.knockout.languages.kit.bodies import Ending
from auditor.knockout.languages.kit.syntax import parts
from auditor.knockout.languages.kit.walks import descend
from auditor.knockout.languages.rust import syntax
from auditor.knockout.languages.rust.items import without_alias

_ITERATOR_TRAITS = {"Iterator", "IntoIterator", "DoubleEndedIterator", "ExactSizeIterator", "FusedIterator"}
_TRAITS_OF_AN_EMPTY_ITERATOR = {*_ITERATOR_TRAITS, "Clone", "Debug", "Default", "Send", "Sync", "Unpin"}
_SEVERAL_BOUNDS = ("abstract_type", "dynamic_type", "bounded_type")


def _traits(bounds: Node) -> list[Node]:
    nodes = descend([bounds], lambda node: parts(node) if node.type in _SEVERAL_BOUNDS else ())
    return [node for node in nodes if node.type not in (*_SEVERAL_BOUNDS, "lifetime", "use_bounds")]


def _admits_an_empty_iterator(bounds: Node) -> bool:
    if bounds.type not in _SEVERAL_BOUNDS:
        return False
    traits = _traits(bounds)
    if not all(syntax.last_name(trait) in _TRAITS_OF_AN_EMPTY_ITERATOR for trait in traits):
        return False
    items = [
        item
        for trait in traits
        for item in syntax.type_arguments(trait)[:1]
        if syntax.last_name(trait) in _ITERATOR_TRAITS
    ]
    # The compiler must be able to tell the type of the items from the signature alone.
    return any(not syntax.has_impl_trait(item) for item in items)


def _plain_or_boxed(type_node: Node) -> str:
    type_node = without_alias(type_node)
    if _admits_an_empty_iterator(type_node):
        return "core::iter::empty()"
    if syntax.last_name(type_node) == "Box" and any(map(_admits_an_empty_iterator, syntax.type_arguments(type_node))):
        return "Box::new(core::iter::empty())"
    return ""


def empty_iterator(returned: Node) -> Ending | None:
    wrapper = syntax.last_name(returned)
    held = syntax.type_arguments(returned) if wrapper in ("Result", "Option") else [returned]
    empty = _plain_or_boxed(held[0]) if held else ""
    if not empty:
        return None
    if wrapper != "Option":
        return Ending(f"Ok({empty})" if wrapper == "Result" else empty, "yields nothing")
    if syntax.has_impl_trait(held[0]):  # a bare `None` would not say which type the `impl` is
        return Ending(f"Some({empty}).filter(|_| false)", "returns None")
    return None  # this `Option` has its default, like any other
