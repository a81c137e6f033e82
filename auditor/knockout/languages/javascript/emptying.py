"""What an emptied function gives back. A value of the wrong type would crash a test that checks nothing."""

import re
from typing import NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.javascript import syntax
from auditor.knockout.languages.javascript.bodies import is_literal, only_returned
from auditor.knockout.languages.javascript.syntax import bare
from auditor.knockout.languages.kit.bodies import OTHER_TEXT
from auditor.knockout.languages.kit.names import by_name
from auditor.knockout.languages.kit.syntax import field, field_text, first_part, has_word, kind_of, parts, text
from auditor.knockout.languages.kit.walks import find_all, walk

BLANK = "a blank object"
_NOTHING = "undefined"
_UNKNOWN = ""


_BY_TYPE = by_name(
    {
        "[]": "Array ReadonlyArray",
        '""': "string",
        "0": "number",
        "false": "boolean",
        "null": "JSX.Element React.JSX.Element ReactNode React.ReactNode ReactElement React.ReactElement",
        "{}": "Record",
        "new Map()": "Map ReadonlyMap",
        "new Set()": "Set ReadonlySet",
        _NOTHING: "void undefined never",
    }
)
_BY_NODE = by_name(
    {
        "[]": "array",
        '""': "string template_string",
        "0": "number",
        "false": "true false",
        "null": "jsx_element jsx_self_closing_element",
        BLANK: "object arrow_function function_expression this",
    }
)
_BY_METHOD = by_name(
    {
        "[]": "map filter flatMap flat split sort toSorted reverse Array.from Object.keys Object.values Object.entries",
        '""': "join trim toUpperCase toLowerCase toFixed toString toISOString padStart padEnd replace replaceAll"
        " substring repeat String JSON.stringify",
        "0": "Number parseInt parseFloat indexOf findIndex Math.round Math.floor Math.ceil Math.max Math.min Math.abs",
        "false": "includes startsWith endsWith some every has test Boolean Array.isArray",
    }
)
_BY_OPERATOR = by_name({"0": "- * / % **", "false": "! == === != !== < <= > >= in instanceof"})
# For a constant that is empty already.
_OTHER_THAN = {"[]": f"[{BLANK}]", '""': OTHER_TEXT, "0": "1", "false": "true", "null": OTHER_TEXT}
_EMPTY_LITERAL = re.compile(r"""\[\s*\]|\{\s*\}|["'`]{2}|0\.?0*|false|null|undefined""")
_DECORATOR_PARAMETERS = re.compile(r"_?target \w+ _?desc(riptor)?|_?target _?(propertyKey|context)|constructor|ctor")
_MAX_HOPS = 6  # through variables and branches, which may go round in a circle


class Emptying(NamedTuple):
    phrase: str
    value: str = _NOTHING  # JavaScript, or BLANK
    is_promised: bool = False  # the value must be put in a promise


def returned_by(function: Node) -> list[Node]:
    body = syntax.body_of(function)
    if body.type != "statement_block":
        return [body]
    returns = find_all(body, "return_statement", stop_at=syntax.FUNCTIONS)
    return [value for statement in returns for value in parts(statement)]


def emptying_of(function: Node) -> Emptying:
    if has_word(function, "*"):
        return Emptying("yields nothing")
    if special := _request_handling(function) or _decorating(function):
        return special
    returned = returned_by(function)
    annotation = field(function, "return_type")
    is_promised = any(_is_promise(value) for value in returned)
    value = _UNKNOWN
    if kind_of(annotation) == "type_predicate_annotation":
        value = "false"
    elif kind_of(annotation) == "type_annotation":
        written = first_part(annotation)
        is_promised = field_text(written, "name") in ("Promise", "PromiseLike")
        if is_promised:
            written = first_part(field(written, "type_arguments"))
        value = _of_type(written)
    if not value and returned:
        value = _agreed([_of_expression(node, function, _MAX_HOPS) for node in returned]) or BLANK
    value = _other_than(only_returned(function), value)
    is_promised = is_promised and not has_word(function, "async")
    if value in (_UNKNOWN, _NOTHING):
        return Emptying("does nothing", is_promised=is_promised)
    return Emptying(f"returns {value}", value, is_promised)


def in_place_of(value: Node) -> str:
    """For a value at the top of a file or of a class."""
    empty = _of_expression(value, value, _MAX_HOPS) if is_literal(value) else BLANK
    return _other_than(bare(value), empty or BLANK)


def _other_than(constant: Node | None, empty: str) -> str:
    return _OTHER_THAN.get(empty, BLANK) if _EMPTY_LITERAL.fullmatch(text(constant)) else empty


