"""What an assertion checks, and how closely. Each language finds its own assertions, and this describes them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.kit.syntax import field_text, first_part, line_of, parts, text
from auditor.knockout.languages.kit.values import value_of, without_layout
from auditor.knockout.languages.kit.walks import ancestors
from auditor.knockout.languages.shape import Assertion, Strictness

_EQUALS = ("==", "===", "is")
_DIFFERS = ("!=", "!==", "is not")
_NOTHING = ("none", "null", "undefined", "", "0", "[]", "{}")
_CHECKS_A_TYPE = re.compile(r"(?:isinstance|callable|Array\.isArray|Number\.is\w+)\(")
_GIVES_A_TYPE = re.compile(r"typeof\b|type\(")
_WIDE_TOLERANCE = re.compile(r"approx\(.*\b(?:abs|rel) *= *(?:0?\.0?[1-9]|[1-9]\d*(?![\d.]*e))")
_YES_OR_NO = re.compile(r"\b(?:is|has|can|should)(?:_|[A-Z])")
_MEASURE = re.compile(r"(?:len|bool|type|Boolean)\((.*)\)|typeof(.*)|(.*)\.length")
_VARIABLE = re.compile(r"""(?<![\w."'])[A-Za-z_]\w*(?!\w|=[^=])""")
_CALLED = re.compile(r"([A-Za-z_]\w*)\(")
_TIMERS = ("setTimeout", "setImmediate")
_LONGEST_SUBJECT = 600
_STEPS_BACK = 3  # through the variables that a subject is made of


class Comparison(NamedTuple):
    strictness: Strictness
    subject: Node | None
    expected: str = ""


class Variable(NamedTuple):
    name: str
    value: Node


def _spelt(node: Node | None) -> str:
    value = value_of(node)
    return without_layout(text(node)) if value is None else value


def equality(left: Node, right: Node) -> Comparison:
    if value_of(left) is not None and value_of(right) is None:
        left, right = right, left
    if _GIVES_A_TYPE.match(text(left)):
        return Comparison("truthy", left)
    return Comparison("partial" if _WIDE_TOLERANCE.search(text(right)) else "exact", left, _spelt(right))


def bound(subject: Node, limit: Node | None) -> Comparison:
    """For `!=`, `>` and the like. Against nothing or zero, that says only that a value is there."""
    if value_of(subject) is not None and limit is not None:
        subject, limit = limit, subject
    return Comparison("truthy" if value_of(limit) in _NOTHING else "partial", subject, f"not {_spelt(limit)}")


def _operator(node: Node) -> str:
    return " ".join(child.type for child in node.children if not child.is_named)


def of_condition(node: Node) -> Iterator[Comparison]:
    """For code that must be true."""
    operator = _operator(node)
    sides = parts(node)
    if node.type in ("parenthesized_expression", "await", "await_expression") and sides:
        yield from of_condition(sides[0])
    elif operator in ("and", "&&"):
        for side in sides:
            yield from of_condition(side)
    elif operator in ("not", "!"):
        yield Comparison("exact", sides[0], "false")
    elif operator in _EQUALS:
        yield equality(sides[0], sides[1])
    elif operator in (*_DIFFERS, ">", ">=", "<", "<="):
        yield bound(sides[0], sides[1])
    elif operator in ("in", "not in"):
        subject, other = sides[::-1] if value_of(sides[1]) is None else sides
        yield Comparison("partial", subject, f"{operator} {_spelt(other)}")
    elif operator == "instanceof":
        yield Comparison("truthy", sides[0])
    elif _CHECKS_A_TYPE.match(text(node)) and node.type in ("call", "call_expression"):
        yield Comparison("truthy", first_part(sides[-1]))
    elif node.type in ("boolean_operator", "binary_expression", "comparison_operator"):
        yield Comparison("partial", node)
    else:
        yield Comparison("exact" if _YES_OR_NO.search(text(node)) else "truthy", node, "true")


def _spelt_out(subject: Node | None, variables: Sequence[Variable]) -> str:
    """`total` reads `price(2)`, after `total = price(2)`."""
    if subject is None:
        return ""
    values = {name: text(value) for name, value in variables if value.end_byte <= subject.start_byte}
    code = text(subject)
    for _ in range(_STEPS_BACK):
        longer = _VARIABLE.sub(lambda name: values.get(name[0], name[0]), code)
        if len(longer) <= _LONGEST_SUBJECT:
            code = longer
    return without_layout(code)


def _is_conditional(node: Node, exits: Sequence[Node]) -> bool:
    has_an_exit_above = any(other.end_byte <= node.start_byte for other in exits)
    is_put_off = any(field_text(holder, "function") in _TIMERS for holder in ancestors(node))
    return has_an_exit_above or is_put_off or any(holder.type == "if_statement" for holder in ancestors(node))


def _expected(node: Node, found: Comparison, variables: Sequence[Variable]) -> str:
    """It is spelt out as the subject is, where it is the same code, or a variable."""
    if found.expected == without_layout(text(found.subject)):
        return _spelt_out(found.subject, variables)
    kept = [value for name, value in variables if name == found.expected and value.end_byte <= node.start_byte]
    return _spelt_out(kept[-1], variables) if kept else found.expected


def described(node: Node, found: Comparison, variables: Sequence[Variable], exits: Sequence[Node]) -> Assertion:
    """`variables` and `exits` are the assignments and the `return`s of the function that it is in."""
    subject = _spelt_out(found.subject, variables)
    if found.strictness == "truthy" and (measured := _MEASURE.fullmatch(subject)):
        subject = "".join(measured.groups(""))
    return Assertion(
        line_of(node),
        " ".join(text(node).split()),
        found.strictness,
        subject,
        _expected(node, found, variables),
        frozenset(_CALLED.findall(subject)),
        _is_conditional(node, exits),
    )
