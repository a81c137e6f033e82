"""Whether a function holds an assertion that could fail its test."""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from auditor.knockout.languages.kit.syntax import field_text, name_of, parts, text
from auditor.knockout.languages.kit.walks import ancestors, find_all, walk
from auditor.knockout.languages.python import syntax
from auditor.knockout.languages.python.digests import digest_of_work

_ALWAYS_CHECKS = re.compile(
    r"_*assert.*|raises|warns|deprecated_call|fail|expect|check_call|check_output|raise_for_status"
)
_MAY_CHECK = re.compile(r"_*(?:check|verify|expect).*")
_ANY_LENGTH = re.compile(r"len\([\w.]+\) *>= *0")
_CATCHES_ASSERTIONS = {"AssertionError", "Exception", "BaseException"}


def live_nodes(function: Node) -> Iterator[Node]:
    """Its calls, assertions and `raise`s that can run, and whose failure would get out of it."""
    for statement in syntax.statements(function):
        for node in walk(statement):
            if node.type in ("call", "assert_statement", "raise_statement") and not _is_swallowed(node):
                yield node
        if statement.type == "return_statement":
            return


def is_assertion(node: Node, helpers: Collection[str] = ()) -> bool:
    """`helpers` are judged by what they hold, and not by their names."""
    if node.type == "assert_statement":
        return _can_be_false(parts(node)[0])
    if node.type == "raise_statement":
        return "AssertionError" in text(node) or _is_check_by_hand(node)
    if node.type != "call" or syntax.callee(node).removeprefix("self.") in helpers:
        return False
    name = syntax.last_name(node)
    if name.startswith("assert") and syntax.callee(node) == f"self.{name}":
        return _can_fail(name, syntax.arguments(node))
    if _ALWAYS_CHECKS.fullmatch(name) or text(syntax.keyword(node, "check")) == "True":
        return True
    # Where its result is kept, `verify_token(…)` is the code under test.
    return bool(_MAY_CHECK.fullmatch(name)) and not _is_result_used(node)


def _is_check_by_hand(statement: Node) -> bool:
    """`if got != 3: raise ValueError` is an assertion in a test's own body. Elsewhere, it may be part of a fake."""
    holders = list(ancestors(statement))
    functions = [node for node in holders if node.type == "function_definition"]
    is_in_test = len(functions) == 1 and name_of(functions[0]).startswith("test")
    return is_in_test and any(node.type == "if_statement" for node in holders)


def _is_result_used(call: Node) -> bool:
    holder = next(node for node in ancestors(call) if node.type != "await")
    return holder.type not in ("expression_statement", "with_item", "as_pattern")


def _can_fail(method: str, given: list[Node]) -> bool:
    if method in ("assertTrue", "assertFalse", "assertIsNone", "assertIsNotNone"):
        given = given[:1]
    if method == "assertEqual" and len(given) >= 2:
        given = given[:2]
        if _are_same(given[0], given[1]):
            return False
    if method == "assertTrue" and given:
        return _can_be_false(given[0])
    return not given or not all(_is_constant(argument) for argument in given)


def _can_be_false(condition: Node) -> bool:
    node = syntax.unwrap(condition)
    if text(node) in ("False", "0"):  # marks a line that must not be reached
        return True
    if _is_constant(node) or node.type == "tuple" or _ANY_LENGTH.fullmatch(text(node)):
        return False
    operators = [child.type for child in node.children if not child.is_named]
    sides = parts(node)
    if operators == ["or"]:
        return not any(text(side) == "True" for side in sides)
    if operators in (["=="], ["<="], [">="]):
        return not _are_same(sides[0], sides[1])
    if operators == ["is"] and sides[0].type == "identifier":  # `load() is load()` tests a cache
        return not _are_same(sides[0], sides[1])
    return True


def _are_same(left: Node, right: Node) -> bool:
    return digest_of_work([left]) == digest_of_work([right])


def _is_constant(node: Node) -> bool:
    return not find_all(node, "identifier")


def _is_swallowed(node: Node) -> bool:
    for block in ancestors(node):
        holder = block.parent
        if block.type != "block" or holder is None:
            continue
        if holder.type == "try_statement" and _try_swallows(holder):
            return True
        if holder.type == "with_statement" and _with_swallows(holder):
            return True
        if holder.type == "if_statement" and field_text(holder, "condition") in ("False", "0"):
            return True
    return False


def _try_swallows(statement: Node) -> bool:
    for clause in statement.children:
        if clause.type != "except_clause":
            continue
        *caught, handler = parts(clause)
        if not caught or any(_catches_assertions(node) for node in caught):
            return not any(node.type == "raise_statement" or is_assertion(node) for node in walk(handler))
    return False


def _with_swallows(statement: Node) -> bool:
    calls = find_all(parts(statement)[0], "call")
    return any(syntax.last_name(call) == "suppress" and _catches_assertions(call) for call in calls)


def _catches_assertions(caught: Node) -> bool:
    return any(text(node) in _CATCHES_ASSERTIONS for node in walk(caught))
