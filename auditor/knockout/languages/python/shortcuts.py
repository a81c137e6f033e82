"""The places where code may hand out an answer that it has not worked out."""

from tree_sitter import Node

from auditor.knockout.languages.kit.constant_cases import constant_cases_in
from auditor.knockout.languages.kit.edits import replacing
from auditor.knockout.languages.kit.fallbacks import answers_with_own_data
from auditor.knockout.languages.kit.syntax import line_of, parts, required, text
from auditor.knockout.languages.python import syntax
from auditor.knockout.languages.shape import ConstantCase, Definition, Fallback


def constant_cases(path: str, source: bytes) -> list[ConstantCase]:
    return constant_cases_in(syntax.parse(source))


def _catches_all(handler: Node) -> bool:
    *caught, _ = parts(handler)
    return not caught or text(caught[0]).partition(" as ")[0] in ("Exception", "BaseException")


def fallbacks(path: str, source: bytes, function: Definition) -> list[Fallback]:
    found = []
    for attempt in syntax.own_nodes(syntax.node_of(source, function), "try_statement"):
        for handler in (child for child in attempt.children if child.type == "except_clause"):
            if _catches_all(handler) and answers_with_own_data(handler):
                found.append(Fallback(line_of(handler), replacing(required(attempt, "body"), "raise Exception()")))
    return found
