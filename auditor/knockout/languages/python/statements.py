"""A function's statements."""

from tree_sitter import Node

from auditor.knockout.languages.kit.edits import Edit, replacing
from auditor.knockout.languages.kit.statements import Removals, statements_of
from auditor.knockout.languages.kit.syntax import parts
from auditor.knockout.languages.python import bodies, emptying, syntax
from auditor.knockout.languages.shape import Definition, Statement


def _rethrowing(handler: Node) -> Edit:
    return replacing(parts(handler)[-1], "raise")


def statements(path: str, source: bytes, definition: Definition) -> list[Statement]:
    function = syntax.node_of(source, definition)
    ending = emptying.ending(function).code
    removals = Removals("pass", ending, emptying.in_place_of, _rethrowing, declares_by_assigning=True)
    return statements_of(function, definition, syntax.parameter_names(function), bodies.DIALECT, removals)
