"""A function's statements. One that declares a variable or gives the result stays, or the code would not compile."""

from auditor.knockout.languages.kit.parsing import node_at
from auditor.knockout.languages.kit.statements import Removals, statements_of
from auditor.knockout.languages.rust import bodies, syntax
from auditor.knockout.languages.shape import Definition, Statement


def statements(path: str, source: bytes, definition: Definition) -> list[Statement]:
    function = node_at(syntax.parse(source), definition)
    return statements_of(function, definition, (), bodies.DIALECT, Removals(nothing="{}"))