def _decorating(function: Node) -> Emptying | None:
    """A blank in place of what it wraps would stop a class from loading, or fail tests of other code."""
    if _is_decorator(function):
        return Emptying("does nothing")
    returned = [bare(value) for value in returned_by(function)]
    inner = [node for node in returned if node and node.type in syntax.FUNCTION_VALUES]
    if not inner or len(inner) < len(returned):
        return None
    if all(map(_is_decorator, inner)):
        return Emptying("returns a decorator that does nothing", "(() => {})")
    called = {field_text(call, "function") for call in find_all(inner[0], "call_expression")}
    for wrapped in syntax.parameter_names(function)[:1]:
        if called & {wrapped, f"{wrapped}.apply", f"{wrapped}.call"}:
            return Emptying("returns its argument unchanged", wrapped)
    return None


def _is_decorator(function: Node) -> bool:
    if kind_of(function.parent) in ("object", "pair", "class_body"):  # a proxy's traps have such parameters too
        return False
    return bool(_DECORATOR_PARAMETERS.fullmatch(" ".join(syntax.parameter_names(function))))


def _request_handling(function: Node) -> Emptying | None:
    """A request that is neither answered nor passed on would hang its test."""
    names = syntax.parameter_names(function)
    if "next" not in names and {"res", "_res", "response", "reply"}.isdisjoint(names):
        return None
    body = text(syntax.body_of(function))
    has_request = any(name.lstrip("_") in ("req", "request", "ctx", "c") for name in names)
    if has_request and "next" in names and re.search(r"\bnext\(\s*\)", body):
        return Emptying("only calls next()", "next()")
    for name in names:
        answers = re.search(rf"\b{re.escape(name)}\s*\.(end|send|writeHead|status)\(", body)
        if name in ("res", "_res", "response") and (has_request or answers):
            return Emptying("sends an empty response", f"void {name}?.end?.()")
        if name == "reply" and has_request:
            return Emptying("sends an empty response", "reply?.send?.()")
    return None


def _is_promise(value: Node) -> bool:
    node = bare(value)
    if field_text(node, "constructor") == "Promise" or field_text(node, "function").startswith("Promise."):
        return True
    return syntax.called_name(node) in ("then", "catch", "finally", "fetch")


def _agreed(values: list[str]) -> str:
    known = set(values) - {_UNKNOWN}
    if len(known) > 1:
        return BLANK
    return known.pop() if known else _UNKNOWN


def _of_type(node: Node | None) -> str:
    if node is None:
        return _UNKNOWN
    if node.type == "array_type":
        return "[]"
    if node.type in ("readonly_type", "parenthesized_type"):
        return _of_type(first_part(node))
    if node.type == "literal_type":
        return _BY_NODE.get(kind_of(first_part(node)), _UNKNOWN)
    if node.type == "union_type":
        members = [member for member in parts(node) if text(member) not in ("null", "undefined")]
        return _agreed([_of_type(member) or BLANK for member in members])
    return _BY_TYPE.get(text(field(node, "name") or node), _UNKNOWN)


def _of_expression(value: Node | None, function: Node, hops: int) -> str:
    node = bare(value)
    if node is None or not hops:
        return _UNKNOWN
    operator = field_text(node, "operator")
    if node.type == "identifier":
        return _of_variable(text(node), function, hops - 1)
    if node.type == "ternary_expression":
        return _agreed([_of_expression(branch, function, hops - 1) for branch in parts(node)[1:]])
    if operator in ("+", "&&", "||", "??"):
        sides = [_of_expression(side, function, hops - 1) for side in parts(node)]
        if operator == "+" and '""' in sides:
            return '""'
        return sides[-1] if operator == "&&" else _agreed(sides)
    if operator:
        return _BY_OPERATOR.get(operator, _UNKNOWN)
    if node.type == "call_expression":
        return _BY_METHOD.get(field_text(node, "function")) or _BY_METHOD.get(syntax.called_name(node), _UNKNOWN)
    if node.type == "new_expression":
        return _BY_TYPE.get(field_text(node, "constructor"), BLANK)
    if node.type == "member_expression" and syntax.last_name(node) in ("length", "size"):
        return "0"
    return _BY_NODE.get(node.type, _UNKNOWN)


def _of_variable(name: str, function: Node, hops: int) -> str:
    for node in walk(function, syntax.FUNCTIONS):
        if node.type == "variable_declarator" and syntax.member_name(node) == name:
            return _of_type(first_part(field(node, "type"))) or _of_expression(field(node, "value"), function, hops)
    return _UNKNOWN
