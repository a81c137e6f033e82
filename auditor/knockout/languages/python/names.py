"""Which names code uses, and which it binds."""

import re
from collections.abc import Iterable, Mapping

from tree_sitter import Node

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
_DOTTED_NAME = re.compile(r"([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|\w+(?=:))(?::[A-Za-z_]\w*)?")
_MODULE_OPTION = re.compile(r"(?:^|\s)-m\s+([\w.]+)")
_SCRIPT = re.compile(r"(?<![\w./-])[\w./-]+\.py\b")
_LONGEST_COMMAND = 300


def imported(statement: Node) -> dict[str, Node]:
    """Each name that an import binds, with its clause."""
    clauses = {}
    for clause in statement.children_by_field_name("name"):
        name = syntax.text(clause.child_by_field_name("alias") or clause)
        clauses[name.partition(".")[0]] = clause
    return clauses


def aliases(root: Node) -> dict[str, str]:
    """The real name behind each `import … as`."""
    found = {}
    for node in syntax.walk(root, stop_at=("expression_statement",)):
        if node.type == "aliased_import":
            found[syntax.text(syntax.field(node, "alias"))] = syntax.name_of(node).rpartition(".")[2]
    return found


def mentions(nodes: Iterable[Node], real_names: Mapping[str, str]) -> frozenset[str]:
    found: set[str] = set()
    for start in nodes:
        found.update(syntax.text(node) for node in syntax.walk(start) if node.type == "identifier")
    found.discard("__init__")  # `super().__init__()` would link it to the constructor of every class
    return frozenset(found | {real_names[name] for name in found if name in real_names})


def variables(start: Node) -> set[str]:
    """Attributes and the names of keyword arguments are left out."""
    found = set()
    labels = set()
    for node in syntax.walk(start):
        if node.type == "attribute":
            labels.add(syntax.field(node, "attribute").id)
        elif node.type == "keyword_argument":
            labels.add(syntax.field(node, "name").id)
        elif node.type == "identifier" and node.id not in labels:
            found.add(syntax.text(node))
    return found


def own_attributes(start: Node, class_name: str) -> set[str]:
    """Those that it takes from `self`, `cls` or its class."""
    found = set()
    for node in syntax.walk(start):
        if node.type == "attribute" and syntax.text(syntax.field(node, "object")) in ("self", "cls", class_name):
            found.add(syntax.last_name(node))
    return found


def targets(pattern: Node) -> list[str]:
    """The plain names on the left of an assignment."""
    if pattern.type in ("attribute", "subscript"):
        return []
    nodes = syntax.walk(pattern, stop_at=("attribute", "subscript"))
    return [syntax.text(node) for node in nodes if node.type == "identifier"]


def bound_by(start: Node) -> set[str]:
    """The names that a statement or a block binds in its own scope."""
    nodes = [start] if start.type in syntax.SCOPES else syntax.walk(start, stop_at=syntax.SCOPES)
    found: set[str] = set()
    for node in nodes:
        if node.type in _TARGET_FIELDS:
            found.update(targets(syntax.field(node, _TARGET_FIELDS[node.type])))
        elif node.type == "as_pattern_target":
            found.update(targets(node))
        elif node.type in syntax.IMPORTS:
            found.update(imported(node))
    return found


def local_names(function: Node) -> set[str]:
    found = bound_by(syntax.field(function, "body")) | set(syntax.parameter_names(function))
    for statement in syntax.own_nodes(function, "global_statement") + syntax.own_nodes(function, "nonlocal_statement"):
        found -= variables(statement)
    return found


def outside_names(node: Node) -> set[str]:
    """Those that a definition takes from the scopes around it."""
    if node.type != "function_definition":
        return variables(node)
    return variables(syntax.field(node, "body")) - local_names(node)


def imports(root: Node) -> list[str]:
    """`from a import b` gives `a.b`. A module that is run as a program is given as `-m name`."""
    found: list[str] = []
    for node in syntax.walk(root, stop_at=("string",)):
        if node.type in ("import_statement", "import_from_statement"):
            found += _modules_of(node)
        elif node.type == "string":
            found += _named_in_string(node)
        elif node.type == "call":
            found += _loaded_by(node)
    return list(dict.fromkeys(found))


def _modules_of(statement: Node) -> list[str]:
    clauses = statement.children_by_field_name("name")
    names = [syntax.name_of(clause) or syntax.text(clause) for clause in clauses]
    module = syntax.text(statement.child_by_field_name("module_name"))
    if not module:
        return names
    separator = "" if module.endswith(".") else "."
    return [module, *(module + separator + name for name in names)]


def _named_in_string(string: Node) -> list[str]:
    value = syntax.string_value(string)
    if len(value) > _LONGEST_COMMAND:
        return []
    if value == "-m" and string.next_named_sibling is not None:
        return ["-m " + syntax.string_value(string.next_named_sibling)]
    dotted = _DOTTED_NAME.fullmatch(value)
    if dotted:
        return [dotted[1]]
    return [f"-m {module}" for module in _MODULE_OPTION.findall(value)] + _SCRIPT.findall(value)


def _loaded_by(call: Node) -> list[str]:
    loader = syntax.last_name(call)
    if loader not in ("import_module", "__import__", "importorskip", "run_module"):
        return []
    prefix = "-m " if loader == "run_module" else ""
    return [prefix + syntax.string_value(name) for name in syntax.arguments(call)[:1] if name.type == "string"]
