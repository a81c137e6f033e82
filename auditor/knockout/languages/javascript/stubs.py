"""Tells a body that stands in for work from one that does it."""

import re
from typing import Literal

from tree_sitter import Node

from auditor.knockout.languages.javascript import syntax
from auditor.knockout.languages.javascript.syntax import bare, field, first_part, kind_of, parts, text

# "todo" is also a plain noun, so it counts only in capitals, or where it opens a remark.
_MARKER = r"\b(?-i:TODO|FIXME)\b|^\W*(todo|fixme)\s*(:|\W*$)|待实现|待實現|未实现|未實現|未実装"
_NOT_IMPLEMENTED = (
    _MARKER + r"|not[ _]?(yet[ _]?)?implemented|unimplemented|to be implemented|implement (me|this|later)"
)
_SAYS_TODO = re.compile(_MARKER, re.IGNORECASE | re.MULTILINE)
_SAYS_NOT_IMPLEMENTED = re.compile(_NOT_IMPLEMENTED, re.IGNORECASE | re.MULTILINE)
_SAYS_PLACEHOLDER = re.compile(_NOT_IMPLEMENTED + r"|placeholder|for now|\bstub\b", re.IGNORECASE | re.MULTILINE)
_UNSUPPORTED = re.compile(r"(?:not|n't) support|unsupported|不支持|サポートしていません", re.IGNORECASE)
_MEANS_LATER = re.compile(r"\b(?:yet|later|soon|currently)\b|暂|尚", re.IGNORECASE)
_LITERALS = frozenset({"string", "number", "true", "false", "null", "undefined", "regex"})
_ANSWERS = frozenset({"status", "sendStatus", "code", "writeHead", "json", "send", "end", "text"})

Stub = Literal["not_implemented", "todo", "empty"]


def statements_of(function: Node) -> list[Node]:
    """The body of `() => 1` is its expression."""
    body = syntax.body_of(function)
    if body.type != "statement_block":
        return [body]
    return [statement for statement in parts(body) if not syntax.is_directive(statement)]


def expression_of(statement: Node) -> Node | None:
    node: Node | None = statement
    while kind_of(node) in ("expression_statement", "return_statement", "await_expression"):
        node = bare(first_part(node))
    return bare(node)


def is_literal(node: Node | None) -> bool:
    node = bare(node)
    if node is None:
        return False
    if node.type == "pair":
        return is_literal(field(node, "value"))
    if node.type in ("array", "object", "unary_expression"):
        return all(is_literal(part) for part in parts(node))
    if node.type == "template_string":
        return not syntax.has_word(node, "template_substitution")
    return node.type in _LITERALS


def returns_constant(function: Node) -> bool:
    statements = statements_of(function)
    if len(statements) != 1 or statements[0].type == "expression_statement":
        return False
    return is_literal(expression_of(statements[0]))


def stub_of(function: Node, comment_above: str = "") -> tuple[Stub | None, str]:
    """The kind of stub that a function is, with its comments and strings."""
    statements = statements_of(function)
    names = set(syntax.parameter_names(function))
    work = [statement for statement in statements if not _is_trivial(statement, names)]
    if len(work) > 2:
        return None, ""
    inside = list(syntax.walk(function))
    comments = "\n".join(text(node) for node in inside if node.type == "comment")
    strings = "\n".join(syntax.string_value(node) for node in inside if node.type in syntax.STRINGS)
    words = "\n".join(filter(None, [comment_above, comments, strings])).replace("\r", "")
    if work and all(_refuses(statement) for statement in work):
        return (None, "") if _declines_on_purpose(function, words) else ("not_implemented", words)
    if any(not _is_fixed_answer(statement) for statement in work):
        return None, ""
    if _SAYS_PLACEHOLDER.search(comments) or _SAYS_TODO.search(comment_above):
        return "todo", words
    if statements and all(_logs_a_todo(statement) for statement in statements):
        return "todo", words
    if not statements and not _has_parameter_properties(function):
        return "empty", words
    return None, ""


def _declines_on_purpose(function: Node, words: str) -> bool:
    """A method that its interface asks for, and that this class says it cannot offer."""
    if function.type != "method_definition" or _SAYS_PLACEHOLDER.search(words) or _MEANS_LATER.search(words):
        return False
    return bool(_UNSUPPORTED.search(words))


def _has_parameter_properties(function: Node) -> bool:
    parameters = syntax.parameters_of(function)
    return any(syntax.has_word(node, word) for node in parameters for word in ("accessibility_modifier", "readonly"))


def _is_logging(node: Node | None) -> bool:
    return kind_of(node) == "call_expression" and text(field(node, "function")).startswith("console.")


def _logs_a_todo(statement: Node) -> bool:
    return _is_logging(expression_of(statement)) and _says_not_implemented(statement)


def _says_not_implemented(statement: Node) -> bool:
    for node in syntax.walk(statement):
        if node.type in syntax.STRINGS and _SAYS_NOT_IMPLEMENTED.search(syntax.string_value(node)):
            return True
        if node.type == "identifier" and "NotImplemented" in text(node):
            return True
    return False


def _refuses(statement: Node) -> bool:
    expression = expression_of(statement)
    if _is_fixed_answer(statement) or kind_of(expression) in ("new_expression", "assignment_expression"):
        return any(text(node) == "501" for node in syntax.walk(statement) if node.type == "number")
    called = syntax.called_name(expression)
    if called.lower() in ("notimplemented", "unimplemented"):
        return True
    is_failure = statement.type == "throw_statement" or called in ("reject", "fail")
    return is_failure and _says_not_implemented(statement)


def _is_fixed_answer(statement: Node) -> bool:
    """Such as `res.status(200).json([])`."""
    chain = syntax.chain_of(expression_of(statement))
    if len(chain) < 2 or chain[0][0] not in ("res", "response", "reply", "c", "Response", "NextResponse"):
        return False
    return all(name in _ANSWERS and all(map(is_literal, arguments)) for name, arguments in chain[1:])


def _is_trivial(statement: Node, names: set[str]) -> bool:
    """`names` are those whose values took no work. It gains the variables that this statement sets to such values."""
    if statement.type in syntax.VARIABLES:
        if not all(_is_trivial_value(field(declarator, "value"), names) for declarator in parts(statement)):
            return False
        names.update(syntax.member_name(declarator) for declarator in parts(statement))
        return True
    expression = expression_of(statement)
    return _is_logging(expression) or _is_trivial_value(expression, names)


def _is_trivial_value(node: Node | None, names: set[str]) -> bool:
    node = bare(node)
    if node is None or is_literal(node):
        return True
    if node.type in syntax.VARIABLE_NAMES:
        return text(node) in names or text(node).isupper()
    if node.type == "pair":
        return _is_trivial_value(field(node, "value"), names)
    if node.type in ("array", "object") or text(field(node, "operator")) == "void":
        return all(_is_trivial_value(part, names) for part in parts(node))
    if text(field(node, "function")) == "Promise.resolve":
        return all(_is_trivial_value(argument, names) for argument in syntax.arguments_of(node))
    return text(field(node, "constructor")) in ("Map", "Set", "Array") and not syntax.arguments_of(node)
