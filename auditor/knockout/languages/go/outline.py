"""Cuts a file into its definitions."""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from auditor.knockout.languages.go import bodies, emptying, imports, syntax
from auditor.knockout.languages.go.paths import OWN_PACKAGE, role
from auditor.knockout.languages.go.tests import tests_in
from auditor.knockout.languages.kit.functions import with_body
from auditor.knockout.languages.kit.names import with_unique_names
from auditor.knockout.languages.kit.recovery import with_unread_code
from auditor.knockout.languages.kit.syntax import field, field_text, fields, line_of, name_of, parts, required, text
from auditor.knockout.languages.kit.walks import comments_in, walk
from auditor.knockout.languages.shape import Definition, Outline

_ROUTE = re.compile(r"(?:[A-Z]+ +)?/\S*")
_HTTP_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_ROUTE_MAKERS = (*_HTTP_METHODS, "HANDLE", "HANDLEFUNC", "ANY")
_COMMAND_FIELDS = ("Run", "RunE", "Action")  # of cobra and urfave/cli


def outline(path: str, source: bytes) -> Outline:
    root, gaps = syntax.read(source)
    directives = [comment for comment in comments_in(root) if comment.startswith("//go:")]
    definitions = [definition for node in syntax.top_level(root) for definition in _definitions_in(node)]
    found = Outline(
        syntax.digest(root.children, seed="\n".join(directives)),
        with_unique_names(definitions),
        tests_in(root) if role(path) == "test" else [],
        [OWN_PACKAGE, *map(imports.path_of, imports.specs(root))],
    )
    return with_unread_code(found, source, gaps)


def _definitions_in(node: Node) -> Iterator[Definition]:
    handlers = dict(_handlers_in(node))
    name = name_of(node)
    values = parts(field(node, "value"))
    if node.type in syntax.FUNCTIONS and fields(node, "body"):
        holder = syntax.receiver_type(node)
        called_as = (name, holder) if holder else (name,)
        yield _function(node, ".".join(reversed(called_as)), called_as, handlers)
    elif [value.type for value in values] == ["func_literal"]:
        yield _function(values[0], name, (name,), handlers)
    else:
        yield _value_or_declaration(node, handlers)
    for handler, title in handlers.items():
        yield _function(handler, title, (title.rpartition(" ")[2], title), handlers.keys() - {handler})


def _handlers_in(node: Node) -> Iterator[tuple[Node, str]]:
    """The closures that handle a route or a command, each with its name."""
    for part in walk(node):
        if part.type == "call_expression":
            yield from _route_handler(part)
        elif part.type == "literal_value":
            yield from _command_handler(part)


def _route_handler(call: Node) -> Iterator[tuple[Node, str]]:
    given = syntax.arguments(call)
    if len(given) < 2 or given[0].type not in syntax.STRINGS or given[-1].type != "func_literal":
        return
    route = syntax.string_value(given[0])
    method = syntax.callee(call).rpartition(".")[2].upper()
    if method in _ROUTE_MAKERS and _ROUTE.fullmatch(route):
        yield given[-1], f"{method} {route}" if method in _HTTP_METHODS else route


def _command_handler(literal: Node) -> Iterator[tuple[Node, str]]:
    values = {}
    for element in parts(literal):
        if element.type == "keyed_element":
            values[field_text(element, "key")] = parts(required(element, "value"))[0]
    usage = values.get("Use") or values.get("Name")
    if usage is None or usage.type not in syntax.STRINGS:
        return
    for key in _COMMAND_FIELDS:
        if key in values and values[key].type == "func_literal":
            yield values[key], f"command {syntax.string_value(usage).partition(' ')[0]}"


def _function(function: Node, name: str, called_as: tuple[str, ...], inner: Collection[Node]) -> Definition:
    header = fields(function, "receiver", "type_parameters", "parameters", "result")
    header_digest = syntax.digest(header)
    statements = syntax.statements(function)
    own_name = "" if syntax.receiver_type(function) else name  # a method's name is often that of another's too
    definition = Definition(
        "function",
        name,
        line_of(function),
        function.start_byte,
        function.end_byte,
        header_digest=header_digest,
        called_as=called_as,
        mentions=syntax.names_in([*header, *statements]),
        is_interface=bodies.is_interface(function),
        empty_value=emptying.ending(function).phrase,
    )

    def digest_without(left_out: Collection[Node]) -> str:
        return syntax.digest(statements, own_name, {*inner, *left_out}, seed=header_digest)

    return with_body(definition, bodies.body_of(function, statements), digest_without)


def _value_or_declaration(node: Node, inner: Collection[Node]) -> Definition:
    names = [text(name) for name in fields(node, "name")]
    work = fields(node, "type_parameters", "type", "value", "parameters", "result")
    # `var _ Store = (*Disk)(nil)` only has the compiler check a type.
    is_type_check = names == ["_"] and bool(fields(node, "type"))
    value = None if is_type_check else field(node, "value")
    return Definition(
        "value" if value else "declaration",
        ", ".join(names),
        line_of(node),
        node.start_byte,
        node.end_byte,
        syntax.digest(work, left_out=inner),
        called_as=tuple(names),
        mentions=syntax.names_in(work),
        constant=text(value) if value and syntax.is_data(value) else "",
    )
