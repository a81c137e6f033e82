"""How a function ends when it is emptied, and what a dropped constant becomes."""

import re
from collections.abc import Callable

from tree_sitter import Node

from auditor.act.test_runners.cargo_cases import OUR_PANIC
from auditor.knockout.languages.kit.bodies import Ending
from auditor.knockout.languages.kit.syntax import field, fields, first_part, name_of, parts, required, text
from auditor.knockout.languages.kit.walks import ancestors, find_all
from auditor.knockout.languages.rust import bodies, syntax
from auditor.knockout.languages.rust.items import Item, declaration_of
from auditor.knockout.languages.rust.iterators import empty_iterator
from auditor.knockout.languages.rust.values import Values

# It needs no import, in any edition, with or without `std`, and in a `const fn`.
PANIC = f'panic!("{OUR_PANIC}")'

_DEFAULT = "Default::default()"
_PHRASES = {
    "()": "does nothing",
    "Ok(())": "only returns Ok(())",
    "String::new()": 'returns ""',
    "Vec::new()": "returns []",
    "&[]": "returns []",
    "self": "returns self unchanged",
    PANIC: "panics",
}
_LONGEST_VALUE = 40  # in a phrase
_EMPTY_LITERAL = re.compile(r'0[0._]*(?:[iuf]\w+)?|false|""')
# The runtime finds these from the type alone, in a way that always compiles.
_PART_OF_A_DEFAULT = re.compile(r'(?:Default::default|String::new|Vec::new|None|Ok|false|0\.0|0|""|&\[\]|[(), ])*')
_NOT_EMPTY = re.compile(r"\b(?:1|true|Some|Err|vec)\b|knocked out|::[A-Z]\w*\b(?!::|<)")  # the last is a variant
_RUNS_CODE = re.compile(r"Default::|::new\(|::from\(|vec!|\.into\(")


def ending(function: Item, default_of: Callable[[Node], str] = lambda _: _DEFAULT) -> Ending:
    """Its code is an expression. Its phrase is empty where only the compiler knows whether the type has a default."""
    returned = field(function.node, "return_type")
    if returned and (iterator := empty_iterator(returned)):
        return iterator._replace(phrase="") if bodies.returns_constant(function) else iterator
    value = _value(function, returned, default_of) if returned else "()"
    if _DEFAULT in value and _PART_OF_A_DEFAULT.fullmatch(value):
        return Ending(value, "")
    if _DEFAULT in value or len(value) > _LONGEST_VALUE:
        return Ending(value, f"returns a made-up {' '.join(text(returned).split())}")
    return Ending(value, _PHRASES.get(value, f"returns {value}"))


def _value(function: Item, returned: Node, default_of: Callable[[Node], str]) -> str:
    if syntax.has_impl_trait(returned) or find_all(returned, "never_type"):
        return PANIC
    receiver = text(first_part(field(function.node, "parameters")))
    if (receiver, text(returned)) in (("self", "Self"), ("mut self", "Self"), ("&mut self", "&mut Self")):
        return "self"
    body = required(function.node, "body")
    if not bodies.returns_constant(function) and not _is_plain_constructor(function, returned):
        return Values(default_of, avoided={function.name}).of(returned) or PANIC
    # It always gives the same value, so ours must be known to differ. A type's default may be just that value.
    is_other = _looks_empty(body)
    value = Values(default_of, syntax.names_in([body]) | {function.name}, is_other).of(returned)
    differs = _NOT_EMPTY.search(value) if is_other else value not in ("", default_of(returned))
    return value if differs else PANIC


def _is_plain_constructor(function: Item, returned: Node) -> bool:
    makes_its_own_type = function.owner is not None and syntax.last_name(returned) in ("Self", function.owner.name)
    return makes_its_own_type and not parts(field(function.node, "parameters"))


def _looks_empty(code: Node) -> bool:
    return all(_EMPTY_LITERAL.fullmatch(text(literal)) for literal in find_all(code, *syntax.LITERALS))


def needs_another_body(function: Item) -> bool:
    """An empty iterator may be of another type than the one in the body, so no switch can choose between them."""
    return any(map(empty_iterator, fields(function.node, "return_type")))


def is_written_out(function: Item) -> bool:
    """Whether its value comes from our reading of its file, which the compiler may not share."""
    value = ending(function).code
    return value != PANIC and not _PART_OF_A_DEFAULT.fullmatch(value)


def at_run_time(function: Item, runtime: str, slot: int) -> str:
    """A statement that ends the function."""

    def default_of(type_node: Node) -> str:
        return f"{runtime}::empty::<{text(type_node)}>({slot}).value()"

    returned = field(function.node, "return_type")
    if returned is None:
        return "return;"
    if ending(function).code == PANIC:
        return f"{runtime}::crash();"
    return f"return {ending(function, default_of).code if is_written_out(function) else default_of(returned)};"


def in_place_of(constant: Item) -> str:
    """Nothing, unless there is another value that the compiler can work out."""
    real = field(constant.node, "value")
    if real is None:
        return ""
    values = Values(lambda _: "", avoided=syntax.names_in([real]), is_other=_looks_empty(real))
    value = values.of(required(constant.node, "type"))
    return "" if _RUNS_CODE.search(value) or value == text(real) else value


def in_place_of_field(name: str, given: Node) -> str:
    """Another value for what a struct literal gives that field."""
    literal = next(node for node in ancestors(given) if node.type == "struct_expression")
    members = parts(field(declaration_of(required(literal, "name")), "body"))
    real = field(given, "value")
    is_other = real is not None and bodies.is_data(real) and _looks_empty(real)
    values = Values(lambda _: "", avoided=syntax.names_in([given]) | {"new"}, is_other=is_other)
    found = [
        values.of(required(member, "type")) for member in members if name_of(member) == name and field(member, "type")
    ]
    return next(filter(None, found), PANIC)
