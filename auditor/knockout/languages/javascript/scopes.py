"""Which names old code needs, and whether they are still there."""

from tree_sitter import Node

from auditor.knockout.languages.javascript import syntax
from auditor.knockout.languages.kit.syntax import field, field_text, has_word, kind_of, parts, text
from auditor.knockout.languages.kit.walks import ancestors, walk


def declared_in(block: Node) -> dict[str, Node]:
    """Each name that a block makes at run time, with its declaration, its declarator or its part of an import."""
    declared = {}
    for statement in parts(block):
        node = field(statement, "declaration") or statement
        if node.type in syntax.VARIABLES:
            for declarator in parts(node):
                declared.update(dict.fromkeys(syntax.bound_names(field(declarator, "name")), declarator))
        elif node.type == "import_statement":
            declared.update(_imported(node))
        elif node.type not in syntax.TYPES and field(node, "name"):
            declared[syntax.member_name(node)] = node
    return declared


def _imported(statement: Node) -> dict[str, Node]:
    if has_word(statement, "type"):
        return {}
    imported = {}
    for node in walk(statement, ("import_specifier", "namespace_import")):
        if node.type in ("import_specifier", "namespace_import") and not has_word(node, "type"):
            imported[text(parts(node)[-1])] = node
        elif node.type == "identifier":
            imported[text(node)] = node
    return imported


def visible_at(node: Node) -> set[str]:
    names: set[str] = set()
    for outer in ancestors(node):
        if outer.type in ("program", "statement_block"):
            names.update(declared_in(outer))
        elif outer.type in syntax.FUNCTIONS:
            names.update(syntax.parameter_names(outer))
    return names


def variables_in(code: Node) -> set[str]:
    return {text(node) for node in walk(code, syntax.TYPES) if node.type in syntax.VARIABLE_NAMES}


def class_body_around(node: Node) -> Node | None:
    return next((outer for outer in ancestors(node) if outer.type == "class_body"), None)


def members_of(class_body: Node | None) -> dict[str, Node]:
    members = [member for member in parts(class_body) if member.type in ("method_definition", *syntax.FIELDS)]
    return {syntax.member_name(member): member for member in members}


def members_used_in(code: Node, class_body: Node | None) -> set[str]:
    """Those reached through `this`, or through the name of the class."""
    owners = ("this", field_text(class_body.parent, "name")) if class_body else ()
    used = set()
    for node in walk(code):
        owner = field(node, "object")
        if node.type == "private_property_identifier":
            used.add(text(node))
        elif kind_of(owner) in ("this", "identifier") and text(owner) in owners:
            used.add(syntax.last_name(node))
    return used


def needs_what_has_gone(old: Node, new: Node) -> bool:
    """Whether the body of the old function uses a name that the new one cannot see."""
    body = syntax.body_of(old)
    gone = visible_at(old) - visible_at(new) - set(syntax.parameter_names(new))
    old_class = class_body_around(old)
    gone_members = members_of(old_class).keys() - members_of(class_body_around(new)).keys()
    return bool(gone & variables_in(body) or gone_members & members_used_in(body, old_class))
