"""How a function ends when it is emptied. A value of the wrong type would fail tests that check nothing."""

from tree_sitter import Node

from auditor.knockout.languages.kit.bodies import OTHER_TEXT, Ending
from auditor.knockout.languages.kit.names import by_name
from auditor.knockout.languages.kit.syntax import field, field_text, name_of, parts, required, text
from auditor.knockout.languages.kit.walks import ancestors
from auditor.knockout.languages.python import syntax
from auditor.knockout.languages.python.hooks import hook_ending

BLANK = "_AuditorBlank()"
_DEEPEST = 6

_BY_NAME = by_name(
    {
        "[]": "list List Sequence MutableSequence Iterable Collection sorted",
        "{}": "dict Dict Mapping MutableMapping",
        "set()": "set Set MutableSet AbstractSet frozenset FrozenSet",
        "()": "tuple Tuple",
        '""': "str repr __str__ __repr__ __format__ __fspath__",
        'b""': "bytes __bytes__",
        "0": "int len __len__ __hash__ __int__ __index__",
        "0.0": "float __float__",
        "False": "bool isinstance any all TypeGuard TypeIs __bool__ __eq__ __contains__",
        "iter(())": "Iterator iter __iter__",
    }
)
_BY_NODE_TYPE = by_name(
    {
        "[]": "list list_comprehension",
        "{}": "dictionary dictionary_comprehension",
        "set()": "set set_comprehension",
        "iter(())": "generator_expression",
        "0": "integer",
        "0.0": "float",
        "False": "true false not_operator comparison_operator",
        "None": "none",
    }
)
# For a constant that is empty already.
_OTHER_THAN = {
    "[]": f"[{BLANK}]",
    "{}": f"{{{OTHER_TEXT}: {BLANK}}}",
    "set()": f"{{{BLANK}}}",
    "()": f"({BLANK},)",
    '""': OTHER_TEXT,
    'b""': f"b{OTHER_TEXT}",
    "0": "1",
    "0.0": "1.0",
    "False": "True",
}


def ending(function: Node) -> Ending:
    yields = syntax.own_nodes(function, "yield")
    if yields and _must_yield_once(function, yields):
        value = BLANK if any(parts(node) for node in yields) else "None"
        return Ending(f"yield {value}; return", "does nothing")
    if yields:
        return Ending("return", "yields nothing")
    if hook := hook_ending(function):
        return hook
    value = _empty_value(function)
    if value == "None":
        return Ending("return", "does nothing")
    return Ending(f"return {_as_code(value)}", "returns " + value.replace(BLANK, "a blank"))


def in_place_of(value: Node) -> str:
    """For a value at the top of a file or of a class."""
    return _as_code(_other_than(value)) if syntax.is_literal(value) else BLANK


def _as_code(value: str) -> str:
    """The file may have a `set` or an `iter` of its own."""
    return value.replace("set()", "{*()}").replace("iter(())", "().__iter__()")


def _is_empty(literal: Node) -> bool:
    node = syntax.unwrap(literal)
    if node.type in syntax.STRINGS:
        return not syntax.string_value(node)
    if node.type in ("integer", "float"):
        return not text(node).strip("0._")
    return node.type == "call" or (node.type != "true" and not parts(node))


def _other_than(literal: Node) -> str:
    """Its empty value, unless that is what it is."""
    node = syntax.unwrap(literal)
    if node.type in syntax.TUPLES and parts(node):
        return _tuple_of([_other_than(member) for member in parts(node)])
    empty = _of_expression(node, node, 0)
    return _OTHER_THAN.get(empty, BLANK) if _is_empty(node) else empty


