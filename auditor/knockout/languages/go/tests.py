"""Finds the tests in a file, as `go test` and testify's suites do."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from tree_sitter import Node

from auditor.knockout.languages.go import stubs, syntax
from auditor.knockout.languages.shape import Test

_TEST_NAME = re.compile(r"(?:Test|Fuzz|Example)(?![a-z])")
_EXPECTED_OUTPUT = re.compile(r"(?://|/\*)\s*(?:unordered )?output:", re.IGNORECASE)
_SKIP = re.compile(r"\w+(?:\.T\(\))?\.Skip(?:f|Now)?")
_FAILS = re.compile(r"(?:Error|Fatal)f?|Fail(?:Now)?")
_ASSERTS = re.compile(
    r"panic|log\.(?:Fatal|Panic)\w*|(?:assert|require|is|qt|should|must)\.(?!New$)\w+|(?:\w+\.)?(?:Expect|Eventually)"
)
_SUITE_ASSERTS = re.compile(
    r"(?:Not?)?(?:Equal|Error|Nil|True|False|Len|Empty|Zero|Contains|Same|Panics|Regexp)\w*"
    r"|Require|Assert|ElementsMatch|Greater\w*|Less\w*|In(?:Delta|Epsilon)|JSONEq|IsType"
)
_TESTER_TYPE = re.compile(r"\*?(?:\w+\.)?(?:T|TB|F|B|C|TestingT)")
_LONGEST_STRING = 80

Scope = Mapping[str, Sequence[Node]]  # what the file declares, by name


def tests_in(root: Node) -> list[Test]:
    declared = syntax.top_level(root)
    scope: dict[str, list[Node]] = defaultdict(list)
    for node in declared:
        for name in syntax.fields(node, "name"):
            scope[syntax.text(name)].append(node)
    reader = _Reader(dict(scope))
    return [reader.read(node) for node in declared if _is_test(node)]


def _is_test(node: Node) -> bool:
    name = syntax.name_of(node)
    if node.type not in syntax.FUNCTIONS or not _TEST_NAME.match(name) or name == "TestMain":
        return False
    if name.startswith("Example"):  # one that expects no output is only compiled
        return any(map(_EXPECTED_OUTPUT.match, syntax.comments(node)))
    if syntax.receiver_type(node):
        return not syntax.fields(node, "result")
    return True


def _is_skip(statement: Node) -> bool:
    return bool(_SKIP.fullmatch(syntax.callee(syntax.call_in(statement))))


def _is_always_skipped(function: Node) -> bool:
    """A skip after an early return, or after real checks, is not one."""
    for statement in syntax.statements(function):
        if _is_skip(statement):
            return True
        if any(node.type == "return_statement" for node in syntax.walk(statement, stop_at=("func_literal",))):
            return False
    return False


def _expected_output(example: Node) -> str:
    comments = syntax.comments(example)
    start = next((number for number, comment in enumerate(comments) if _EXPECTED_OUTPUT.match(comment)), len(comments))
    return "\n".join(comments[start:])


def _live_calls(start: Node) -> Iterator[Node]:
    """Leaves out what stands under `if false`, or after a plain `return`."""
    waiting = [start]
    while waiting:
        node = waiting.pop()
        if node.type == "call_expression":
            yield node
        if node.type == "if_statement" and syntax.text(syntax.field(node, "condition")) == "false":
            waiting += syntax.fields(node, "alternative")
            continue
        for child in node.named_children:
            waiting.append(child)
            if child.type == "return_statement":
                break


def _testers(node: Node) -> set[str]:
    """The names that it gives to a `*testing.T`, or the like."""
    names: set[str] = set()
    for part in syntax.walk(node):
        if part.type == "parameter_declaration" and _TESTER_TYPE.fullmatch(syntax.text(syntax.field(part, "type"))):
            names.update(map(syntax.text, syntax.fields(part, "name")))
    return names


class _Reader:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._mentions: dict[Node, frozenset[str]] = {}
        self._digests: dict[Node, str] = {}
        self._checks: dict[Node, tuple[bool, set[str]]] = {}

    def read(self, function: Node) -> Test:
        name = syntax.name_of(function)
        suite = syntax.receiver_type(function)
        body = [statement for statement in syntax.statements(function) if not _is_skip(statement)]
        is_example = name.startswith("Example")
        is_stub = not is_example and stubs.stub_kind(function, body) is not None
        mentions = self._mentions_with_helpers(function)
        # The table of a test often stands beside it, and a new row there is a change of the test.
        tables = [node for used in sorted(mentions) for node in self._scope.get(used, ()) if node.type == "var_spec"]
        data = [_expected_output(function) if is_example else "", *map(self._digest_of, tables)]
        return Test(
            f"{suite}::{name}" if suite else name,
            syntax.line_of(function),
            syntax.digest(body, seed="".join(data)),
            mentions - {name},
            asserts=is_example or (not is_stub and self._asserts(function)),
            is_stub=is_stub,
            mark="skip" if _is_always_skipped(function) else None,
        )

    def _digest_of(self, table: Node) -> str:
        if table not in self._digests:
            self._digests[table] = syntax.digest([table])
        return self._digests[table]

    def _own_mentions(self, node: Node) -> frozenset[str]:
        if node not in self._mentions:
            strings = [syntax.string_value(part) for part in syntax.walk(node) if part.type in syntax.STRINGS]
            short_strings = {string for string in strings if 0 < len(string) <= _LONGEST_STRING}
            self._mentions[node] = syntax.names_in([node]) | short_strings
        return self._mentions[node]

    def _mentions_with_helpers(self, function: Node) -> frozenset[str]:
        found: set[str] = set()
        waiting = [function]
        while waiting:
            new = self._own_mentions(waiting.pop()) - found
            found |= new
            waiting += [node for name in new for node in self._scope.get(name, ())]
        return frozenset(found)

    def _asserts(self, function: Node) -> bool:
        seen: set[str] = set()
        waiting = [function]
        while waiting:
            node = waiting.pop()
            if node not in self._checks:
                self._checks[node] = self._own_checks(node)
            asserts, used = self._checks[node]
            if asserts:
                return True
            waiting += [helper for name in used - seen for helper in self._scope.get(name, ())]
            seen |= used
        return False

    def _own_checks(self, node: Node) -> tuple[bool, set[str]]:
        """Whether it has an assertion itself, and the names that its calls use."""
        testers = _testers(node)
        receivers = syntax.names_in(syntax.fields(node, "receiver"))
        used = set()
        for call in _live_calls(node):
            callee = syntax.callee(call)
            holder, _, method = callee.rpartition(".")
            given = [syntax.text(argument) for argument in syntax.arguments(call)]
            is_of_tester = holder in testers or holder.endswith((".t", ".T()"))
            if _ASSERTS.fullmatch(callee) or (is_of_tester and _FAILS.fullmatch(method)):
                return True, set()
            if holder in receivers and _SUITE_ASSERTS.fullmatch(method):
                return True, set()
            # A helper in another file cannot be read. One that is handed the `t` can fail the test.
            if method not in self._scope and any(value in testers or value.endswith(".T()") for value in given):
                return True, set()
            used.update([method, *given])
        return False, used | syntax.names_in(_ranged_over(node))


def _ranged_over(node: Node) -> list[Node]:
    """A table may hold the functions that do the checking."""
    return [syntax.field(part, "right") for part in syntax.walk(node) if part.type == "range_clause"]
