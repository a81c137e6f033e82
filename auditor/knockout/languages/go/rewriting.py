"""Writes knock-outs into a file, with the imports and helpers that old text still needs."""

from collections.abc import Sequence

from tree_sitter import Node

from auditor.knockout.languages.go import emptying, imports, syntax
from auditor.knockout.languages.kit.edits import edited, replacing, written
from auditor.knockout.languages.kit.names import reachable
from auditor.knockout.languages.kit.syntax import fields, required
from auditor.knockout.languages.kit.walks import find_all
from auditor.knockout.languages.shape import Knockout

_KEYWORDS = {"const_spec": b"const ", "var_spec": b"var ", "type_spec": b"type ", "type_alias": b"type "}


def can_drop(source: bytes, knockout: Knockout) -> bool:
    return bool(emptying.dropping(syntax.node_of(source, knockout.definition)))


def knocked_out(path: str, source: bytes, knockouts: Sequence[Knockout]) -> bytes:
    root = syntax.parse(source)
    edits = []
    helpers: dict[bytes, None] = {}
    known_imports = {emptying.ERRORS: "errors"}
    for knockout in knockouts:
        node = syntax.node_of(source, knockout.definition)
        if knockout.kind == "empty":
            # The body stays, since it may hold the only use of a variable of the function around it.
            edits += emptying.guarding(node, f"if true {{ {emptying.ending(node).code} }};".encode())
        elif knockout.kind == "drop":
            edits += emptying.dropping(node)
        else:
            old_source = knockout.old.source
            old_root = syntax.parse(old_source)
            old = syntax.node_of(old_source, knockout.old.definition)
            if knockout.kind == "revert_body":
                node, old = required(node, "body"), required(old, "body")
            edits.append(replacing(node, written(old_source, old)))
            known_imports |= imports.paths_by_name(old_root)
            for helper in _gone_helpers(old, old_root, root):
                helpers[_KEYWORDS.get(helper.type, b"") + written(old_source, helper)] = None
    rewritten = b"\n".join([edited(source, edits), *helpers])
    return _with_fitting_imports(rewritten, imports.qualifiers(syntax.top_level(root)), known_imports)


def _gone_helpers(old: Node, old_root: Node, root: Node) -> list[Node]:
    """What it uses of its old file. A name that the new file still uses is still somewhere in the package."""
    still_there = syntax.names_in([root])
    declared = syntax.declared_in_file(old_root)

    def gone_from(code: Node) -> list[Node]:
        names = sorted(syntax.names_in([code]) - still_there)
        return [node for name in names for node in declared.get(name, ()) if _can_stand_alone(node)]

    return reachable([old], gone_from)[1:]


def _can_stand_alone(node: Node) -> bool:
    """A constant of an enumeration gets its value from its place in its group."""
    if node.type != "const_spec":
        return True
    return bool(fields(node, "value")) and not find_all(node, "iota")


def _with_fitting_imports(source: bytes, used_before: set[str], known_imports: dict[str, str]) -> bytes:
    root = syntax.parse(source)
    used = imports.qualifiers(syntax.top_level(root))
    present = imports.paths_by_name(root)
    missing = {name: path for name, path in known_imports.items() if name in used and name not in present}
    unused = [spec for spec in imports.specs(root) if imports.package_name(spec) in used_before - used]
    return edited(source, [imports.adding(root, missing), *map(imports.blanking, unused)])
