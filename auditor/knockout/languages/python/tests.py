"""Finds the tests in a file, as pytest and unittest do."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.python import assertions, names, stubs, syntax
from auditor.knockout.languages.python.digests import digest_of_work
from auditor.knockout.languages.shape import Test

Mark = Literal["skip", "stop"]

_MARK_NAMES = ("skip", "skipif", "skipIf", "skipUnless", "xfail", "expectedFailure")
_SET_UP = re.compile(r"(?:async)?(?:set_?up|tear_?down)(?:_?(?:method|class|function|module))?", re.IGNORECASE)
_LONGEST_STRING = 80


class _Facts(NamedTuple):
    """About one test, helper, fixture or value, without what it uses."""

    mentions: frozenset[str]
    live_calls: set[str]
    asserts: bool


def tests_in(root: Node) -> list[Test]:
    reader = _Reader(root)
    found = list(reader.tests_of(root, groups=[], holders=[root]))
    # Of two tests with one name only the last runs, so that one keeps the name.
    repeats: Counter[str] = Counter()
    unique = []
    for test in reversed(found):
        repeats[test.name] += 1
        if repeats[test.name] > 1:
            test = test._replace(name=f"{test.name}#{repeats[test.name]}")
        unique.append(test)
    return unique[::-1]


def _members(holder: Node) -> list[tuple[str, Node]]:
    """The functions, classes and values of a file or a class, by name."""
    body = holder.child_by_field_name("body") or holder
    found = []
    for node in syntax.walk(body, stop_at=(*syntax.SCOPES, "assignment")):
        if node.type in ("function_definition", "class_definition"):
            found.append((syntax.name_of(node), node))
        elif node.type == "assignment" and node.child_by_field_name("right") is not None:
            found.append((syntax.text(syntax.field(node, "left")), syntax.field(node, "right")))
    return found


class _Reader:
    def __init__(self, root: Node) -> None:
        self.real_names = names.aliases(root)
        self.top = dict(_members(root))
        self.facts: dict[int, _Facts] = {}

    def tests_of(self, holder: Node, groups: list[str], holders: list[Node]) -> Iterator[Test]:
        members = self._with_inherited(holder)
        scope = {**self.top, **dict(members)}
        always_run = [node for name, node in scope.items() if _runs_for_each_test(name, node)]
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
                    yield test

    def _lineage(self, holder: Node) -> list[Node]:
        """A class and those of its bases that are in this file, nearest first."""
        lineage = [holder]
        for member in lineage:
            for base in syntax.bases(member):
                node = self.top.get(base)
                if node is not None and node.type == "class_definition" and node not in lineage:
                    lineage.append(node)
        return lineage

    def _family_names(self, holder: Node) -> list[str]:
        found = [syntax.name_of(holder)]
        for member in self._lineage(holder):
            found += syntax.bases(member)
        return found

    def _is_mixin(self, node: Node) -> bool:
        """Its tests run only as those of its subclasses."""
        name, *inherited = self._family_names(node)
        if name.startswith("Test") or any("TestCase" in base for base in inherited):
            return False
        return any(name in syntax.bases(other) for other in self.top.values())

    def _with_inherited(self, holder: Node) -> list[tuple[str, Node]]:
        members: list[tuple[str, Node]] = []
        for member in self._lineage(holder):
            overridden = dict(members)
            members += [(name, node) for name, node in _members(member) if name not in overridden]
        return members

    def _read_test(
        self, function: Node, name: str, scope: Mapping[str, Node], always_run: list[Node], marks: Sequence[Mark | None]
    ) -> Test:
        decorators = [self._behind_alias(decorator) for decorator in syntax.decorators(function)]
        marks = [*marks, *map(_mark_of, decorators), *map(_mark_of_statement, syntax.statements(function))]
        kept = [decorator for decorator in decorators if syntax.last_name(decorator) not in _MARK_NAMES]
        body = [statement for statement in syntax.statements(function) if not _mark_of_statement(statement)]
        is_stub = stubs.stub_kind(function, body) is not None
        return Test(
            name,
            syntax.line_of(function),
            digest_of_work([*kept, syntax.field(function, "parameters"), *_with_inner_functions(body)]),
            self._mentions([function, *always_run], scope),
            asserts=not is_stub and self._asserts(function, scope),
            is_stub=is_stub,
            mark=_strongest(marks),
        )

    def _behind_alias(self, decorator: Node) -> Node:
        value = self.top.get(syntax.text(decorator))
        if value is not None and syntax.last_name(value) in _MARK_NAMES:
            return value
        return decorator

    def _marks_of_holders(self, holders: list[Node], always_run: list[Node]) -> list[Mark | None]:
        expressions: list[Node] = []
        for holder in holders:
            expressions += syntax.decorators(holder)
            listed = dict(_members(holder)).get("pytestmark")
            if listed is not None:
                expressions += syntax.parts(listed) if listed.type in ("list", *syntax.TUPLES) else [listed]
        statements = syntax.parts(holders[0])
        for function in always_run:
            statements += syntax.statements(function)
        marks = [_mark_of(self._behind_alias(expression)) for expression in expressions]
        return marks + [_mark_of_statement(statement) for statement in statements]

    def _facts_of(self, node: Node, scope: Mapping[str, Node]) -> _Facts:
        if node.id not in self.facts:
            whole = syntax.with_decorators(node)
            strings = {syntax.string_value(part) for part in syntax.walk(whole) if part.type == "string"}
            short_strings = {string for string in strings if 0 < len(string) <= _LONGEST_STRING}
            live = list(assertions.live_nodes(node)) if node.type == "function_definition" else []
            self.facts[node.id] = _Facts(
                names.mentions([whole], self.real_names) | short_strings,
                {syntax.last_name(part) for part in live} | set(syntax.parameter_names(node)),
                any(assertions.is_assertion(part, scope) for part in live),
            )
        return self.facts[node.id]

    def _mentions(self, starts: list[Node], scope: Mapping[str, Node]) -> frozenset[str]:
        found: set[str] = set()
        waiting = list(starts)
        while waiting:
            new = self._facts_of(waiting.pop(), scope).mentions - found
            found |= new
            waiting += [scope[name] for name in new if name in scope]
        return frozenset(found - {syntax.name_of(starts[0])})

    def _asserts(self, function: Node, scope: Mapping[str, Node]) -> bool:
        seen: set[str] = set()
        waiting = [function]
        while waiting:
            facts = self._facts_of(waiting.pop(), scope)
            if facts.asserts:
                return True
            waiting += [scope[name] for name in facts.live_calls - seen if name in scope]
            seen |= facts.live_calls
        return False


def _with_inner_functions(body: list[Node]) -> list[Node]:
    """A function inside a test is a part of that test."""
    nodes = list(body)
    for statement in body:
        for node in syntax.walk(statement):
            if node.type == "function_definition":
                nodes += [*syntax.decorators(node), syntax.field(node, "parameters"), syntax.field(node, "body")]
    return nodes


def _is_fixture(function: Node) -> bool:
    return any(syntax.last_name(decorator) == "fixture" for decorator in syntax.decorators(function))


def _runs_for_each_test(name: str, node: Node) -> bool:
    if node.type != "function_definition":
        return False
    if _is_fixture(node):
        return any(syntax.text(syntax.keyword(mark, "autouse")) == "True" for mark in syntax.decorators(node))
    return bool(_SET_UP.fullmatch(name))


def _strongest(marks: Sequence[Mark | None]) -> Mark | None:
    if "skip" in marks:
        return "skip"
    return "stop" if "stop" in marks else None


def _mark_of(decorator: Node) -> Mark | None:
    name = syntax.last_name(decorator)
    given = syntax.arguments(decorator)
    condition = syntax.text(given[0] if given else syntax.keyword(decorator, "condition"))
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
    if node.type in ("raise_statement", "return_statement") and syntax.parts(node):
        node = syntax.parts(node)[0]
    if syntax.last_name(node) in ("SkipTest", "skipTest"):
        return "skip"
    if node.type != "call":
        return None
    if syntax.callee(node) in ("pytest.skip", "skip"):
        return "skip"
    return "stop" if syntax.callee(node) in ("pytest.xfail", "xfail") else None
