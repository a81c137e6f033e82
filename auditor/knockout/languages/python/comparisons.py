"""What each assertion of a function checks."""

from collections.abc import Collection, Iterator

from tree_sitter import Node

from auditor.knockout.languages.kit.comparisons import Comparison, Variable, bound, described, equality, of_condition
from auditor.knockout.languages.kit.syntax import field, field_text, fields, first_part, parts, text
from auditor.knockout.languages.kit.walks import ancestors, find_all
from auditor.knockout.languages.python import assertions, syntax
from auditor.knockout.languages.shape import Assertion

_BOUNDS = ("assertNotEqual", "assertIsNot", "assertGreater", "assertGreaterEqual", "assertLess", "assertLessEqual")
_MEANS = {"assertFalse": "false", "assertIsNone": "none"}


def _of_raises(call: Node) -> Comparison:
    holder = next((node for node in ancestors(call) if node.type == "with_statement"), None)
    given = syntax.arguments(call)
    subject = given[1] if len(given) > 1 else first_part(field(holder, "body"))
    error = text(given[0]) if given else ""
    return Comparison("partial" if error in ("Exception", "BaseException") else "exact", subject, error)


def _of_call(call: Node) -> Iterator[Comparison]:
    name = syntax.last_name(call)
    given = syntax.arguments(call)
    if name in ("raises", "warns") or name.startswith(("assertRaises", "assertWarns")):
        yield _of_raises(call)
    elif name == "assertTrue" and given:
        yield from of_condition(given[0])
    elif name in _MEANS and given:
        yield Comparison("exact", given[0], _MEANS[name])
    elif name in ("assertIsNotNone", "assertIsInstance") and given:
        yield Comparison("truthy", given[0])
    elif name in _BOUNDS and len(given) > 1:
        yield bound(given[0], given[1])
    elif name in ("assertIn", "assertNotIn") and len(given) > 1:
        yield Comparison("partial", given[1], text(given[0]))
    elif name.lower().endswith(("equal", "equals", "allclose", "assertis")) and len(given) > 1:
        yield equality(given[0], given[1])
    elif name.startswith(("assert_called", "assert_awaited", "assert_not")):
        is_exact = name.endswith("_with") or name.startswith("assert_not")
        mock = field(field(call, "function"), "object")
        yield Comparison("exact" if is_exact else "partial", mock, field_text(call, "arguments"))
    else:  # a helper, which may check as closely as any
        yield Comparison("exact", call)


def _looks_like_an_assertion(node: Node) -> bool:
    return node.type == "assert_statement" or syntax.callee(node).startswith("self.assert")


def _comparisons(node: Node) -> Iterator[Comparison]:
    if node.type == "assert_statement":
        return of_condition(parts(node)[0])
    if node.type == "call":
        return _of_call(node)
    return iter([Comparison("exact", node)])


def assertions_in(function: Node, helpers: Collection[str]) -> Iterator[Assertion]:
    live = set(assertions.live_nodes(function))
    assignments = find_all(function, "assignment")
    variables = [Variable(field_text(node, "left"), value) for node in assignments for value in fields(node, "right")]
    exits = syntax.own_nodes(function, "return_statement")
    for node in find_all(function, "assert_statement", "call", "raise_statement"):
        can_fail = assertions.is_assertion(node, helpers)
        if not can_fail and (not _looks_like_an_assertion(node) or syntax.last_name(node) in helpers):
            continue
        for found in _comparisons(node):
            if not can_fail or node not in live:
                found = found._replace(strictness="swallowed" if can_fail else "foregone")
            yield described(node, found, variables, exits)
