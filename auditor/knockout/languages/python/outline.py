"""Cuts a file into its definitions."""

import re
from collections import Counter
from typing import Literal

from tree_sitter import Node

from auditor.knockout.languages.python import emptying, names, stubs, syntax
from auditor.knockout.languages.python.digests import digest_of_all, digest_of_work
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
    root = syntax.parse(source)
    tests = tests_in(root) if role(path) == "test" else []
    return Outline(digest_of_all(root.children), _Reader(root).read(), tests, names.imports(root))


class _Reader:
    def __init__(self, root: Node) -> None:
        self.root = root
        self.real_names = names.aliases(root)
        self.found: list[Definition] = []
        self.overloads: set[int] = set()  # where each one starts

    def read(self) -> list[Definition]:
        nodes = syntax.walk(self.root, stop_at=("expression_statement",))
        definitions = [node for node in nodes if node.type in _DEFINITIONS]
        extended: set[str] = set()
        for node in definitions:
            extended.update(set(syntax.bases(node)) - {syntax.name_of(node)})
        self._add_block(self.root)
        for node in definitions:
            if node.type == "function_definition":
                self._add_function(node, extended)
            else:
                self._add_class(node)
        return self._with_unique_names()

    def _with_unique_names(self) -> list[Definition]:
        """An overload never takes the plain name, so adding one does not rename the function that does the work."""
        taken: set[str] = set()
        repeats: Counter[str] = Counter()
        unique = []
        for definition in sorted(self.found, key=lambda found: found.start):
            name = definition.name
            if name in taken or definition.start in self.overloads:
                repeats[name] += 1
                name = f"{name}#{repeats[name] + 1}"
            taken.add(name)
            unique.append(definition._replace(name=name))
        return unique

    def _add_function(self, function: Node, extended: set[str]) -> None:
        whole = syntax.with_decorators(function)
        decorators = syntax.decorators(function)
        header = [*decorators, syntax.field(function, "parameters")]
        header_digest = digest_of_work(header, seed="async" if syntax.is_async(function) else "")
        stub = stubs.stub_kind(function, syntax.statements(function))
        if any(syntax.last_name(decorator) == "overload" for decorator in decorators):
            self.overloads.add(whole.start_byte)
        definition = Definition(
            "function",
            _qualified(function, syntax.name_of(function)),
            syntax.line_of(function),
            whole.start_byte,
            whole.end_byte,
            digest_of_work(syntax.statements(function), _own_names(function), seed=header_digest),
            header_digest,
            called_as=_called_as(function, [syntax.name_of(function)]) + _public_names(function),
            mentions=names.mentions([*header, syntax.field(function, "body")], self.real_names),
            stub=stub,
            stub_text=stubs.notes(function) if stub else "",
            is_interface=stubs.is_interface(function, extended),
            empty_value=emptying.ending(function).phrase,
        )
        self.found.append(definition)

    def _add_class(self, node: Node) -> None:
        name = syntax.name_of(node)
        header = syntax.decorators(node) + syntax.parts(node.child_by_field_name("superclasses"))
        colon = next(child for child in node.children if child.type == ":")
        definition = Definition(
            "declaration",
            _qualified(node, name),
            syntax.line_of(node),
            syntax.with_decorators(node).start_byte,
            colon.end_byte,
            digest_of_work(header, seed="class"),
            called_as=_called_as(node, [name]),
            mentions=names.mentions(header, self.real_names),
            is_class=True,
        )
        self.found.append(definition)
        if not any(holder.type == "function_definition" for holder in syntax.ancestors(node)):
            self._add_block(syntax.field(node, "body"))

    def _add_block(self, block: Node) -> None:
        for statement in syntax.parts(block):
            node = syntax.unwrap(syntax.without_decorators(statement))
            if node.type in (*_DEFINITIONS, *syntax.IMPORTS) or syntax.does_nothing(statement):
                continue
            if _BOOKKEEPING.match(syntax.text(node)) or never_runs_on_import(node):
                continue
            if node.type in ("if_statement", "try_statement") and names.bound_by(node):
                for inner in _blocks_of(node):
                    self._add_block(inner)
            elif node.type == "assignment" and names.targets(syntax.field(node, "left")):
                self._add_assignment(statement, node)
            elif node.type == "type_alias_statement":
                alias = names.targets(syntax.field(node, "left"))[:1]
                self._add("declaration", statement, alias, [syntax.field(node, "right")])
            else:
                self._add("statement", statement, [], [statement])

    def _add_assignment(self, statement: Node, assignment: Node) -> None:
        targets = names.targets(syntax.field(assignment, "left"))
        value = assignment.child_by_field_name("right")
        annotation = assignment.child_by_field_name("type")
        if value is None:
            self._add("declaration", statement, targets, syntax.parts(annotation))
        elif syntax.text(annotation).endswith("TypeAlias") or _is_type(syntax.unwrap(value)):
            self._add("declaration", statement, targets, [value])
        elif syntax.last_name(value) not in _LOGGER_MAKERS:
            self._add("value", statement, targets, [value])

    def _add(
        self, kind: Literal["value", "statement", "declaration"], node: Node, targets: list[str], work: list[Node]
    ) -> None:
        definition = Definition(
            kind,
            _qualified(node, ", ".join(targets) or _statement_name(node)),
            syntax.line_of(node),
            node.start_byte,
            node.end_byte,
            digest_of_work(work),
            called_as=_called_as(node, targets) if targets else (),
            mentions=names.mentions(work, self.real_names),
        )
        self.found.append(definition)