def _must_yield_once(function: Node, yields: list[Node]) -> bool:
    for decorator in syntax.decorators(function):
        if syntax.last_name(decorator).endswith(("contextmanager", "fixture")):
            return True
    if len(yields) > 1 or any(child.type == "from" for child in yields[0].children):
        return False
    # With no decorator, a framework's fixture shows by its shape: it sets up, yields once, and cleans up.
    holders = {node.type for node in ancestors(yields[0]) if node.start_byte > function.start_byte}
    if holders & {"for_statement", "while_statement", "if_statement"}:
        return False
    return bool(holders & {"try_statement", "with_statement"}) or len(syntax.statements(function)) > 1


def _empty_value(function: Node) -> str:
    name = name_of(function)
    only = syntax.only_returned(function)
    if only and syntax.is_literal(only) and name != "__init__":
        return _other_than(only)
    if name.startswith("__") and name in _BY_NAME:
        return _BY_NAME[name]
    returned = syntax.returned_by(function)
    if all(value.type == "none" for value in returned):
        return "None"
    annotation = field(function, "return_type")
    declared = BLANK if annotation is None else _of_type(annotation, 0)
    if declared not in (BLANK, "()", "None"):
        return declared
    inferred = _agreed([_of_expression(value, function, 0) for value in returned])
    if declared == "()" and inferred == BLANK:
        return declared
    return inferred


def _agreed(values: list[str]) -> str:
    known = set(values) - {BLANK, "None"}
    if known == {"0", "0.0"}:
        return "0.0"
    return known.pop() if len(known) == 1 else BLANK


def _tuple_of(values: list[str]) -> str:
    if len(values) == 1:
        return f"({values[0]},)"
    return f"({', '.join(values)})"


def _of_type(annotation: Node, depth: int) -> str:
    node = syntax.unwrap(annotation)
    if depth > _DEEPEST:
        return BLANK
    if node.type == "none":
        return "None"
    if node.type == "string":
        return _BY_NAME.get(syntax.string_value(node).partition("[")[0], BLANK)
    if node.type in ("union_type", "binary_operator"):
        return _of_union(parts(node), depth)
    name = syntax.last_name(node)
    inner = node.children_by_field_name("subscript")
    if node.type == "generic_type":
        inner = parts(parts(node)[-1])
    if name in ("Optional", "Union"):
        return _of_union(inner, depth)
    if name in ("tuple", "Tuple") and inner and text(inner[-1]) not in ("...", "()"):
        return _tuple_of([_of_type(member, depth + 1) for member in inner])
    return _BY_NAME.get(name, BLANK)


def _of_union(members: list[Node], depth: int) -> str:
    return _agreed([_of_type(member, depth + 1) for member in members])


def _of_expression(expression: Node, function: Node, depth: int) -> str:
    node = syntax.unwrap(expression)
    if depth > _DEEPEST:
        return BLANK
    if node.type in syntax.STRINGS:
        return 'b""' if text(node).lower().startswith(("b", "rb")) else '""'
    if node.type in syntax.TUPLES:
        return _tuple_of([_of_expression(member, function, depth + 1) for member in parts(node)])
    if node.type == "conditional_expression":
        when_true, _condition, when_false = parts(node)
        return _agreed([_of_expression(branch, function, depth + 1) for branch in (when_true, when_false)])
    if node.type == "unary_operator" and syntax.is_literal(node):
        return "0"
    if node.type == "call":
        return _of_call(node)
    if node.type == "identifier":
        return _of_variable(text(node), function, depth)
    return _BY_NODE_TYPE.get(node.type, BLANK)


def _of_call(call: Node) -> str:
    called = required(call, "function")
    is_string_method = called.type == "attribute" and required(called, "object").type == "string"
    if is_string_method and syntax.last_name(called) in ("join", "format"):
        return _of_expression(required(called, "object"), call, 0)
    return _BY_NAME.get(text(called), BLANK)


def _of_variable(name: str, function: Node, depth: int) -> str:
    """By what it is given last."""
    for assignment in reversed(syntax.own_nodes(function, "assignment")):
        value = field(assignment, "right")
        if value is not None and field_text(assignment, "left") == name:
            return _agreed([_of_expression(value, function, depth + 1)])
    return BLANK
