"""Cuts a file into its definitions."""

import re
from functools import partial
from typing import Literal

from tree_sitter import Node

from auditor.knockout.languages.kit.functions import with_body
from auditor.knockout.languages.kit.incidental import only_logs
from auditor.knockout.languages.kit.names import with_unique_names
from auditor.knockout.languages.kit.recovery import with_unread_code
from auditor.knockout.languages.kit.syntax import field, field_text, line_of, name_of, parts, required, text
from auditor.knockout.languages.kit.walks import ancestors, find_all
from auditor.knockout.languages.python import bodies, emptying, headers, names, syntax
from auditor.knockout.languages.python.digests import digest_of_all, digest_of_work
from auditor.knockout.languages.python.imports import files_named_in, imports_in
from auditor.knockout.languages.python.paths import role
from auditor.knockout.languages.python.tests import tests_in
from auditor.knockout.languages.shape import Definition, Outline

_DEFINITIONS = ("function_definition", "class_definition")
_BOOKKEEPING = re.compile(r"__(?:all|version|version_info|author|email|license|copyright|doc|slots)__\b")
_LOGGER_MAKERS = ("getLogger", "get_logger")
_TYPE_MAKERS = ("TypeVar", "ParamSpec", "TypeVarTuple", "NewType", "TypeAliasType", "TypedDict")
_TYPE_NAMES = re.compile(
    r"Union|Optional|Literal|Callable|Annotated|Type|List|Dict|Set|Tuple|Sequence|Mapping|Iterable|Iterator|Awaitable"
    r"|list|dict|set|frozenset|tuple|type|str|int|float|bytes|bool|None"
)
_NEVER_ON_IMPORT = re.compile(
    r"""(?:\w+\.)?TYPE_CHECKING|__name__ *== *['"]__main__['"]|['"]__main__['"] *== *__name__"""
)
_COMMAND_MAKERS = ("command", "group", "task", "tool")
_LONGEST_NAME = 60


def outline(path: str, source: bytes) -> Outline:
    root, gaps = syntax.read(source)
    tests = tests_in(root) if role(path) == "test" else []
    digest = digest_of_all([*root.children, *_doctests(root, source)])
    found = Outline(digest, _Reader(root).read(), tests, imports_in(root), files_named_in(root))
    return with_unread_code(found, source, gaps)


def _doctests(root: Node, source: bytes) -> list[str]:
    """A docstring that holds one is more than a comment."""
    strings = find_all(root, "string") if b">>> " in source else []
    return [" ".join(text(string).split()) for string in strings if ">>> " in text(string)]


