"""Reads a function's statements for the kit, which judges them."""

from tree_sitter import Node

from auditor.knockout.languages.javascript import syntax
from auditor.knockout.languages.javascript.syntax import bare
from auditor.knockout.languages.kit.bodies import Body, Dialect
from auditor.knockout.languages.kit.syntax import field, field_text, fields, first_part, has_word, kind_of, parts, text
from auditor.knockout.languages.kit.walks import find_all, is_made_of

_LITERALS = frozenset({"string", "number", "true", "false", "null", "undefined", "regex"})
_ANSWERS = frozenset({"status", "sendStatus", "code", "writeHead", "json", "send", "end", "text"})
_DATA_MAKERS = frozenset({"Symbol", "Symbol.for", "Object.freeze", "Set", "Map", "Date", "URL", "BigInt", "Error"})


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
    return node is not None and is_made_of(node, _pieces_of_literal)


def _pieces_of_literal(node: Node) -> list[Node] | None:
    if node.type in syntax.WRAPPINGS:
        return [syntax.wrapped_by(node)]
    if node.type == "pair":
        return fields(node, "value")
    if node.type in ("array", "object", "unary_expression"):
        return parts(node)
    is_plain_template = node.type == "template_string" and not has_word(node, "template_substitution")
    return [] if node.type in _LITERALS or is_plain_template else None


def is_data(node: Node | None) -> bool:
    """A literal, or a value such as `new Set([2 * 7])`."""
    return node is not None and is_made_of(node, _pieces_of_data)


def _pieces_of_data(node: Node) -> list[Node] | None:
    if text(field(node, "function") or field(node, "constructor")) in _DATA_MAKERS:
        return syntax.arguments_of(node)
    return parts(node) if node.type == "binary_expression" else _pieces_of_literal(node)


def only_returned(function: Node) -> Node | None:
    """The expression, if all that it does is to return one."""
    statements = statements_of(function)
    if len(statements) != 1 or statements[0].type == "expression_statement":
        return None
    return expression_of(statements[0])


def body_of(function: Node, name: str = "", comment_above: str = "") -> Body:
    is_method = function.type == "method_definition"
    returned = only_returned(function)
    return Body(
        DIALECT,
        function,
        name,
        syntax.parameter_names(function),
        statements_of(function),
        comment_above,
        may_decline=is_method,
        # A lone `return` is how a linter is told that a function is meant to do nothing.
        may_be_empty=_has_parameter_properties(function) or bool(statements_of(function)),
        is_text=name == "toString",
        receiver="this" if is_method and not syntax.parameters_of(function) else "",
        returned=text(returned),
        returns_constant=is_literal(returned),
    )


def _has_parameter_properties(function: Node) -> bool:
    parameters = syntax.parameters_of(function)
    return any(has_word(node, word) for node in parameters for word in ("accessibility_modifier", "readonly"))


def _strings_in(node: Node) -> list[str]:
    return [syntax.string_value(string) for string in find_all(node, *syntax.STRINGS)]


def _callee_of(statement: Node) -> str:
    if statement.type in syntax.VARIABLES:
        return field_text(bare(field(first_part(statement), "value")), "function")
    return field_text(expression_of(statement), "function")


def _failure_of(statement: Node) -> str:
    expression = expression_of(statement)
    if _is_fixed_answer(statement) or kind_of(expression) in ("new_expression", "assignment_expression"):
        return "not implemented" if "501" in map(text, find_all(statement, "number")) else ""
    called = syntax.called_name(expression).lower()
    fails = statement.type == "throw_statement" or called in ("reject", "fail", "notimplemented", "unimplemented")
    return text(statement) if fails else ""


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
    if _is_fixed_answer(statement):
        return not _failure_of(statement)
    return _callee_of(statement).startswith("console.") or _is_trivial_value(expression_of(statement), names)


def _is_trivial_value(node: Node | None, names: set[str]) -> bool:
    node = bare(node)
    if node is None or is_literal(node):
        return True
    if node.type in syntax.VARIABLE_NAMES:
        return text(node) in names or text(node).isupper()
    if node.type == "pair":
        return _is_trivial_value(field(node, "value"), names)
    if node.type in ("array", "object") or field_text(node, "operator") == "void":
        return all(_is_trivial_value(part, names) for part in parts(node))
    if field_text(node, "function") == "Promise.resolve":
        return all(_is_trivial_value(argument, names) for argument in syntax.arguments_of(node))
    return field_text(node, "constructor") in ("Map", "Set", "Array") and not syntax.arguments_of(node)


DIALECT = Dialect(_is_trivial, _failure_of, _callee_of, _strings_in)
