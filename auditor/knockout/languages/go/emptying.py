"""What an emptied function returns, and what a dropped value becomes. Neither ever panics."""

import re

from tree_sitter import Node

from auditor.knockout.languages.go import bodies, syntax
from auditor.knockout.languages.kit.bodies import OTHER_TEXT, Ending
from auditor.knockout.languages.kit.edits import Edit, insertion, replacing
from auditor.knockout.languages.kit.names import by_name
from auditor.knockout.languages.kit.syntax import field, field_text, fields, parts, required, text
from auditor.knockout.languages.kit.walks import find_all

ERRORS = "_auditorErrors"  # our own name for the package, since a file may mean another by `errors`

_ZERO_BY_TYPE = {
    r"string": '""',
    r"bool": "false",
    r"u?int\d*|float\d+|byte|rune|time\.Duration": "0",
    r"error|any|(?:\*|\[\]|map\[|<-|(?:chan|func|interface)\b).*": "nil",
}
_ZERO_BY_LITERAL = by_name(
    {'""': " ".join(syntax.STRINGS), "0": "int_literal", "0.0": "float_literal", "false": "true"}
)
_OTHER_THAN = {'""': OTHER_TEXT, "``": OTHER_TEXT, "0": "1", "0.0": "1.0", "false": "true"}


def ending(function: Node) -> Ending:
    """A bare `return` gives zero values, once `guarding` has named the results."""
    types = _result_types(function)
    if not types:
        return Ending("return", "does nothing")
    returned = bodies.only_returned(function)
    if bodies.is_constant(returned) and all(map(_is_zero, returned)):
        values = [text(value) for value in returned]
        for position, result_type in enumerate(types[: len(values)]):
            if other := _OTHER_THAN.get(values[position]) or _other_than_nil(result_type):
                values[position] = other
                listed = ", ".join(values)
                return Ending(f"return {listed}", f"returns {listed}".replace(ERRORS, "errors"))
        return Ending("return", "")  # it is the same as before
    return Ending("return", f"returns {', '.join(map(_zero_value, types))}")


def guarding(function: Node, guards: bytes) -> list[Edit]:
    """Puts code first in a function, and names its results."""
    edits = [insertion(required(function, "body").start_byte + 1, b" " + guards)]
    result = field(function, "result")
    if result and result.type != "parameter_list":
        return [*edits, insertion(result.start_byte, "(_ "), insertion(result.end_byte, ")")]
    return edits + [insertion(part.start_byte, "_ ") for part in parts(result) if not field(part, "name")]


def dropping(spec: Node) -> list[Edit]:
    """Nothing, where the file does not show the type of a value."""
    values = required(spec, "value")
    if find_all(values, "iota"):
        return []
    edits = [edit for value in parts(values) if (edit := _emptying_value(value))]
    declared = field(spec, "type")
    if not edits and declared and spec.type == "var_spec" and not all(map(_is_zero, parts(values))):
        return [Edit(declared.end_byte, spec.end_byte, "")]
    return edits


def _emptying_value(value: Node) -> Edit | None:
    if value.type == "unary_expression":
        return _emptying_value(required(value, "operand"))
    if value.type == "binary_expression" and field_text(value, "operator") in ("*", "<<"):
        return _emptying_value(required(value, "left"))
    if value.type == "composite_literal":
        return None if _is_zero(value) else replacing(required(value, "body"), "{}")
    if syntax.callee(value) in ("errors.New", "fmt.Errorf"):
        return replacing(value, "error(nil)")
    other = _OTHER_THAN.get(text(value)) or _ZERO_BY_LITERAL.get(value.type)
    return replacing(value, other) if other else None


def _is_zero(literal: Node) -> bool:
    if literal.type == "composite_literal":
        return not parts(field(literal, "body"))
    return literal.type == "nil" or text(literal) in _OTHER_THAN


def _other_than_nil(result: Node) -> str:
    """Nothing, for a type such as a function or another interface, of which the file shows no value."""
    if result.type == "pointer_type":
        return f"new({text(parts(result)[0])})"
    if result.type == "slice_type":
        return f"make({text(result)}, 1)"
    if result.type == "map_type":
        return f"{text(result)}{{*new({field_text(result, 'key')}): *new({field_text(result, 'value')})}}"
    return {"error": f"{ERRORS}.New({OTHER_TEXT})", "any": "1", "interface{}": "1"}.get(text(result), "")


def _result_types(function: Node) -> list[Node]:
    result = field(function, "result")
    if result and result.type != "parameter_list":
        return [result]
    return [required(part, "type") for part in parts(result) for _ in fields(part, "name") or [part]]


def _zero_value(result: Node) -> str:
    for pattern, value in _ZERO_BY_TYPE.items():
        if re.fullmatch(pattern, text(result), re.DOTALL):
            return value
    return f"a zero {' '.join(text(result).split())}"