def never_runs_on_import(statement: Node) -> bool:
    if statement.type != "if_statement":
        return False
    return bool(_NEVER_ON_IMPORT.fullmatch(syntax.text(syntax.unwrap(syntax.field(statement, "condition")))))


def _blocks_of(statement: Node) -> list[Node]:
    return [node for node in syntax.walk(statement, stop_at=("block",)) if node.type == "block"]


def _is_type(value: Node) -> bool:
    if value.type == "call":
        return syntax.last_name(value) in _TYPE_MAKERS
    if value.type == "subscript":
        return bool(_TYPE_NAMES.fullmatch(syntax.last_name(value)))
    if value.type == "binary_operator" and syntax.text(syntax.field(value, "operator")) == "|":
        return any(_TYPE_NAMES.fullmatch(syntax.text(side).partition("[")[0]) for side in syntax.parts(value))
    return False


def _qualified(node: Node, name: str) -> str:
    holders = [syntax.name_of(holder) for holder in syntax.ancestors(node) if holder.type in _DEFINITIONS]
    return ".".join([*reversed(holders), name])


def _statement_name(statement: Node) -> str:
    """Its beginning, which tells it from its neighbours and outlasts most edits."""
    node = syntax.unwrap(statement)
    if node.type == "call":
        first = [syntax.text(argument) for argument in syntax.arguments(node)[:1]]
        name = f"{syntax.callee(node)}({''.join(first)})"
    elif node.type in ("assignment", "augmented_assignment"):
        name = syntax.text(syntax.field(node, "left"))
    else:
        name = syntax.text(node).partition("\n")[0].partition("#")[0]
    return " ".join(name.replace("'", '"').split()).rstrip(":")[:_LONGEST_NAME]


def _own_names(function: Node) -> tuple[str, ...]:
    name = syntax.name_of(function)
    if syntax.class_of(function) is None:
        return (name,)
    return (f"self.{name}", f"cls.{name}")


def _called_as(node: Node, own: list[str]) -> tuple[str, ...]:
    holder = syntax.class_of(node)
    if holder is None:
        return tuple(own)
    return (*own, syntax.name_of(holder))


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
            found += values or [syntax.name_of(function).replace("_", "-")]
        else:
            found += [value for value in values if value.startswith("/")]
    return tuple(name for name in dict.fromkeys(found) if name != syntax.name_of(function))
