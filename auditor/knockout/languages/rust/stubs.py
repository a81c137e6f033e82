"""Tells a placeholder from work."""

import re
from typing import Literal

from tree_sitter import Node

from auditor.knockout.languages.rust import syntax
from auditor.knockout.languages.rust.items import Item

_NOT_IMPLEMENTED = (
    r"not[ _]?(?:yet[ _])?implemented|unimplemented|to be implemented|implement (?:me|this|later)\b"
    r"|待实现|未实现|待實現|未實現|未実装"
)
# In lower case, "todo" is also what many programs are about. So it counts only where it is used as a label.
_TODO = r"(?-i:(?<![A-Za-z_])(?:TODO|FIXME)(?![A-Za-z_]))|^[/*\s]*(?:todo|fixme)\s*(?:[:(：-]|$|implement)"
_UNFINISHED_ERROR = re.compile(f"{_NOT_IMPLEMENTED}|{_TODO}", re.IGNORECASE | re.MULTILINE)
_UNFINISHED_NOTE = re.compile(
    rf"{_NOT_IMPLEMENTED}|{_TODO}|placeholder|\bfor now\b|\bstub\b|占位|仮実装", re.IGNORECASE | re.MULTILINE
)
_UNSUPPORTED = re.compile(r"(?:not|n't) support|unsupported|不支持|サポートしていません", re.IGNORECASE)
_MEANS_LATER = re.compile(r"\b(?:yet|later|soon|currently)\b|暂|尚", re.IGNORECASE)
_FAILURE = re.compile(r"(?:\w+::)*(?:panic!|bail!|Err\(|assert!\(false\b)")
_EMPTY_ITERATOR = re.compile(r"(?:\w+::)?iter::empty\(\)")
_LOGGING = ("print", "println", "eprint", "eprintln", "trace", "debug", "info", "warn")
# A constant value is spelt with these, with literals, and with nothing else.
_WORDS_OF_CONSTANTS = frozenset(
    "Ok Some None vec Vec String HashMap HashSet BTreeMap Default new default from into to_string to_owned".split()  # noqa: SIM905
)


def _macro_name(node: Node) -> str:
    return syntax.last_name(syntax.field(node, "macro")) if node.type == "macro_invocation" else ""


def _is_constant(node: Node, known: frozenset[str] = frozenset()) -> bool:
    has_own_state = any(part.type in ("self", "closure_expression") for part in syntax.walk(node))
    return not has_own_state and syntax.names_in([node]) <= _WORDS_OF_CONSTANTS | known


def _is_trivial(statement: Node, parameters: frozenset[str]) -> bool:
    node = syntax.unwrap(statement)
    if node.type == "let_declaration" and syntax.field_text(node, "pattern") == "_":  # quiets an unused parameter
        return _is_constant(node, parameters)
    if _macro_name(node) in _LOGGING:
        return sum(part.type == "token_tree" for part in syntax.walk(node)) == 1
    return (
        syntax.tokens([node]) == ["assert", "!", "(", "true", ")"]
        or syntax.text(node) in parameters
        or _is_constant(node)
    )


def _is_unfinished_error(node: Node) -> bool:
    if _macro_name(node) in ("todo", "unimplemented"):
        return True
    return bool(_FAILURE.match(syntax.text(node)) and _UNFINISHED_ERROR.search(syntax.text(node)))


def _declines_on_purpose(function: Item, said: str) -> bool:
    """A method that its trait asks for, and that this type says it cannot offer."""
    if function.trait is None or _UNFINISHED_NOTE.search(said) or _MEANS_LATER.search(said):
        return False
    return bool(_UNSUPPORTED.search(said))


def _has_unfinished_note(function: Item, body: Node) -> bool:
    remarks = [syntax.text(node) for node in syntax.walk(body) if node.type in syntax.COMMENTS]
    marks = _UNFINISHED_NOTE.findall("\n".join(remarks))
    # `placeholder_text` may well say "placeholder".
    return any(mark.isupper() or mark.lower() not in function.name for mark in marks)


def stub_kind(function: Item) -> Literal["not_implemented", "todo", "empty"] | None:
    body = syntax.field(function.node, "body")
    statements = syntax.parts(body)
    parameters = frozenset(syntax.names_in([syntax.field(function.node, "parameters")]))
    work = [statement for statement in statements if not _is_trivial(statement, parameters)]
    if len(work) == 1 and _is_unfinished_error(syntax.unwrap(work[0])):
        return None if _declines_on_purpose(function, notes(body)) else "not_implemented"
    if work:
        return None
    if _has_unfinished_note(function, body):
        return "todo"
    return None if statements else "empty"


def notes(body: Node) -> str:
    """Its comments and strings."""
    found = [node for node in syntax.walk(body) if node.type in (*syntax.COMMENTS, *syntax.STRINGS)]
    return "\n".join(syntax.text(node).strip() for node in found)


def returns_constant(body: Node) -> bool:
    statements = syntax.parts(body)
    if len(statements) != 1:
        return False
    value = syntax.unwrap(statements[0])
    if value.type == "scoped_identifier" or _EMPTY_ITERATOR.fullmatch(syntax.text(value)):  # such as `Tier::Basic`
        return True
    # `Default::default()` is how many an honest constructor is written.
    return _is_constant(statements[0]) and "default" not in syntax.names_in(statements)
