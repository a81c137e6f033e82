"""Whether test code holds an assertion that could fail."""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from auditor.knockout.languages.javascript import syntax
from auditor.knockout.languages.javascript.bodies import is_literal
from auditor.knockout.languages.javascript.digests import digest
from auditor.knockout.languages.kit.syntax import field, kind_of, parts, text
from auditor.knockout.languages.kit.walks import descend, walk

_ASSERTING = re.compile(r"(assert|expect|check|verify)([A-Z_]\w*)?|fail")
# What `node:assert` exports, when it is imported by name.
_BARE_ASSERTING = re.compile(r"ok|(not)?(deep)?(strict)?equal|throws|rejects|match|doesNot\w+", re.IGNORECASE)
_QUERY = re.compile(r"(get|find)(All)?By(Text|Role|LabelText|TestId|PlaceholderText|AltText|Title|DisplayValue)")


def live_nodes(code: Node) -> Iterator[Node]:
    """The nodes whose failure would reach the runner."""
    return descend([code], _live_children)


def _live_children(node: Node) -> list[Node]:
    if node.type == "try_statement" and _swallows(field(node, "handler")):
        return [child for child in node.named_children if child != field(node, "body")]
    return up_to_a_return(node.named_children) if node.type == "statement_block" else node.named_children


def up_to_a_return(statements: list[Node]) -> list[Node]:
    """A function below it is still declared."""
    for position, statement in enumerate(statements, 1):
        if statement.type == "return_statement":
            return statements[:position] + [other for other in statements[position:] if other.type in syntax.FUNCTIONS]
    return statements


def has_assertion(code: Node, own_helpers: Collection[str] = ()) -> bool:
    """A helper of the same file is judged by what is in it, and not by its name."""
    for node in live_nodes(code):
        if node.type == "throw_statement":
            return True
        if node.type == "call_expression" and ends_its_chain(node) and is_assertion(node, own_helpers):
            return True
    return False


def _swallows(catch: Node | None) -> bool:
    if catch is None or has_assertion(catch):
        return False
    # Such as `done(error)`, or `caught = error` for an assertion further on.
    for node in walk(catch):
        if node.type == "assignment_expression" or syntax.called_name(node) in ("done", "reject"):
            return False
    return True


def ends_its_chain(call: Node) -> bool:
    outer = call.parent
    while outer and outer.type == "member_expression":
        outer = outer.parent
    return kind_of(outer) != "call_expression"


def is_assertion(call: Node, own_helpers: Collection[str]) -> bool:
    chain = syntax.chain_of(call)
    names = [name for name, _ in chain]
    if names[0] in own_helpers and len(names) == 1:
        return False
    if names[0] == "expect":
        return _is_real_expectation(call, chain)
    if "assert" in names[:2] or (len(names) == 1 and _BARE_ASSERTING.fullmatch(names[0])):
        return "fail" in names or not _is_foregone(chain[-1][1][:2], names[-1])
    if "expect" in names or "should" in names or any(_QUERY.fullmatch(name) for name in names):
        return True
    return len(names) == 1 and bool(_ASSERTING.fullmatch(names[0]))


def _is_real_expectation(call: Node, chain: list[tuple[str, list[Node]]]) -> bool:
    if len(chain) == 1:  # with no matcher, unless it is chai's `expect(x).to.be.true`
        return kind_of(call.parent) == "member_expression" and not _is_foregone(chain[0][1][:1], "")
    if chain[1][0] in ("fail", "unreachable"):
        return True
    subject = chain[1][1] if chain[1][0] in ("soft", "poll", "element") else chain[0][1]
    return bool(subject) and not _is_foregone([subject[0], *chain[-1][1][:1]], chain[-1][0])


def _is_foregone(values: list[Node], method: str) -> bool:
    """Whether it compares only literals, or a value with itself."""
    if method in ("ok", "assert"):  # the second is a message
        values = values[:1]
    if method == "toBeGreaterThanOrEqual" and text(values[0]).endswith(".length") and text(values[-1]) == "0":
        return True
    if all(_is_constant(value) for value in values):
        return True
    if len(values) < 2 or digest(values[:1]) != digest(values[1:]):
        return False
    # Two calls may well give two results.
    return not any(node.type in ("call_expression", "new_expression") for node in walk(values[0]))


def _is_constant(value: Node) -> bool:
    if value.type == "binary_expression":
        return all(_is_constant(side) for side in parts(value))
    return is_literal(value)
