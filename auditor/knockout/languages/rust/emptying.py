"""How a function ends when it is emptied."""

import re
from typing import NamedTuple

from auditor.act.test_runners.cargo_cases import OUR_PANIC
from auditor.knockout.languages.rust import syntax
from auditor.knockout.languages.rust.items import Item
from auditor.knockout.languages.rust.iterators import EmptyIterator, empty_iterator

# It needs no import, in any edition, with or without `std`, and in a `const fn`.
PANIC = f'panic!("{OUR_PANIC}")'


class _Empty(NamedTuple):
    types: str  # a pattern for the type, without spaces or lifetimes
    phrase: str
    constant: str = ""  # for a function that cannot call the runtime


_EMPTY_VALUES = (
    _Empty(r"(?:\(\))?", "does nothing", "()"),
    _Empty(r"[iu](?:\d+|size)", "returns 0", "0"),
    _Empty(r"f32|f64", "returns 0.0", "0.0"),
    _Empty(r"bool", "returns false", "false"),
    _Empty(r"&str", 'returns ""', '""'),
    _Empty(r"String", 'returns ""'),
    _Empty(r"Option<.*>", "returns None", "None"),
    _Empty(r"&\[[^;]*\]", "returns []", "&[]"),
    _Empty(r"Vec<.*>", "returns []"),
    _Empty(r"(?:\w+::)*(?:Result<\(\)(?:,.*)?>|fmt::Result)", "only returns Ok(())"),
)


def _shown_by_type(function: Item) -> _Empty | None:
    written = re.sub(r"'\w+|\s", "", syntax.field_text(function.node, "return_type"))
    return next((empty for empty in _EMPTY_VALUES if re.fullmatch(empty.types, written)), None)


def _empty_iterator(function: Item) -> EmptyIterator | None:
    return empty_iterator(function.node.child_by_field_name("return_type"))


def needs_another_body(function: Item) -> bool:
    """An empty iterator may be of another type than the one in the body, so no switch can choose between them."""
    return _empty_iterator(function) is not None


def _must_panic(function: Item) -> bool:
    returned = function.node.child_by_field_name("return_type")
    if returned is None:
        return False
    if syntax.has_impl_trait(returned) or any(node.type == "never_type" for node in syntax.walk(returned)):
        return True
    # The default is just what `new()` gives, so no test could tell them apart.
    has_parameters = bool(syntax.parts(syntax.field(function.node, "parameters")))
    makes_its_own_type = function.owner is not None and syntax.last_name(returned) in ("Self", function.owner.name)
    return makes_its_own_type and not has_parameters


def phrase(function: Item) -> str:
    """It is empty where only the compiler knows whether the type has a default."""
    if iterator := _empty_iterator(function):
        return iterator.phrase
    if _must_panic(function):
        return "panics"
    empty = _shown_by_type(function)
    return empty.phrase if empty else ""


def at_run_time(function: Item, runtime: str, slot: int) -> str:
    """A statement that ends the function."""
    if _must_panic(function):
        return f"{runtime}::crash();"
    returned = function.node.child_by_field_name("return_type")
    if returned is None:
        return "return;"
    return f"return {runtime}::empty::<{syntax.text(returned)}>({slot}).value();"


def as_body(function: Item) -> str:
    """An expression to put in place of the whole body. It cannot call the runtime."""
    if iterator := _empty_iterator(function):
        return iterator.expression
    empty = _shown_by_type(function)
    return empty.constant if empty and empty.constant else PANIC