class _Reader:
    def __init__(self, root: Node) -> None:
        self.root = root
        self.real_names = names.aliases(root)
        self.found: list[Definition] = []
        self.overloads: set[int] = set()  # where each one starts

    def read(self) -> list[Definition]:
        definitions = find_all(self.root, *_DEFINITIONS, stop_at=("expression_statement",))
        extended: set[str] = set()
        for node in definitions:
            extended.update(set(syntax.bases(node)) - {name_of(node)})
        self._add_block(self.root)
        for node in definitions:
            if node.type == "function_definition":
                self._add_function(node, extended)
            else:
                self._add_class(node)
        self.found.sort(key=lambda found: found.start)
        # An overload never takes the plain name, so adding one does not rename the function that does the work.
        overloads = [position for position, found in enumerate(self.found) if found.start in self.overloads]
        return with_unique_names(self.found, never_first=overloads)

    def _add_function(self, function: Node, extended: set[str]) -> None:
        whole = syntax.with_decorators(function)
        decorators = syntax.decorators(function)
        header = [*decorators, required(function, "parameters")]
        header_digest = digest_of_work(header, seed="async" if syntax.is_async(function) else "")
        statements = syntax.statements(function)
        if any(syntax.last_name(decorator) == "overload" for decorator in decorators):
            self.overloads.add(whole.start_byte)
        definition = Definition(
            "function",
            _qualified(function, name_of(function)),
            line_of(function),
            whole.start_byte,
            whole.end_byte,
            header_digest=header_digest,
            called_as=_called_as(function, [name_of(function)]) + _public_names(function),
            mentions=names.mentions([*header, required(function, "body")], self.real_names),
            is_interface=bodies.is_interface(function, extended),
            empty_value=emptying.ending(function).phrase,
        )
        digest_without = partial(digest_of_work, statements, _own_names(function), header_digest)
        self.found.append(with_body(definition, bodies.body_of(function, statements), digest_without))

    def _add_class(self, node: Node) -> None:
        name = name_of(node)
        header = syntax.decorators(node) + parts(field(node, "superclasses"))
        definition = Definition(
            "header" if headers.running_parts(node) else "declaration",
            _qualified(node, name),
            line_of(node),
            syntax.with_decorators(node).start_byte,
            syntax.colon_end(node),
            digest_of_work(header, seed="class"),
            called_as=_called_as(node, [name]),
            mentions=names.mentions(header, self.real_names),
            is_class=True,
        )
        self.found.append(definition)
        if not any(holder.type == "function_definition" for holder in ancestors(node)):
            self._add_block(required(node, "body"))

    def _add_block(self, block: Node) -> None:
        for statement in parts(block):
            node = syntax.unwrap(syntax.without_decorators(statement))
            if node.type in (*_DEFINITIONS, *syntax.IMPORTS) or syntax.does_nothing(statement):
                continue
            if _BOOKKEEPING.match(text(node)) or never_runs_on_import(node):
                continue
            if node.type in ("if_statement", "try_statement") and names.bound_by(node):
                for inner in find_all(node, "block", stop_at=("block",)):
                    self._add_block(inner)
            elif node.type == "assignment" and names.targets(required(node, "left")):
                self._add_assignment(statement, node)
            elif node.type == "type_alias_statement":
                alias = names.targets(required(node, "left"))[:1]
                self._add("declaration", statement, alias, [required(node, "right")])
            else:
                self._add("statement", statement, [], [statement])

    def _add_assignment(self, statement: Node, assignment: Node) -> None:
        targets = names.targets(required(assignment, "left"))
        value = field(assignment, "right")
        annotation = field(assignment, "type")
        if value is None:
            self._add("declaration", statement, targets, parts(annotation))
        elif text(annotation).endswith("TypeAlias") or _is_type(syntax.unwrap(value)):
            self._add("declaration", statement, targets, [value])
        elif syntax.last_name(value) not in _LOGGER_MAKERS:
            self._add("value", statement, targets, [value])

    def _add(
        self, kind: Literal["value", "statement", "declaration"], node: Node, targets: list[str], work: list[Node]
    ) -> None:
        definition = Definition(
            kind,
            _qualified(node, ", ".join(targets) or _statement_name(node)),
            line_of(node),
            node.start_byte,
            node.end_byte,
            digest_of_work(work),
            called_as=_called_as(node, targets) if targets else (),
            mentions=names.mentions(work, self.real_names),
            constant=text(work[0]) if kind == "value" and syntax.is_data(work[0]) else "",
            incidental="logging" if only_logs([node], bodies.DIALECT) else None,
        )
        self.found.append(definition)


def never_runs_on_import(statement: Node) -> bool:
    if statement.type != "if_statement":
        return False
    return bool(_NEVER_ON_IMPORT.fullmatch(text(syntax.unwrap(required(statement, "condition")))))


def _is_type(value: Node) -> bool:
    if value.type == "call":
        return syntax.last_name(value) in _TYPE_MAKERS
    if value.type == "subscript":
        return bool(_TYPE_NAMES.fullmatch(syntax.last_name(value)))
    if value.type == "binary_operator" and field_text(value, "operator") == "|":
        return any(_TYPE_NAMES.fullmatch(text(side).partition("[")[0]) for side in parts(value))
    return False


def _qualified(node: Node, name: str) -> str:
    holders = [name_of(holder) for holder in ancestors(node) if holder.type in _DEFINITIONS]
    return ".".join([*reversed(holders), name])


def _statement_name(statement: Node) -> str:
    """Its beginning, which tells it from its neighbours and outlasts most edits."""
    node = syntax.unwrap(statement)
    if node.type == "call":
        first = [text(argument) for argument in syntax.arguments(node)[:1]]
        name = f"{syntax.callee(node)}({''.join(first)})"
    elif node.type in ("assignment", "augmented_assignment"):
        name = field_text(node, "left")
    else:
        name = text(node).partition("\n")[0].partition("#")[0]
    return " ".join(name.replace("'", '"').split()).rstrip(":")[:_LONGEST_NAME]


def _own_names(function: Node) -> tuple[str, ...]:
    name = name_of(function)
    if syntax.class_of(function) is None:
        return (name,)
    return (f"self.{name}", f"cls.{name}")


def _called_as(node: Node, own: list[str]) -> tuple[str, ...]:
    holder = syntax.class_of(node)
    if holder is None:
        return tuple(own)
    return (*own, name_of(holder))


def _public_names(function: Node) -> tuple[str, ...]:
    """The routes and commands that its decorators give it."""
    found = []
    for decorator in syntax.decorators(function):
        given = syntax.arguments(decorator)[:1]
        named = syntax.keyword(decorator, "path") or syntax.keyword(decorator, "name")
        if named is not None:
            given.append(named)
        values = [syntax.string_value(value) for value in given if value.type == "string"]
        if syntax.last_name(decorator) in _COMMAND_MAKERS:
            found += values or [name_of(function).replace("_", "-")]
        else:
            found += [value for value in values if value.startswith("/")]
    return tuple(name for name in dict.fromkeys(found) if name != name_of(function))
