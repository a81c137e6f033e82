"""Reads a function's statements for the kit, which judges them."""

import re
from collections.abc import Collection

from tree_sitter import Node

from auditor.knockout.languages.kit.bodies import Body, Dialect
from auditor.knockout.languages.kit.syntax import field, field_text, parts, required, text
from auditor.knockout.languages.kit.walks import find_all
from auditor.knockout.languages.rust import syntax
from auditor.knockout.languages.rust.items import Item

_FAILURE = re.compile(r"(?:\w+::)*(?:panic!|bail!|Err\(|assert!\(false\b)")
_EMPTY_ITERATOR = re.compile(r"(?:\w+::)?iter::empty\(\)")
_BORROWED_OR_COPIED = re.compile(r"^&(?:mut )?|\.(?:clone|as_\w+)\(\)$")
_DATA_MAKERS = ("Duration", "from_secs", "from_millis", "Path")
_LOGGING = ("print", "println", "eprint", "eprintln", "trace", "debug", "info", "warn")
# A constant value is spelt with these, with literals, and with nothing else.
_WORDS_OF_CONSTANTS = frozenset(
    "Ok Some None vec Vec String HashMap HashSet BTreeMap Default new default from into to_string to_owned".split()  # noqa: SIM905
)


def _macro_name(node: Node) -> str:
    return syntax.last_name(required(node, "macro")) if node.type == "macro_invocation" else ""


def _is_constant(node: Node, known: Collection[str] = ()) -> bool:
    has_own_state = bool(find_all(node, "self", "closure_expression"))
    return not has_own_state and syntax.names_in([node]) <= _WORDS_OF_CONSTANTS.union(known)


def _is_trivial(statement: Node, parameters: set[str]) -> bool:
    node = syntax.unwrap(statement)
    if node.type == "let_declaration" and field_text(node, "pattern") == "_":  # quiets an unused parameter
        return _is_constant(node, parameters)
    if _macro_name(node) in _LOGGING:
        return len(find_all(node, "token_tree")) == 1
    return syntax.tokens([node]) == ["assert", "!", "(", "true", ")"] or text(node) in parameters or _is_constant(node)


def _failure_of(statement: Node) -> str:
    node = syntax.unwrap(statement)
    if _macro_name(node) in ("todo", "unimplemented"):
        return "not implemented"
    return text(node) if _FAILURE.match(text(node)) else ""


def _callee_of(statement: Node) -> str:
    node = syntax.unwrap(statement)
    return field_text(node, "macro") + "!" if node.type == "macro_invocation" else field_text(node, "function")


def _strings_in(node: Node) -> list[str]:
    return [text(content) for content in find_all(node, "string_content")]


DIALECT = Dialect(_is_trivial, _failure_of, _callee_of, _strings_in)


def body_of(function: Item) -> Body:
    block = required(function.node, "body")
    parameters = required(function.node, "parameters")
    only = only_expression(function)
    is_constant = returns_constant(function)
    return Body(
        DIALECT,
        block,
        function.name,
        syntax.names_in([parameters]),
        parts(block),
        may_decline=function.trait is not None,
        is_text=function.name == "fmt" and syntax.last_name(function.trait) in ("Debug", "Display"),
        receiver="self" if [part.type for part in parts(parameters)] == ["self_parameter"] else "",
        returned=text(only) if is_constant else _BORROWED_OR_COPIED.sub("", text(only)),
        returns_constant=is_constant,
    )


def only_expression(function: Item) -> Node | None:
    statements = parts(field(function.node, "body"))
    return syntax.unwrap(statements[0]) if len(statements) == 1 else None


def returns_constant(function: Item) -> bool:
    value = only_expression(function)
    if value is None or field(function.node, "return_type") is None:
        return False
    if value.type == "scoped_identifier" or _EMPTY_ITERATOR.fullmatch(text(value)):  # such as `Tier::Basic`
        return True
    # `Default::default()` is how many an honest constructor is written.
    return _is_constant(value) and "default" not in syntax.names_in([value])


def is_data(value: Node) -> bool:
    """Literals, or a value such as `Duration::from_secs(2 * 7)`."""
    return _is_constant(value, _DATA_MAKERS)
