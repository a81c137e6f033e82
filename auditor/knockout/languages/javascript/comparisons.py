"""What each assertion of some test code checks."""

import re
from collections.abc import Collection, Iterator, Sequence

from tree_sitter import Node

from auditor.knockout.languages.javascript import assertions, syntax
from auditor.knockout.languages.kit.comparisons import Comparison, Variable, bound, described, equality, of_condition
from auditor.knockout.languages.kit.syntax import field, fields, kind_of, text
from auditor.knockout.languages.kit.values import without_layout
from auditor.knockout.languages.kit.walks import find_all_in
from auditor.knockout.languages.shape import Assertion

_EQUALS = re.compile(r"toBe|to(?:Strict)?Equal|toBeCloseTo|toHaveLength|(?i:(?:deep)?(?:strict)?equals?)|eql?")
_BOUND = re.compile(r"toBe(?:Greater|Less)Than\w*|above|below|least|most|not\w*Equal")
_IS_THERE = re.compile(r"toBe(?:Defined|InstanceOf|TypeOf)|exists?|an?|instance[oO]f|isDefined|isNotNull|doesNot\w+")
_IS_TRUE = re.compile(r"toBeTruthy|ok|assert|isOk|isTrue|true")
_PARTIAL = re.compile(r"toContain\w*|toMatch|toMatchObject|toHaveProperty|toHaveBeenCalled|includes?|contains?|match")
_THROWS = re.compile(r"toThrow(?:Error)?|throws?|rejects")
_MEANS = {"toBeFalsy": "false", "false": "false", "toBeNull": "null", "null": "null", "toBeUndefined": "undefined"}
_LOOSE_VALUE = re.compile(r"expect\.(?:anything|any)\(")
_PART_OF_A_VALUE = re.compile(r"expect\.\w+(?:Containing|Matching)\(")


def _of_equality(subject: Node, expected: Node) -> Iterator[Comparison]:
    if text(expected) == "true" and kind_of(syntax.bare(subject)) == "binary_expression":
        yield from of_condition(subject)
    elif _LOOSE_VALUE.match(text(expected)):
        yield Comparison("truthy", subject)
    elif _PART_OF_A_VALUE.match(text(expected)):
        yield Comparison("partial", subject, without_layout(text(expected)))
    else:
        yield equality(subject, expected)


def _of_matcher(matcher: str, subject: Node, expected: Node | None, is_negated: bool) -> Iterator[Comparison]:
    spelt = without_layout(text(expected))
    if is_negated and (matcher in _MEANS or _THROWS.fullmatch(matcher)):
        yield Comparison("truthy", subject)
    elif _BOUND.fullmatch(matcher) or (is_negated and _EQUALS.fullmatch(matcher)):
        yield bound(subject, expected)
    elif is_negated:
        yield Comparison("partial" if expected else "exact", subject, f"not {matcher} {spelt}")
    elif _EQUALS.fullmatch(matcher) and expected:
        yield from _of_equality(subject, expected)
    elif _IS_TRUE.fullmatch(matcher):
        yield from of_condition(subject)
    elif _IS_THERE.fullmatch(matcher):
        yield Comparison("truthy", subject)
    elif _PARTIAL.fullmatch(matcher) or (_THROWS.fullmatch(matcher) and not expected):
        yield Comparison("partial", subject, spelt)
    else:  # a matcher that we do not know may check as closely as any
        yield Comparison("exact", subject, _MEANS.get(matcher, spelt))


def _comparisons(whole: Node) -> Iterator[Comparison]:
    chain = syntax.chain_of(whole)
    names = [name for name, _ in chain]
    matcher, given = chain[-1]
    if matcher == "toBeCloseTo" and re.fullmatch(r"-\d|[01]", text(given[-1]) if given[1:] else ""):
        matcher = "toMatch"  # to so few digits, it checks only a part
    if names[0] == "expect" and chain[0][1]:
        return _of_matcher(matcher, chain[0][1][0], next(iter(given), None), "not" in names)
    if given and ("assert" in names[:2] or _EQUALS.fullmatch(matcher) or _IS_TRUE.fullmatch(matcher)):
        return _of_matcher(matcher, given[0], next(iter(given[1:]), None), is_negated=False)
    return iter([Comparison("exact", whole)])


def _with_its_members(call: Node) -> Node:
    """As in `expect(x).to.be.true`."""
    while call.parent and call.parent.type == "member_expression":
        call = call.parent
    return call


def _looks_like_an_assertion(call: Node) -> bool:
    chain = syntax.chain_of(call)
    return chain[0][0] == "assert" or (chain[0][0] == "expect" and bool(chain[0][1]))


def assertions_in(code: Sequence[Node], helpers: Collection[str]) -> Iterator[Assertion]:
    """`code` is one function's body, or one helper."""
    live = {node for start in code for node in assertions.live_nodes(start)}
    variables = []
    for node in find_all_in(code, "variable_declarator", "assignment_expression"):
        name = text(field(node, "name") or field(node, "left"))
        variables += [Variable(name, value) for value in fields(node, "value", "right")]
    exits = find_all_in(code, "return_statement", stop_at=syntax.FUNCTIONS)
    for call in find_all_in(code, "call_expression"):
        if not assertions.ends_its_chain(call):
            continue
        can_fail = assertions.is_assertion(call, helpers)
        if not can_fail and not _looks_like_an_assertion(call):
            continue
        whole = _with_its_members(call)
        for found in _comparisons(whole):
            if not can_fail or call not in live:
                found = found._replace(strictness="swallowed" if can_fail else "foregone")
            yield described(whole, found, variables, exits)
