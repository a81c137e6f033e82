"""Finds the tests in a file, as `go test` and testify's suites do."""

import re
from functools import cache

from tree_sitter import Node

from auditor.knockout.languages.go import bodies, syntax
from auditor.knockout.languages.kit.helpers import Checks, Helpers, Scope
from auditor.knockout.languages.kit.names import short_strings
from auditor.knockout.languages.kit.stubs import stub_kind
from auditor.knockout.languages.kit.syntax import field_text, fields, line_of, name_of, required, text
from auditor.knockout.languages.kit.walks import comments_in, descend, find_all, walk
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


def tests_in(root: Node) -> list[Test]:
    reader = _Reader(syntax.declared_in_file(root))
    return [reader.read(node) for node in syntax.top_level(root) if _is_test(node)]


def _is_test(node: Node) -> bool:
    name = name_of(node)
    if node.type not in syntax.FUNCTIONS or not _TEST_NAME.match(name) or name == "TestMain":
        return False
    if name.startswith("Example"):  # one that expects no output is only compiled
        return any(map(_EXPECTED_OUTPUT.match, comments_in(node)))
    if syntax.receiver_type(node):
        return not fields(node, "result")
    return True


def _is_skip(statement: Node) -> bool:
    return bool(_SKIP.fullmatch(syntax.callee(syntax.call_in(statement))))


def _is_always_skipped(function: Node) -> bool:
    """A skip after an early return, or after real checks, is not one."""
    for statement in syntax.statements(function):
        if _is_skip(statement):
            return True
        if find_all(statement, "return_statement", stop_at=("func_literal",)):
            return False
    return False


def _expected_output(example: Node) -> str:
    comments = comments_in(example)
    start = next((number for number, comment in enumerate(comments) if _EXPECTED_OUTPUT.match(comment)), len(comments))
    return "\n".join(comments[start:])


def _live_children(node: Node) -> list[Node]:
    """Leaves out what stands under `if false`, or after a plain `return`."""
    if node.type == "if_statement" and field_text(node, "condition") == "false":
        return fields(node, "alternative")
    children = node.named_children
    returns = [position for position, child in enumerate(children) if child.type == "return_statement"]
    return children[: returns[0] + 1] if returns else children


def _testers(node: Node) -> set[str]:
    """The names that it gives to a `*testing.T`, or the like."""
    names: set[str] = set()
    for part in walk(node):
        if part.type == "parameter_declaration" and _TESTER_TYPE.fullmatch(field_text(part, "type")):
            names.update(map(text, fields(part, "name")))
    return names


class _Reader:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._helpers = Helpers(_words_in, self._checks_in)
        self._digest_of = cache(lambda table: syntax.digest([table]))

    def read(self, function: Node) -> Test:
        name = name_of(function)
        suite = syntax.receiver_type(function)
        body = [statement for statement in syntax.statements(function) if not _is_skip(statement)]
        is_example = name.startswith("Example")
        is_stub = not is_example and stub_kind(bodies.body_of(function, body)) is not None
        mentions = self._helpers.mentions([function], self._scope)
        # The table of a test often stands beside it, and a new row there is a change of the test.
        tables = [node for used in sorted(mentions) for node in self._scope.get(used, ()) if node.type == "var_spec"]
        data = [_expected_output(function) if is_example else "", *map(self._digest_of, tables)]
        return Test(
            f"{suite}::{name}" if suite else name,
            line_of(function),
            syntax.digest(body, seed="".join(data)),
            mentions - {name},
            asserts=is_example or (not is_stub and self._helpers.asserts([function], self._scope)),
            is_stub=is_stub,
            mark="skip" if _is_always_skipped(function) else None,
        )

    def _checks_in(self, node: Node) -> Checks:
        testers = _testers(node)
        receivers = syntax.names_in(fields(node, "receiver"))
        used = set()
        for call in (part for part in descend([node], _live_children) if part.type == "call_expression"):
            callee = syntax.callee(call)
            holder, _, method = callee.rpartition(".")
            given = [text(argument) for argument in syntax.arguments(call)]
            is_of_tester = holder in testers or holder.endswith((".t", ".T()"))
            if _ASSERTS.fullmatch(callee) or (is_of_tester and _FAILS.fullmatch(method)):
                return Checks(asserts=True, called=())
            if holder in receivers and _SUITE_ASSERTS.fullmatch(method):
                return Checks(asserts=True, called=())
            # A helper in another file cannot be read. One that is handed the `t` can fail the test.
            if method not in self._scope and any(value in testers or value.endswith(".T()") for value in given):
                return Checks(asserts=True, called=())
            used.update([method, *given])
        return Checks(asserts=False, called=used | syntax.names_in(_ranged_over(node)))


def _words_in(node: Node) -> frozenset[str]:
    return syntax.names_in([node]) | short_strings(syntax.strings_in(node))


def _ranged_over(node: Node) -> list[Node]:
    """A table may hold the functions that do the checking."""
    return [required(part, "right") for part in find_all(node, "range_clause")]
