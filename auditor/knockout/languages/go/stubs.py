"""Tells a placeholder from work."""

import re
from collections.abc import Sequence
from typing import Literal

from tree_sitter import Node

from auditor.knockout.languages.go import syntax

_NOT_IMPLEMENTED = (
    r"not[ _]?(?:yet[ _]?)?implemented|unimplemented|to be implemented|implement (?:me|this|later)\b"
    r"|待实现|未实现|待實現|未實現|未実装"
)
# In lower case, "todo" is also what many programs are about. And `context.TODO()` is ordinary code.
_TODO = r"(?-i:(?<![A-Za-z_.])(?:TODO|FIXME)(?![A-Za-z_]))|^[/*\s]*(?:todo|fixme)\s*(?:[:(：-]|$|implement)"
_UNFINISHED_ERROR = re.compile(f"{_NOT_IMPLEMENTED}|{_TODO}", re.IGNORECASE | re.MULTILINE)
_UNFINISHED_NOTE = re.compile(
    rf"{_NOT_IMPLEMENTED}|{_TODO}|placeholder|\bfor now\b|\bstub\b|占位|仮実装", re.IGNORECASE | re.MULTILINE
)
_FAILS = re.compile(r"panic|\w+\.(?:Fatal|Error|Panic)(?:f|ln)?")
_IS_NO_WORK = re.compile(r"print(?:ln)?|(?:fmt|log)\.Print(?:f|ln)?|\w+\.(?:Logf?|Parallel|Helper)")
# gRPC generates such a type for servers to embed, and a null object does nothing on purpose.
_IS_MEANT_TO_BE_EMPTY = re.compile(r"(?i:unimplemented|base|abstract|no-?op|nop|null)(?![a-z]).*")


def stub_kind(function: Node, body: Sequence[Node]) -> Literal["not_implemented", "todo", "empty"] | None:
    """`body` is those of its statements that count."""
    known = {name for name, _ in syntax.parameters(function)}
    work = [statement for statement in body if not _is_trivial(statement, known)]
    if len(work) == 1 and _is_unfinished_error(work[0], function):
        return "not_implemented"
    if work:
        return None
    name = syntax.name_of(function).lower()  # `placeholderText` may well say "placeholder"
    marks = _UNFINISHED_NOTE.findall("\n".join(syntax.comments(function)))
    if any(mark.isupper() or mark.lower() not in name for mark in marks):
        return "todo"
    if all(syntax.text(statement) == "return" for statement in body):
        return "empty"
    return None


def notes(function: Node) -> str:
    strings = [syntax.string_value(node) for node in syntax.walk(function) if node.type in syntax.STRINGS]
    return "\n".join([*syntax.comments(function), *strings])


def _returned(statement: Node) -> list[Node]:
    return [value for listed in syntax.parts(statement) for value in syntax.parts(listed)]


def _is_trivial(statement: Node, known: set[str]) -> bool:
    if statement.type == "return_statement":
        return all(syntax.is_literal(value) or syntax.text(value) in known for value in _returned(statement))
    if statement.type == "assignment_statement":  # `_ = name` only quiets the compiler
        is_dropped = syntax.text(syntax.field(statement, "left")) == "_"
        return is_dropped and syntax.text(syntax.field(statement, "right")).isidentifier()
    call = syntax.call_in(statement)
    if call and _IS_NO_WORK.fullmatch(syntax.callee(call)):
        return all(syntax.is_literal(value) or syntax.text(value) in known for value in syntax.arguments(call))
    return False


def _is_unfinished_error(statement: Node, function: Node) -> bool:
    if statement.type == "return_statement":
        *others, error = _returned(statement)
        results = syntax.text(function.child_by_field_name("result"))
        fails = results.rstrip(") ").endswith("error") and all(map(syntax.is_literal, others))
        return fails and bool(_UNFINISHED_ERROR.search(syntax.text(error)))
    fails = bool(_FAILS.fullmatch(syntax.callee(syntax.call_in(statement))))
    return fails and bool(_UNFINISHED_ERROR.search(f"{syntax.text(statement)}\n{notes(statement)}"))


def returns_constant(function: Node) -> bool:
    body = syntax.statements(function)
    if len(body) != 1 or body[0].type != "return_statement":
        return False
    values = _returned(body[0])
    # `&Ledger{}` is how a constructor makes a new thing, and a test can tell that from nil.
    is_made_anew = any(syntax.text(value).startswith("&") or value.type == "composite_literal" for value in values)
    return bool(values) and all(map(syntax.is_literal, values)) and not is_made_anew


def is_interface(function: Node) -> bool:
    return bool(_IS_MEANT_TO_BE_EMPTY.fullmatch(syntax.receiver_type(function)))
