"""A function's statements."""

from tree_sitter import Node

from auditor.knockout.languages.javascript import bodies, edits, syntax
from auditor.knockout.languages.javascript.emptying import in_place_of
from auditor.knockout.languages.javascript.rewriting import HELPER_PREFIX
from auditor.knockout.languages.javascript.switches import as_code, empty_result
from auditor.knockout.languages.kit.edits import Edit, replacing
from auditor.knockout.languages.kit.statements import Removals, statements_of
from auditor.knockout.languages.shape import Definition, Statement


def _empty_value(value: Node) -> str:
    return as_code(in_place_of(value), HELPER_PREFIX)


def _rethrowing(handler: Node) -> Edit:
    return replacing(handler, "catch (error) { throw error; }")


def statements(path: str, source: bytes, definition: Definition) -> list[Statement]:
    function = edits.parsed(path, source).function(definition)
    removals = Removals(";", f"return {empty_result(function, HELPER_PREFIX)};", _empty_value, _rethrowing)
    return statements_of(function, definition, syntax.parameter_names(function), bodies.DIALECT, removals)
