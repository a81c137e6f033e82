"""Finds a script's definitions: its functions, and all else that stands at its top or in a class."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from auditor.knockout.languages.javascript import syntax
from auditor.knockout.languages.javascript.functions import functions_in
from auditor.knockout.languages.javascript.pieces import (
    EXPORTS,
    NAMESPACES,
    ScriptPiece,
    assigned_name,
    decorators_of,
    extended_by,
    first_string,
    ids_of_functions,
    whole_declaration,
    within,
)
from auditor.knockout.languages.javascript.syntax import bare
from auditor.knockout.languages.kit.names import unique
from auditor.knockout.languages.kit.syntax import field, field_text, first_part, kind_of, parts, text

_VUE_DECLARATIONS = ("defineProps", "defineEmits", "defineSlots", "defineOptions")  # the compiler takes them out
_ERRORS = ("Error", "Exception")  # to extend one only declares a type


def find_pieces(root: Node) -> list[ScriptPiece]:
    functions = list(functions_in(root))
    taken = ids_of_functions(functions)
    others = [piece for piece in top_pieces(root, "", taken) if piece.node.id not in taken]
    # Functions are named first, so that one keeps its name when a type gets the same.
    names = unique([piece.name for piece in functions + others], mark=" #")
    pieces = [piece._replace(name=name) for piece, name in zip(functions + others, names, strict=True)]
    return sorted(pieces, key=lambda piece: (piece.node.start_byte, -piece.node.end_byte))


def top_pieces(block: Node | None, owner: str, taken: set[int]) -> Iterator[ScriptPiece]:
    for statement in parts(block):
        node = field(statement, "declaration") or statement
        if node.type == "expression_statement" and kind_of(first_part(node)) in NAMESPACES:
            node = parts(node)[0]
        if node.type == "export_statement":
            yield from _default_export(field(node, "value"), taken)
        elif node.type in NAMESPACES:
            yield from top_pieces(field(node, "body"), within(owner, syntax.member_name(node)), taken)
        elif node.type in syntax.CLASSES:
            yield from _class_pieces(node, owner)
        elif node.type in syntax.VARIABLES:
            yield from _variables(node, owner)
        elif node.type in syntax.TYPES or node.type == "enum_declaration":
            yield _declaration(node, owner)
        elif node.type not in ("import_statement", "import_alias", "hash_bang_line"):
            yield from _statement(node, owner, taken)


def _default_export(value: Node | None, taken: set[int]) -> Iterator[ScriptPiece]:
    if value and value.type == "class":
        yield from _class_pieces(value, "")
    elif value and not _only_passes_on(value, taken):
        yield ScriptPiece("value", "default", value, called_as=("default",))


def _declaration(node: Node, owner: str) -> ScriptPiece:
    name = syntax.member_name(node) or _opening_words(node)
    suffix = " (signature)" if node.type in syntax.SIGNATURES else ""
    return ScriptPiece("declaration", within(owner, name) + suffix, node, called_as=(name,))


def _header_runs(node: Node) -> bool:
    parent = extended_by(node)
    return bool(decorators_of(node)) or (parent is not None and not syntax.last_name(parent).endswith(_ERRORS))


def _class_pieces(node: Node, owner: str) -> Iterator[ScriptPiece]:
    class_name = syntax.member_name(node) or "default"
    owner = within(owner, class_name)
    yield ScriptPiece("header" if _header_runs(node) else "declaration", owner, node, called_as=(class_name,))
    for member in parts(field(node, "body")):
        name = syntax.member_name(member)
        if member.type == "class_static_block":
            yield ScriptPiece("statement", within(owner, "static"), member)
        elif field(member, "value"):
            yield ScriptPiece("value", within(owner, name), member, called_as=(name, class_name))
        elif member.type != "decorator":
            yield _declaration(member, owner)


def _variables(declaration: Node, owner: str) -> Iterator[ScriptPiece]:
    for declarator in parts(declaration):
        names = tuple(syntax.bound_names(field(declarator, "name")))
        value = field(declarator, "value")
        name = within(owner, ", ".join(names))
        if value is None:
            yield ScriptPiece("declaration", name, whole_declaration(declarator), called_as=names)
        elif not _is_import(value):
            yield ScriptPiece("value", name, whole_declaration(declarator), called_as=names)


def _statement(node: Node, owner: str, taken: set[int]) -> Iterator[ScriptPiece]:
    expression = first_part(node) if node.type == "expression_statement" else None
    if syntax.is_directive(node) or _is_import(expression):
        return
    if syntax.called_name(expression) in _VUE_DECLARATIONS:
        yield ScriptPiece("declaration", within(owner, syntax.called_name(expression)), node)
        return
    if kind_of(expression) != "assignment_expression":
        yield ScriptPiece("statement", within(owner, _opening_words(node)), node)
        return
    is_export = EXPORTS.match(text(expression))
    if not (is_export and _only_passes_on(field(expression, "right"), taken)):
        name = assigned_name(expression) or "default"
        yield ScriptPiece("value", within(owner, name), node, called_as=(name.rpartition(".")[2],))


def _opening_words(node: Node) -> str:
    """Enough to tell a statement from its neighbours, and little enough to outlast a change to it."""
    call = first_part(node)
    if node.type == "expression_statement" and kind_of(call) == "call_expression":
        chain = syntax.chain_of(call)
        given = [argument for _, arguments in chain for argument in arguments]
        subject = first_string(given)
        if given and not subject:
            subject = syntax.chain_of(given[0])[0][0]
        return f"{'.'.join(name for name, _ in chain[:2])}({subject[:40]})"
    return " ".join(re.findall(r"\w+", text(node)[:200])[:3])


def _is_import(value: Node | None) -> bool:
    value = bare(value)
    while kind_of(value) in ("member_expression", "await_expression"):
        value = bare(first_part(value))
    return kind_of(value) == "call_expression" and field_text(value, "function") in ("require", "import")


def _only_passes_on(value: Node | None, taken: set[int]) -> bool:
    """Whether an exported value is only names, imports and functions, which are definitions of their own."""
    value = bare(value)
    if kind_of(value) == "object":
        return all(member.id in taken or _only_passes_on(member, taken) for member in parts(value))
    if value and value.type in ("pair", "spread_element"):
        return _only_passes_on(parts(value)[-1], taken)
    return kind_of(value) in syntax.VARIABLE_NAMES or _is_import(value)
