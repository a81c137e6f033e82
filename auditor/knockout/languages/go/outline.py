"""Cuts a file into its definitions."""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from tree_sitter import Node

from auditor.knockout.languages.go import imports, stubs, syntax
from auditor.knockout.languages.go.paths import OWN_PACKAGE, role
from auditor.knockout.languages.go.tests import tests_in
from auditor.knockout.languages.shape import Definition, Outline

_ROUTE = re.compile(r"(?:[A-Z]+ +)?/\S*")
_HTTP_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
_ROUTE_MAKERS = (*_HTTP_METHODS, "HANDLE", "HANDLEFUNC", "ANY")
_COMMAND_FIELDS = ("Run", "RunE", "Action")  # of cobra and urfave/cli
_ZERO_VALUES = {
    r"string": '""',
    r"bool": "false",
    r"u?int\d*|float\d+|byte|rune|time\.Duration": "0",
    r"error|any|(?:\*|\[\]|map\[|<-|(?:chan|func|interface)\b).*": "nil",
}


def outline(path: str, source: bytes) -> Outline:
    root = syntax.parse(source)
    directives = [comment for comment in syntax.comments(root) if comment.startswith("//go:")]
    definitions = [definition for node in syntax.top_level(root) for definition in _definitions_in(node)]
    return Outline(
        syntax.digest(root.children, seed="\n".join(directives)),
        _with_unique_names(definitions),
        tests_in(root) if role(path) == "test" else [],
        [OWN_PACKAGE, *map(imports.path_of, imports.specs(root))],
    )


def _with_unique_names(definitions: list[Definition]) -> list[Definition]:
    """A file may have several functions called `init`."""
    repeats: Counter[str] = Counter()
    unique = []
    for definition in definitions:
        repeats[definition.name] += 1
        if repeats[definition.name] > 1:
            definition = definition._replace(name=f"{definition.name}#{repeats[definition.name]}")
        unique.append(definition)
    return unique


def _definitions_in(node: Node) -> Iterator[Definition]:
    handlers = dict(_handlers_in(node))
    name = syntax.name_of(node)
    values = syntax.parts(node.child_by_field_name("value"))
    if node.type in syntax.FUNCTIONS and syntax.fields(node, "body"):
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
    for part in syntax.walk(node):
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
    for element in syntax.parts(literal):
        if element.type == "keyed_element":
            values[syntax.text(syntax.field(element, "key"))] = syntax.parts(syntax.field(element, "value"))[0]
    usage = values.get("Use") or values.get("Name")
    if usage is None or usage.type not in syntax.STRINGS:
        return
    for key in _COMMAND_FIELDS:
        if key in values and values[key].type == "func_literal":
            yield values[key], f"command {syntax.string_value(usage).partition(' ')[0]}"


def _function(function: Node, name: str, called_as: tuple[str, ...], inner: Collection[Node]) -> Definition:
    header = syntax.fields(function, "receiver", "type_parameters", "parameters", "result")
    header_digest = syntax.digest(header)
    body = syntax.statements(function)
    stub = stubs.stub_kind(function, body)
    own_name = "" if syntax.receiver_type(function) else name  # a method's name is often that of another's too
    return Definition(
        "function",
        name,
        syntax.line_of(function),
        function.start_byte,
        function.end_byte,
        syntax.digest(body, own_name, left_out=inner, seed=header_digest),
        header_digest,
        called_as=called_as,
        mentions=syntax.names_in([*header, *body]),
        stub=stub,
        stub_text=stubs.notes(function) if stub else "",
        is_interface=stubs.is_interface(function),
        empty_value=_empty_value(function),
    )


def _value_or_declaration(node: Node, inner: Collection[Node]) -> Definition:
    names = [syntax.text(name) for name in syntax.fields(node, "name")]
    work = syntax.fields(node, "type_parameters", "type", "value", "parameters", "result")
    # `var _ Store = (*Disk)(nil)` only has the compiler check a type.
    is_type_check = names == ["_"] and bool(syntax.fields(node, "type"))
    return Definition(
        "value" if syntax.fields(node, "value") and not is_type_check else "declaration",
        ", ".join(names),
        syntax.line_of(node),
        node.start_byte,
        node.end_byte,
        syntax.digest(work, left_out=inner),
        called_as=tuple(names),
        mentions=syntax.names_in(work),
    )


def _empty_value(function: Node) -> str:
    result = function.child_by_field_name("result")
    types = [syntax.text(result)] if result else []
    if result and result.type == "parameter_list":
        types = []
        for declaration in syntax.parts(result):
            times = max(len(syntax.fields(declaration, "name")), 1)
            types += [syntax.text(syntax.field(declaration, "type"))] * times
    if not types:
        return "does nothing"
    return f"returns {', '.join(map(_zero_value, types))}"


def _zero_value(type_name: str) -> str:
    for pattern, value in _ZERO_VALUES.items():
        if re.fullmatch(pattern, type_name, re.DOTALL):
            return value
    return f"a zero {' '.join(type_name.split())}"
