"""Which names code uses, and which it binds."""

from collections.abc import Iterable, Mapping

from tree_sitter import Node

from auditor.knockout.languages.kit.syntax import field, field_text, name_of, required, text
from auditor.knockout.languages.kit.walks import find_all, find_all_in, walk
from auditor.knockout.languages.python import syntax

_TARGET_FIELDS = {
    "assignment": "left",
    "augmented_assignment": "left",
    "for_statement": "left",
    "named_expression": "name",
    "function_definition": "name",
    "class_definition": "name",
    "type_alias_statement": "left",
}


def imported(statement: Node) -> dict[str, Node]:
    """Each name that an import binds, with its clause."""
    clauses = {}
    for clause in statement.children_by_field_name("name"):
        name = text(field(clause, "alias") or clause)
        clauses[name.partition(".")[0]] = clause
    return clauses


def aliases(root: Node) -> dict[str, str]:
    """The real name behind each `import … as`."""
    clauses = find_all(root, "aliased_import", stop_at=("expression_statement",))
    return {field_text(clause, "alias"): name_of(clause).rpartition(".")[2] for clause in clauses}


def mentions(nodes: Iterable[Node], real_names: Mapping[str, str]) -> frozenset[str]:
    found = {text(node) for node in find_all_in(nodes, "identifier")}
    found.discard("__init__")  # `super().__init__()` would link it to the constructor of every class
    return frozenset(found | {real_names[name] for name in found if name in real_names})


def variables(start: Node) -> set[str]:
    """Attributes and the names of keyword arguments are left out."""
    found = set()
    labels = set()
    for node in walk(start):
        if node.type == "attribute":
            labels.add(required(node, "attribute").id)
        elif node.type == "keyword_argument":
            labels.add(required(node, "name").id)
        elif node.type == "identifier" and node.id not in labels:
            found.add(text(node))
    return found


def own_attributes(start: Node, class_name: str) -> set[str]:
    """Those that it takes from `self`, `cls` or its class."""
    owners = ("self", "cls", class_name)
    return {syntax.last_name(node) for node in find_all(start, "attribute") if field_text(node, "object") in owners}


def targets(pattern: Node) -> list[str]:
    """The plain names on the left of an assignment."""
    if pattern.type in ("attribute", "subscript"):
        return []
    return [text(node) for node in find_all(pattern, "identifier", stop_at=("attribute", "subscript"))]


def bound_by(start: Node) -> set[str]:
    """The names that a statement or a block binds in its own scope."""
    nodes = [start] if start.type in syntax.SCOPES else walk(start, stop_at=syntax.SCOPES)
    found: set[str] = set()
    for node in nodes:
        if node.type in _TARGET_FIELDS:
            found.update(targets(required(node, _TARGET_FIELDS[node.type])))
        elif node.type == "as_pattern_target":
            found.update(targets(node))
        elif node.type in syntax.IMPORTS:
            found.update(imported(node))
    return found


def local_names(function: Node) -> set[str]:
    found = bound_by(required(function, "body")) | set(syntax.parameter_names(function))
    for statement in syntax.own_nodes(function, "global_statement") + syntax.own_nodes(function, "nonlocal_statement"):
        found -= variables(statement)
    return found


def outside_names(node: Node) -> set[str]:
    """Those that a definition takes from the scopes around it."""
    if node.type != "function_definition":
        return variables(node)
    return variables(required(node, "body")) - local_names(node)
