"""Tells a placeholder from work."""

import re
from collections.abc import Collection, Sequence
from typing import Literal

from tree_sitter import Node

from auditor.knockout.languages.python import names, syntax

_NOT_IMPLEMENTED = (
    r"not[ _]?(?:yet[ _])?implemented|unimplemented|to be implemented|implement (?:me|this|later)\b"
    r"|待实现|未实现|待實現|未實現|未実装"
)
# In lower case, "todo" is also what many programs are about. So it counts only where it is used as a label.
_TODO = r"(?-i:(?<![A-Za-z_])(?:TODO|FIXME)(?![A-Za-z_]))|^[#\s]*(?:todo|fixme)\s*(?:[:(：-]|$|implement)"
_UNFINISHED_ERROR = re.compile(f"{_NOT_IMPLEMENTED}|{_TODO}", re.IGNORECASE | re.MULTILINE)
_UNFINISHED_NOTE = re.compile(
    rf"{_NOT_IMPLEMENTED}|{_TODO}|placeholder|\bfor now\b|\bstub\b|占位|仮実装", re.IGNORECASE | re.MULTILINE
)
_UNSUPPORTED = re.compile(r"(?:not|n't) support|unsupported|不支持|サポートしていません", re.IGNORECASE)
_MEANS_LATER = re.compile(r"\b(?:yet|later|soon|currently)\b|暂|尚", re.IGNORECASE)
_LOGGING = re.compile(r"print|warnings\.warn|(?:\w+\.)*_?(?:log|logger|logging)\.\w+", re.IGNORECASE)
_COMMAND_GROUPS = ("group", "callback")  # click and Typer need a function for each, with nothing in it
_INTERFACE_NAME = re.compile(r"_?(?:Base|Abstract)(?![a-z]).*|.*(?:Interface|Mixin)")


def stub_kind(function: Node, body: Sequence[Node]) -> Literal["not_implemented", "todo", "empty"] | None:
    """`body` is those of its statements that count."""
    known = set(syntax.parameter_names(function))
    work = [statement for statement in body if not _is_trivial(statement, known)]
    if len(work) == 1 and work[0] == body[-1] and _is_unfinished_error(work[0]):
        return None if _declines_on_purpose(function) else "not_implemented"
    if work:
        return None
    if _has_unfinished_note(function):
        return "todo"
    if any(syntax.last_name(decorator) in _COMMAND_GROUPS for decorator in syntax.decorators(function)):
        return None
    if all(syntax.text(statement) == "return" for statement in body):
        return "empty"
    return None


def notes(function: Node) -> str:
    """Its comments and strings."""
    found = []
    for node in syntax.walk(function, stop_at=("string",)):
        if node.type == "comment":
            found.append(syntax.text(node).strip())
        elif node.type == "string":
            found.append(syntax.string_value(node).replace("\r\n", "\n"))
    return "\n".join(found)


def _declines_on_purpose(function: Node) -> bool:
    """A method that its interface asks for, and that this class says it cannot offer."""
    said = notes(function)
    if syntax.class_of(function) is None or _UNFINISHED_NOTE.search(said) or _MEANS_LATER.search(said):
        return False
    return bool(_UNSUPPORTED.search(said))


def _has_unfinished_note(function: Node) -> bool:
    remarks = [syntax.text(node) for node in syntax.walk(function) if node.type == "comment"]
    for statement in syntax.parts(syntax.field(function, "body")):
        if syntax.is_docstring(statement):
            remarks.append(syntax.string_value(statement))
    # `placeholder_text` may well say "placeholder".
    name = syntax.name_of(function).lower()
    marks = _UNFINISHED_NOTE.findall("\n".join(remarks))
    return any(mark.isupper() or mark.lower() not in name for mark in marks)


def _is_trivial(statement: Node, known: set[str]) -> bool:
    """Adds to `known` a variable that is only given a literal."""
    node = syntax.unwrap(statement)
    if node.type in ("return_statement", "assert_statement"):
        values = syntax.parts(node)[:1]
        if node.type == "assert_statement":
            return syntax.text(values[0]) == "True"
        return all(syntax.is_literal(value) or syntax.text(value) in known for value in values)
    if node.type == "assignment" and syntax.field(node, "left").type == "identifier":
        known.update(names.targets(syntax.field(node, "left")))
        value = node.child_by_field_name("right")
        return value is None or syntax.is_literal(value)
    if node.type == "call" and _LOGGING.fullmatch(syntax.callee(node)):
        return not any(part.type == "call" for part in syntax.walk(syntax.field(node, "arguments")))
    return syntax.is_literal(node)


def _is_unfinished_error(statement: Node) -> bool:
    node = syntax.unwrap(statement)
    is_failure = node.type == "call" and syntax.callee(node) in ("pytest.fail", "self.fail", "fail")
    is_false = node.type == "assert_statement" and syntax.text(syntax.parts(node)[0]) in ("False", "0")
    if not (is_failure or is_false or node.type == "raise_statement"):
        return False
    return bool(_UNFINISHED_ERROR.search(syntax.text(node)) or _UNFINISHED_ERROR.search(notes(node)))


def returns_constant(function: Node) -> bool:
    body = syntax.statements(function)
    if len(body) != 1 or body[0].type != "return_statement":
        return False
    values = syntax.parts(body[0])
    return bool(values) and syntax.is_literal(values[0])


def is_interface(function: Node, extended: Collection[str]) -> bool:
    """`extended` are the classes that have a subclass in its file."""
    for decorator in syntax.decorators(function):
        if syntax.last_name(decorator).startswith(("abstract", "overload")):
            return True
    holder = syntax.class_of(function)
    if holder is None:
        return False
    name = syntax.name_of(holder)
    if name in extended or _INTERFACE_NAME.fullmatch(name):
        return True
    return any(base in ("Protocol", "ABC", "ABCMeta") for base in syntax.bases(holder))
