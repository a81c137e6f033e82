"""Writes old text into a file, with the imports and helpers that it still needs."""

from collections import defaultdict
from collections.abc import Sequence

from tree_sitter import Node

from auditor.knockout.languages.go import imports, syntax
from auditor.knockout.languages.go.imports import Edit
from auditor.knockout.languages.shape import Knockout

_KEYWORDS = {"const_spec": b"const ", "var_spec": b"var ", "type_spec": b"type ", "type_alias": b"type "}


def knocked_out(path: str, source: bytes, knockouts: Sequence[Knockout]) -> bytes:
    root = syntax.parse(source)
    edits = []
    helpers: dict[bytes, None] = {}
    old_imports: dict[str, str] = {}
    for knockout in knockouts:
        definition = knockout.definition
        node = syntax.node_of(source, definition)
        if knockout.kind == "empty":
            edits += guarding(node, b"if true { return };")
            continue
        old_source, old = knockout.old
        if knockout.kind == "revert_body":
            body = syntax.field(node, "body")
            old_body = syntax.field(syntax.node_of(old_source, old), "body")
            edits.append(Edit(body.start_byte, body.end_byte, old_source[old_body.start_byte : old_body.end_byte]))
        else:
            edits.append(Edit(definition.start, definition.end, old_source[old.start : old.end]))
        old_root = syntax.parse(old_source)
        old_imports |= imports.by_name(old_root)
        for helper in _gone_helpers(syntax.node_of(old_source, old), old_root, root):
            helpers[_KEYWORDS.get(helper.type, b"") + old_source[helper.start_byte : helper.end_byte]] = None
    rewritten = b"\n".join([imports.apply(source, edits), *helpers, b""])
    return _with_fitting_imports(rewritten, imports.qualifiers(syntax.top_level(root)), old_imports)


def guarding(function: Node, guards: bytes) -> list[Edit]:
    """Puts code first in a function. Its results get names, so that a bare `return` gives their zero values."""
    start = syntax.field(function, "body").start_byte + 1
    edits = [Edit(start, start, b" " + guards)]
    for result in syntax.fields(function, "result"):
        if result.type != "parameter_list":
            edits += [Edit(result.start_byte, result.start_byte, b"(_ "), Edit(result.end_byte, result.end_byte, b")")]
            continue
        unnamed = [part for part in syntax.parts(result) if not syntax.fields(part, "name")]
        edits += [Edit(part.start_byte, part.start_byte, b"_ ") for part in unnamed]
    return edits


def _gone_helpers(old: Node, old_root: Node, root: Node) -> list[Node]:
    """What it uses of its old file. A name that the new file still uses is still somewhere in the package."""
    still_there = syntax.names_in([root])
    gone = defaultdict(list)
    for node in syntax.top_level(old_root):
        for name in map(syntax.text, syntax.fields(node, "name")):
            if name not in still_there and _can_stand_alone(node):
                gone[name].append(node)
    needed = [old]
    for node in needed:
        for name in sorted(syntax.names_in([node])):
            needed += gone.pop(name, [])
    return needed[1:]


def _can_stand_alone(node: Node) -> bool:
    """A constant of an enumeration gets its value from its place in its group."""
    if node.type != "const_spec":
        return True
    return bool(syntax.fields(node, "value")) and not any(part.type == "iota" for part in syntax.walk(node))


def _with_fitting_imports(source: bytes, used_before: set[str], old_imports: dict[str, str]) -> bytes:
    root = syntax.parse(source)
    used = imports.qualifiers(syntax.top_level(root))
    present = imports.by_name(root)
    missing = {name: path for name, path in old_imports.items() if name in used and name not in present}
    unused = [spec for spec in imports.specs(root) if imports.name_of(spec) in used_before - used]
    return imports.apply(source, [imports.adding(root, missing), *map(imports.blanking, unused)])


def can_drop(source: bytes, knockout: Knockout) -> bool:
    return False
