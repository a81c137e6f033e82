"""Finds where code answers a literal with a literal. Our grammars spell these forms nearly alike."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from auditor.knockout.languages.kit.syntax import field, fields, first_part, kind_of, line_of, parts, text
from auditor.knockout.languages.kit.values import value_of, values_in
from auditor.knockout.languages.kit.walks import find_all, walk
from auditor.knockout.languages.shape import ConstantCase

_BRANCHES = ("if_statement", "elif_clause", "if_expression", "ternary_expression")
_HOLD_ONE_VALUE = frozenset(
    {
        *("block", "statement_block", "statement_list", "expression_statement", "return_statement"),
        *("return_expression", "expression_list", "parenthesized_expression", "literal_element"),
    }
)
_ASSIGNMENTS = ("assignment", "assignment_expression", "assignment_statement")
_EQUALS = frozenset({"==", "===", "is"})
_SEARCHES = re.compile(
    r"""(["'])([^"']{2,200})\1 in \w|\.(?:includes|contains|(?:starts|ends)_?[wW]ith)\((["'])([^"']{2,200})\3\)"""
)
_MAKES_A_STRING = re.compile(r'("[^"]*")\.(?:to_string|to_owned|into)\(\)')


def _answer_in(node: Node | None) -> str | None:
    """The literal that is all which this code returns or assigns."""
    while node and node.type in _HOLD_ONE_VALUE and len(parts(node)) == 1:
        node = first_part(node)
    if kind_of(node) in _ASSIGNMENTS:
        return _answer_in(field(node, "right"))
    if made := _MAKES_A_STRING.fullmatch(text(node)):
        return made[1][1:-1]
    return value_of(node)


def _spread(node: Node) -> list[str]:
    """A tuple stands for the arguments of one call."""
    values = map(value_of, parts(node) if node.type in ("tuple", "expression_list") else [node])
    return [value for value in values if value is not None]


def _compared_with(condition: Node | None) -> list[str]:
    """Nothing, if it also asks for more than equality, as a rule of the domain would."""
    inputs = []
    for node in find_all(condition, "comparison_operator", "binary_expression") if condition else ():
        operators = {child.type for child in node.children if not child.is_named}
        if operators & {"<", ">", "<=", ">=", "%"}:
            return []
        if operators <= _EQUALS:
            inputs += [value for side in parts(node) for value in _spread(side)]
    return inputs


def _searched_for(branch: Node) -> list[str]:
    """The texts that its condition looks for in another."""
    condition = parts(branch)[1] if branch.type == "conditional_expression" else field(branch, "condition")
    found = _SEARCHES.findall(text(condition)) if branch.type in (*_BRANCHES, "conditional_expression") else []
    return [before_in or argument for _, before_in, _, argument in found]


def _is_looked_up(table: Node, source: str) -> bool:
    """By a key that is not written out. Any other object is a record, and its keys are no inputs."""
    holder = table.parent
    while holder and holder.type in ("parenthesized_expression", "as_expression"):
        holder = holder.parent
    if kind_of(holder) in ("subscript", "subscript_expression", "attribute"):
        return True
    name = text(field(holder, "left") or field(holder, "name"))
    return bool(name) and re.search(rf"\b{re.escape(name)}(?:\[|\.get\()[\w(`]", source) is not None


def _rows(table: Node) -> Iterator[tuple[Node, Sequence[str], Node | None]]:
    for row in parts(table):
        if key := field(row, "key"):
            yield row, [text(key)] if key.type == "property_identifier" else _spread(key), field(row, "value")


def _cases_of(node: Node, source: str) -> Iterator[tuple[Node, Sequence[str], Node | None]]:
    """Each with its inputs, and the code that answers them."""
    if node.type in _BRANCHES:
        yield node, _compared_with(field(node, "condition")), field(node, "consequence")
    elif node.type == "conditional_expression":
        yield node, _compared_with(parts(node)[1]), parts(node)[0]
    elif node.type in ("switch_case", "expression_case") and len(parts(node)) > 1:
        yield node, [value for side in fields(node, "value") for value in _spread(side)], parts(node)[1]
    elif node.type == "match_arm":
        yield node, sorted(values_in(fields(node, "pattern"))), field(node, "value")
    elif node.type == "case_clause":
        yield node, sorted(values_in(parts(node)[:-1])), field(node, "consequence")
    elif node.type in ("dictionary", "object") and len(parts(node)) and _is_looked_up(node, source):
        yield from _rows(node)


def constant_cases_in(root: Node) -> list[ConstantCase]:
    source = text(root)
    found = []
    for node, inputs, answering in (case for holder in walk(root) for case in _cases_of(holder, source)):
        looked_for = inputs or _searched_for(node)
        answer = _answer_in(answering) if looked_for else None
        if answer is not None:
            found.append(ConstantCase(line_of(node), tuple(looked_for), answer, not inputs))
    return found
