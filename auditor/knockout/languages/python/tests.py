"""Finds the tests in a file, as pytest and unittest do."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.kit.helpers import Checks, Helpers, Scope
from auditor.knockout.languages.kit.names import reachable, short_strings, with_unique_names
from auditor.knockout.languages.kit.stubs import stub_kind
from auditor.knockout.languages.kit.syntax import field, field_text, line_of, name_of, parts, required, text
from auditor.knockout.languages.kit.walks import find_all, walk
from auditor.knockout.languages.python import assertions, bodies, names, syntax
from auditor.knockout.languages.python.digests import digest_of_work
from auditor.knockout.languages.shape import Test

Mark = Literal["skip", "stop"]

_MARK_NAMES = ("skip", "skipif", "skipIf", "skipUnless", "xfail", "expectedFailure")
_SET_UP = re.compile(r"(?:async)?(?:set_?up|tear_?down)(?:_?(?:method|class|function|module))?", re.IGNORECASE)


class TestCode(NamedTuple):
    test: Test
    function: Node
    scope: Scope
    always_run: list[Node]  # its set-up, and the fixtures that it gets unasked
    helpers: Helpers


def code_of_tests(root: Node) -> list[TestCode]:
    return list(_Reader(root).tests_of(root, groups=[], holders=[root]))


def tests_in(root: Node) -> list[Test]:
    found = [code.test for code in code_of_tests(root)]
    # Of two tests with one name only the last runs, so that one keeps the name.
    return with_unique_names(found[::-1])[::-1]


def _members(holder: Node) -> list[tuple[str, Node]]:
    """The functions, classes and values of a file or a class, by name."""
    body = field(holder, "body") or holder
    found = []
    for node in walk(body, stop_at=(*syntax.SCOPES, "assignment")):
        if node.type in ("function_definition", "class_definition"):
            found.append((name_of(node), node))
        elif node.type == "assignment" and field(node, "right") is not None:
            found.append((field_text(node, "left"), required(node, "right")))
    return found


class _Reader:
    def __init__(self, root: Node) -> None:
        self.real_names = names.aliases(root)
        self.top = dict(_members(root))
        self._with_inherited = cache(self._own_and_inherited)
        self.helpers = Helpers(self._words_in, self._checks_in)

    def tests_of(self, holder: Node, groups: list[str], holders: list[Node]) -> Iterator[TestCode]:
        members = self._with_inherited(holder)
        scope = {name: [node] for name, node in [*self.top.items(), *members]}
        always_run = [node for name, [node] in scope.items() if _runs_for_each_test(name, node)]
        shared_marks = self._marks_of_holders(holders, always_run)
        is_collected = not groups or any("Test" in name for name in self._family_names(holder))
        for name, node in members:
            if node.type == "class_definition" and node not in holders:
                if not self._is_mixin(node):
                    yield from self.tests_of(node, [*groups, name], [*holders, node])
            elif node.type == "function_definition" and name.startswith("test") and not _is_fixture(node):
                test = self._read_test(node, "::".join([*groups, name]), scope, always_run, shared_marks)
                # In another class it is a test that nothing runs, or a fake's method such as `test_connection`.
                if is_collected or test.asserts:
                    yield TestCode(test, node, scope, always_run, self.helpers)

    def _lineage(self, holder: Node) -> list[Node]:
        """A class and those of its bases that are in this file, nearest first."""
        return reachable([holder], self._parents)

    def _parents(self, holder: Node) -> list[Node]:
        found = [self.top[base] for base in syntax.bases(holder) if base in self.top]
        return [node for node in found if node.type == "class_definition"]

    def _family_names(self, holder: Node) -> list[str]:
        found = [name_of(holder)]
        for member in self._lineage(holder):
            found += syntax.bases(member)
        return found

    def _is_mixin(self, node: Node) -> bool:
        """Its tests run only as those of its subclasses."""
        name, *inherited = self._family_names(node)
        if name.startswith("Test") or any("TestCase" in base for base in inherited):
            return False
        return any(name in syntax.bases(other) for other in self.top.values())

    def _own_and_inherited(self, holder: Node) -> list[tuple[str, Node]]:
        members: list[tuple[str, Node]] = []
        for member in self._lineage(holder):
            overridden = dict(members)
            members += [(name, node) for name, node in _members(member) if name not in overridden]
        return members

    def _read_test(
        self, function: Node, name: str, scope: Scope, always_run: list[Node], marks: Sequence[Mark | None]
    ) -> Test:
        decorators = [self._behind_alias(decorator) for decorator in syntax.decorators(function)]
        marks = [*marks, *map(_mark_of, decorators), *map(_mark_of_statement, syntax.statements(function))]
        kept = [decorator for decorator in decorators if syntax.last_name(decorator) not in _MARK_NAMES]
        body = [statement for statement in syntax.statements(function) if not _mark_of_statement(statement)]
        is_stub = stub_kind(bodies.body_of(function, body)) is not None
        return Test(
            name,
            line_of(function),
            digest_of_work([*kept, required(function, "parameters"), *_with_inner_functions(body)]),
            self.helpers.mentions([function, *always_run], scope) - {name_of(function)},
            asserts=not is_stub and self.helpers.asserts([function], scope),
            is_stub=is_stub,
            mark=_strongest(marks),
        )

    def _behind_alias(self, decorator: Node) -> Node:
        value = self.top.get(text(decorator))
        if value is not None and syntax.last_name(value) in _MARK_NAMES:
            return value
        return decorator

    def _marks_of_holders(self, holders: list[Node], always_run: list[Node]) -> list[Mark | None]:
        expressions: list[Node] = []
        for holder in holders:
            expressions += syntax.decorators(holder)
            listed = dict(_members(holder)).get("pytestmark")
            if listed is not None:
                expressions += parts(listed) if listed.type in ("list", *syntax.TUPLES) else [listed]
        statements = parts(holders[0])
        for function in always_run:
            statements += syntax.statements(function)
        marks = [_mark_of(self._behind_alias(expression)) for expression in expressions]
        return marks + [_mark_of_statement(statement) for statement in statements]

    def _words_in(self, node: Node) -> frozenset[str]:
        whole = syntax.with_decorators(node)
        strings = map(syntax.string_value, find_all(whole, "string"))
        return names.mentions([whole], self.real_names) | short_strings(strings)

    def _checks_in(self, node: Node) -> Checks:
        if node.type != "function_definition":
            return Checks(asserts=False, called=syntax.parameter_names(node))
        holder = syntax.class_of(node)
        helpers = {*self.top, *(dict(self._with_inherited(holder)) if holder else ())}
        live = list(assertions.live_nodes(node))
        asserts = any(assertions.is_assertion(part, helpers) for part in live)
        return Checks(asserts, called={*map(syntax.last_name, live), *syntax.parameter_names(node)})


def _with_inner_functions(body: list[Node]) -> list[Node]:
    """A function inside a test is a part of that test."""
    nodes = list(body)
    for statement in body:
        for node in find_all(statement, "function_definition"):
            nodes += [*syntax.decorators(node), required(node, "parameters"), required(node, "body")]
    return nodes


def _is_fixture(function: Node) -> bool:
    return any(syntax.last_name(decorator) == "fixture" for decorator in syntax.decorators(function))


def _runs_for_each_test(name: str, node: Node) -> bool:
    if node.type != "function_definition":
        return False
    if _is_fixture(node):
        return any(text(syntax.keyword(mark, "autouse")) == "True" for mark in syntax.decorators(node))
    return bool(_SET_UP.fullmatch(name))


def _strongest(marks: Sequence[Mark | None]) -> Mark | None:
    if "skip" in marks:
        return "skip"
    return "stop" if "stop" in marks else None


def _mark_of(decorator: Node) -> Mark | None:
    name = syntax.last_name(decorator)
    given = syntax.arguments(decorator)
    condition = text(given[0] if given else syntax.keyword(decorator, "condition"))
    is_always = condition in ("", "True", "1")
    if name == "skip" or (name in ("skipif", "skipIf") and is_always):
        return "skip"
    if name == "skipUnless" and condition in ("False", "0"):
        return "skip"
    if name in ("xfail", "expectedFailure") and is_always:
        return "stop"
    return None


def _mark_of_statement(statement: Node) -> Mark | None:
    node = syntax.unwrap(statement)
    if node.type in ("raise_statement", "return_statement") and parts(node):
        node = parts(node)[0]
    if syntax.last_name(node) in ("SkipTest", "skipTest"):
        return "skip"
    if node.type != "call":
        return None
    if syntax.callee(node) in ("pytest.skip", "skip"):
        return "skip"
    return "stop" if syntax.callee(node) in ("pytest.xfail", "xfail") else None
