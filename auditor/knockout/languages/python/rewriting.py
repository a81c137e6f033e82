"""Writes old text into a file, with the imports and helpers that it needs and that have gone."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from tree_sitter import Node

from auditor.knockout.languages.kit.edits import Edit, edited, insertion, replacing, written
from auditor.knockout.languages.kit.names import reachable
from auditor.knockout.languages.kit.syntax import field, field_text, fields, name_of, parts, required, text
from auditor.knockout.languages.kit.walks import top_statement
from auditor.knockout.languages.python import editing, emptying, headers, names, syntax
from auditor.knockout.languages.python.outline import never_runs_on_import
from auditor.knockout.languages.shape import Definition, Knockout, OldText


def knocked_out(path: str, source: bytes, knockouts: Sequence[Knockout]) -> bytes:
    edits: list[Edit] = []
    restored: set[str] = set()
    for knockout in knockouts:
        node = syntax.node_of(source, knockout.definition)
        if knockout.kind == "empty":
            edits += editing.at_top_of_body(source, node, [emptying.ending(node).code.encode()])
        elif knockout.kind == "drop":
            edits.append(_dropped(source, knockout.definition, node))
        elif knockout.kind == "revert_body":
            edits.append(_old_body(source, node, knockout.old))
        else:
            edits += _put_back(source, knockout, knockout.old, restored)
    if emptying.BLANK.encode() in edited(source, edits):
        edits.insert(0, editing.at_top_of_file(source, editing.shipped_text("blank.py")))
    return edited(source, edits)


def _dropped(source: bytes, definition: Definition, node: Node) -> Edit:
    if definition.kind == "value":  # its name has to stay, or the files that import it would not load
        value = required(syntax.unwrap(node), "right")
        return replacing(value, emptying.in_place_of(value))
    code = headers.without_running_parts(node) if definition.is_class else "pass"
    new_line = b"\n" + editing.indent_at(source, definition.start)
    return Edit(definition.start, definition.end, code.encode().replace(b"\n", new_line))


def _old_body(source: bytes, function: Node, old: OldText) -> Edit:
    indent = editing.body_indent(source, function)
    return Edit(syntax.colon_end(function), function.end_byte, b"\n" + indent + editing.old_body(old, indent))


def _put_back(source: bytes, knockout: Knockout, old: OldText, restored: set[str]) -> list[Edit]:
    """`restored` holds the helpers that are already back, and gains those that this brings."""
    new_node = syntax.node_of(source, knockout.definition)
    old_node = syntax.node_of(old.source, old.definition)
    start = knockout.definition.start
    indent = editing.indent_at(source, start)
    needed = _needs_of_header(old_node) if old.definition.is_class else _needs(old_node)
    edits = []
    for name, member in gone_members(old_node, new_node).items():
        needed |= _needs(syntax.without_decorators(member))
        qualified = f"{knockout.definition.name.rpartition('.')[0]}.{name}"
        if qualified not in restored:
            restored.add(qualified)
            code = editing.moved(old.source, member.start_byte, member.end_byte, indent)
            edits.append(insertion(start, code + b"\n" + indent))
    edits.append(Edit(start, knockout.definition.end, _old_text(old, old_node, new_node, indent)))

    # A helper stays on its side of the code that needs it, since it may itself need what lies between.
    imports_and_helpers = []
    for statement, code in _gone_helpers(needed, old.source, source, restored):
        if statement.start_byte <= old.definition.start:
            position = top_statement(new_node).start_byte
        else:
            position = _end_of_definitions(source, after=knockout.definition.end)
        imports_and_helpers.append(insertion(position, b"\n" + code + b"\n"))
    return imports_and_helpers + edits


def _needs(node: Node) -> set[str]:
    return names.outside_names(node) | _needs_of_header(node)


def _needs_of_header(node: Node) -> set[str]:
    header = [*syntax.decorators(node), *fields(node, "parameters", "return_type", "superclasses")]
    return {name for part in header for name in names.variables(part)}


def _old_text(old: OldText, old_node: Node, new_node: Node, indent: bytes) -> bytes:
    """Under its new name, which its callers use."""
    code = editing.moved(old.source, old.definition.start, old.definition.end, indent)
    old_name = _name_node(old_node)
    new_name = _name_node(new_node)
    if old.definition.kind == "statement" or old_name is None or new_name is None:
        return code
    start = len(editing.moved(old.source, old.definition.start, old_name.start_byte, indent))
    return edited(code, [Edit(start, start + len(written(old.source, old_name)), text(new_name))])


def _name_node(node: Node) -> Node | None:
    node = syntax.unwrap(node)
    name = field(node, "name") or field(node, "left")
    return name if name is not None and name.type == "identifier" else None


def _end_of_definitions(source: bytes, after: int) -> int:
    """A script's helpers must exist before its `__main__` guard runs."""
    for statement in parts(syntax.parse(source)):
        if statement.start_byte >= after and never_runs_on_import(statement):
            return statement.start_byte
    return len(source)


def _bindings(block: Node) -> dict[str, Node]:
    """The statement that binds each name."""
    found = {}
    for statement in parts(block):
        if "__main__" in field_text(statement, "condition"):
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
    before = _bindings(required(old_class, "body"))
    now = _bindings(required(new_class, "body"))
    gone = before.keys() - now.keys()

    def used_by(code: Node) -> list[str]:
        return sorted(names.own_attributes(code, name_of(old_class)) & gone)

    return {name: before[name] for name in reachable(used_by(old), lambda name: used_by(before[name]))}


def _gone_helpers(needed: set[str], old_source: bytes, source: bytes, restored: set[str]) -> list[tuple[Node, bytes]]:
    """Each statement with the code to write for it, in the order of the old file."""
    helpers = []
    waiting = sorted(gone_names(needed, old_source, source))
    while waiting:
        name = waiting.pop()
        if name in restored:
            continue
        restored.add(name)
        statement = _top_bindings(old_source)[name]
        if statement.type in syntax.IMPORTS:
            helpers.append((statement, _import_of(name, statement)))
        else:
            restored.update(names.bound_by(statement))
            helpers.append((statement, written(old_source, statement)))
            waiting += sorted(gone_names(_needs(syntax.without_decorators(statement)), old_source, source))
    return sorted(helpers, key=lambda helper: helper[0].start_byte)


def _import_of(name: str, statement: Node) -> bytes:
    """Only that name, since the others in the statement may no longer exist."""
    clause = text(names.imported(statement)[name])
    module = field(statement, "module_name")
    if module is None:
        return f"import {clause}".encode()
    return f"from {text(module)} import {clause}".encode()
