"""Reads a function's statements for the kit, which judges them."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from auditor.knockout.languages.go import syntax
from auditor.knockout.languages.kit.bodies import Body, Dialect
from auditor.knockout.languages.kit.syntax import field, field_text, first_part, name_of, parts, text
from auditor.knockout.languages.kit.walks import ancestors

_FAILS = re.compile(r"panic|\w+\.(?:Fatal|Error|Panic)(?:f|ln)?")
_IS_NO_WORK = re.compile(r"print(?:ln)?|(?:fmt|log)\.Print(?:f|ln)?|\w+\.(?:Logf?|Parallel|Helper)")
# gRPC generates such a type for servers to embed, and a null object does nothing on purpose.
_IS_MEANT_TO_BE_EMPTY = re.compile(r"(?i:unimplemented|base|abstract|no-?op|nop|null)(?![a-z]).*")


def body_of(function: Node, statements: Sequence[Node]) -> Body:
    """`statements` are those that count."""
    receiver = first_part(field(function, "receiver"))
    takes_arguments = bool(parts(field(function, "parameters")))
    returned = only_returned(function)
    return Body(
        DIALECT,
        function,
        name_of(function),
        [name for name, _ in syntax.parameters(function)],
        statements,
        may_decline=receiver is not None,
        is_text=receiver is not None and name_of(function) in ("String", "GoString"),
        receiver=(name_of(receiver) or "_") if receiver and not takes_arguments else "",
        returned=", ".join(map(text, returned)),
        returns_constant=is_constant(returned),
    )


def only_returned(function: Node) -> list[Node]:
    """The expressions, if all that it does is to return them."""
    statements = syntax.statements(function)
    is_one_return = [statement.type for statement in statements] == ["return_statement"]
    return syntax.returned_by(statements[0]) if is_one_return else []


def is_constant(values: Sequence[Node]) -> bool:
    """`&Ledger{}` is none. It is how a constructor makes a new thing."""
    return bool(values) and all(syntax.is_literal(value) and not text(value).startswith("&") for value in values)


def _callee_of(statement: Node) -> str:
    return syntax.callee(syntax.call_in(statement))


def _is_trivial(statement: Node, known: set[str]) -> bool:
    if statement.type == "return_statement":
        return all(syntax.is_literal(value) or text(value) in known for value in syntax.returned_by(statement))
    if statement.type == "assignment_statement":  # `_ = name` only quiets the compiler
        is_dropped = field_text(statement, "left") == "_"
        return is_dropped and field_text(statement, "right").isidentifier()
    call = syntax.call_in(statement)
    if call and _IS_NO_WORK.fullmatch(syntax.callee(call)):
        return all(syntax.is_literal(value) or text(value) in known for value in syntax.arguments(call))
    return False


def _failure_of(statement: Node) -> str:
    if statement.type != "return_statement" or not syntax.returned_by(statement):
        return text(statement) if _FAILS.fullmatch(_callee_of(statement)) else ""
    *others, error = syntax.returned_by(statement)
    function = next(node for node in ancestors(statement) if node.type in (*syntax.FUNCTIONS, "func_literal"))
    returns_error = field_text(function, "result").rstrip(") ").endswith("error")
    return text(error) if returns_error and all(map(syntax.is_literal, others)) else ""


DIALECT = Dialect(_is_trivial, _failure_of, _callee_of, syntax.strings_in)


def is_interface(function: Node) -> bool:
    return bool(_IS_MEANT_TO_BE_EMPTY.fullmatch(syntax.receiver_type(function)))
