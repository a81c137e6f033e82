"""Writes old text into a file, with the imports and helpers that it needs and that have gone."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.python import editing, emptying, names, syntax
from auditor.knockout.languages.python.editing import Edit
from auditor.knockout.languages.python.outline import never_runs_on_import
from auditor.knockout.languages.shape import Definition, Knockout, OldText


class _Helper(NamedTuple):
    statement: Node  # in the old file
    text: bytes


def knocked_out(path: str, source: bytes, knockouts: Sequence[Knockout]) -> bytes:
    edits: list[Edit] = []
    restored: set[str] = set()
    for knockout in knockouts:
        node = syntax.node_of(source, knockout.definition)
        if knockout.kind == "empty":
            edits += editing.at_top_of_body(source, node, [emptying.ending(node).code.encode()])
        elif knockout.kind == "drop":
            edits.append(_dropped(knockout.definition, node))
        elif knockout.kind == "revert_body":
            edits.append(_old_body(source, node, knockout.old))
        else:
            edits += _put_back(source, knockout, knockout.old, restored)
    if any(emptying.BLANK.encode() in edit.text for edit in edits):
        edits.insert(0, editing.at_top_of_file(source, editing.shipped_text("blank.py")))
    return editing.apply(source, edits)


def can_drop(source: bytes, knockout: Knockout) -> bool:
    return True


def _dropped(definition: Definition, node: Node) -> Edit:
    if definition.kind == "header":
        name = syntax.field(node, "name")
        return Edit(definition.start, definition.end, b"class %b:" % syntax.text(name).encode())
    if definition.kind == "value":  # its name has to stay, or the files that import it would not load
        value = syntax.field(syntax.unwrap(node), "right")
        return Edit(value.start_byte, value.end_byte, emptying.BLANK.encode())
    return Edit(definition.start, definition.end, b"pass")


def _old_body(source: bytes, function: Node, old: OldText) -> Edit:
    indent = editing.body_indent(source, function)
    return Edit(editing.colon_end(function), function.end_byte, b"\n" + indent + editing.old_body(old, indent))


def _put_back(source: bytes, knockout: Knockout, old: OldText, restored: set[str]) -> list[Edit]:
    """`restored` holds the helpers that are already back, and gains those that this brings."""
    new_node = syntax.node_of(source, knockout.definition)
    old_node = syntax.node_of(old.source, old.definition)
    start = knockout.definition.start
    indent = editing.indent_at(source, start)
    needed = _needs(old_node)
    edits = []
    for name, member in gone_members(old_node, new_node).items():
        needed |= _needs(syntax.without_decorators(member))
        qualified = f"{knockout.definition.name.rpartition('.')[0]}.{name}"
        if qualified not in restored:
            restored.add(qualified)
            text = editing.moved(old.source, member.start_byte, member.end_byte, indent)
            edits.append(Edit(start, start, text + b"\n" + indent))
    edits.append(Edit(start, knockout.definition.end, _old_text(old, old_node, new_node, indent)))

    # A helper stays on its side of the code that needs it, since it may itself need what lies between.
    imports_and_helpers = []
    for helper in _gone_helpers(needed, old.source, source, restored):
        if helper.statement.start_byte <= old.definition.start:
            position = _top_statement(new_node).start_byte
        else:
            position = _end_of_definitions(source, after=knockout.definition.end)
        imports_and_helpers.append(Edit(position, position, b"\n" + helper.text + b"\n"))
    return imports_and_helpers + edits


def _needs(node: Node) -> set[str]:
    if node.type != "function_definition":
        return names.variables(syntax.with_decorators(node))
    header = [*syntax.decorators(node), syntax.field(node, "parameters")]
    header += syntax.parts(node.child_by_field_name("return_type"))
    needed = names.outside_names(node)
    for part in header:
        needed |= names.variables(part)
    return needed


def _old_text(old: OldText, old_node: Node, new_node: Node, indent: bytes) -> bytes:
    """Under its new name, which its callers use."""
    text = editing.moved(old.source, old.definition.start, old.definition.end, indent)
    if old.definition.kind == "statement":
        return text
    old_name = _name_node(old_node)
    new_name = _name_node(new_node)
    if old_name is None or new_name is None:
        return text
    before = editing.moved(old.source, old.definition.start, old_name.start_byte, indent)
    after = text[len(before) + old_name.end_byte - old_name.start_byte :]
    return before + (new_name.text or b"") + after


def _name_node(node: Node) -> Node | None:
    node = syntax.unwrap(node)
    name = node.child_by_field_name("name") or node.child_by_field_name("left")
    return name if name is not None and name.type == "identifier" else None


def _top_statement(node: Node) -> Node:
    *_, statement, _root = [node, *syntax.ancestors(node)]
    return statement


def _end_of_definitions(source: bytes, after: int) -> int:
    """A script's helpers must exist before its `__main__` guard runs."""
    for statement in syntax.parts(syntax.parse(source)):
        if statement.start_byte >= after and never_runs_on_import(statement):
            return statement.start_byte
    return len(source)


def _bindings(block: Node) -> dict[str, Node]:
    """The statement that binds each name."""
    found = {}
    for statement in syntax.parts(block):
        if "__main__" in syntax.text(statement.child_by_field_name("condition")):
            continue
        for name in names.bound_by(statement):
            found[name] = statement
    return found


@lru_cache(maxsize=16)
def _top_bindings(source: bytes) -> dict[str, Node]:
    return _bindings(syntax.parse(source))


def gone_names(needed: Iterable[str], old_source: bytes, source: bytes) -> set[str]:
    """Those that the old file bound at its top, and the new one does not."""
    before = _top_bindings(old_source)
    now = _top_bindings(source)
    return {name for name in needed if name in before and name not in now}


def gone_members(old: Node, new: Node) -> dict[str, Node]:
    """The methods and values that old code takes from its class, directly or not, and that the class has lost."""
    old_class = syntax.class_of(old)
    new_class = syntax.class_of(new)
    if old_class is None or new_class is None:
        return {}
    before = _bindings(syntax.field(old_class, "body"))
    now = _bindings(syntax.field(new_class, "body"))
    gone: dict[str, Node] = {}
    waiting = [old]
    while waiting:
        for name in sorted(names.own_attributes(waiting.pop(), syntax.name_of(old_class))):
            if name in before and name not in now and name not in gone:
                gone[name] = before[name]
                waiting.append(before[name])
    return gone


def _gone_helpers(needed: set[str], old_source: bytes, source: bytes, restored: set[str]) -> list[_Helper]:
    """In the order of the old file."""
    helpers = []
    waiting = sorted(gone_names(needed, old_source, source))
    while waiting:
        name = waiting.pop()
        if name in restored:
            continue
        restored.add(name)
        statement = _top_bindings(old_source)[name]
        if statement.type in syntax.IMPORTS:
            helpers.append(_Helper(statement, _import_of(name, statement)))
        else:
            restored.update(names.bound_by(statement))
            helpers.append(_Helper(statement, old_source[statement.start_byte : statement.end_byte]))
            waiting += sorted(gone_names(_needs(syntax.without_decorators(statement)), old_source, source))
    return sorted(helpers, key=lambda helper: helper.statement.start_byte)


def _import_of(name: str, statement: Node) -> bytes:
    """Only that name, since the others in the statement may no longer exist."""
    clause = syntax.text(names.imported(statement)[name])
    module = statement.child_by_field_name("module_name")
    if module is None:
        return f"import {clause}".encode()
    return f"from {syntax.text(module)} import {clause}".encode()
