"""Reads a file's imports, and edits a file so that they fit its code. Go refuses an import that is not used."""

import re
from collections.abc import Iterable, Mapping

from tree_sitter import Node

from auditor.knockout.languages.go import syntax
from auditor.knockout.languages.kit.edits import Edit, insertion
from auditor.knockout.languages.kit.syntax import field_text, fields, name_of, parts, required, text
from auditor.knockout.languages.kit.walks import walk

_NOT_IN_A_NAME = re.compile(r"^go-|[-.]go$|\.v\d+$|-")


def specs(root: Node) -> list[Node]:
    declarations = [node for node in root.named_children if node.type == "import_declaration"]
    return [node for declaration in declarations for node in walk(declaration) if node.type == "import_spec"]


def path_of(spec: Node) -> str:
    return syntax.string_value(required(spec, "path"))


def package_name(spec: Node) -> str:
    """Without an alias, this is the name that such a package has by custom."""
    last_step = re.sub(r"/v\d+$", "", path_of(spec)).rpartition("/")[2]
    return name_of(spec) or _NOT_IN_A_NAME.sub("", last_step)


def paths_by_name(root: Node) -> dict[str, str]:
    return {package_name(spec): path_of(spec) for spec in specs(root)}


def qualifiers(nodes: Iterable[Node]) -> set[str]:
    """The names that stand before a dot, and are not those of variables."""
    found = set()
    for node in nodes:
        variables = declared_in(node)
        for part in walk(node):
            if part.type == "qualified_type":
                found.add(field_text(part, "package"))
            elif part.type == "selector_expression" and required(part, "operand").type == "identifier":
                operand = required(part, "operand")
                if not _is_hidden(operand, variables.get(text(operand), ())):
                    found.add(text(operand))
    return found


def declared_in(node: Node) -> dict[str, list[range]]:
    """The local names in a function, each with the bytes in which it can be used."""
    found: dict[str, list[range]] = {}
    for part in walk(node):
        names = _names_declared_by(part)
        if names and part is not node:
            scope = _scope_of(part)
            for name in names:
                found.setdefault(text(name), []).append(scope)
    return found


def _names_declared_by(node: Node) -> list[Node]:
    if node.type.endswith("parameter_declaration") or node.type in (*syntax.VALUES, *syntax.TYPES):
        return fields(node, "name")
    if any(child.type == ":=" for child in node.children):
        return [name for listed in fields(node, "left", "alias") for name in parts(listed)]
    return []


def _scope_of(declaration: Node) -> range:
    if declaration.type == "type_switch_statement":
        return range(required(declaration, "value").end_byte, declaration.end_byte)
    holder = declaration.parent
    while holder is not None and holder.type.endswith(("parameter_list", "_clause", "spec_list")):
        holder = holder.parent
    if holder is not None and holder.type in ("var_declaration", "const_declaration", "type_declaration"):
        holder = holder.parent
    return range(declaration.end_byte, (holder or declaration).end_byte)


def _is_hidden(name: Node, scopes: Iterable[range]) -> bool:
    return any(name.start_byte in scope for scope in scopes)


def adding(root: Node, paths: Mapping[str, str]) -> Edit:
    """The imports, given by name, go on the line of the package clause. So no other line moves."""
    end = next((node.end_byte for node in root.named_children if node.type == "package_clause"), 0)
    return insertion(end, "".join(f'; import {name} "{path}"' for name, path in paths.items()).encode())


def blanking(spec: Node) -> Edit:
    """The package is still loaded, and need not be used."""
    return Edit(spec.start_byte, required(spec, "path").start_byte, b"_ ")
