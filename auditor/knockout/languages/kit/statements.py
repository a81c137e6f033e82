"""Lists a function's statements, each with the edit that takes it out."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import Literal, NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.kit.bodies import Dialect
from auditor.knockout.languages.kit.digests import hashed
from auditor.knockout.languages.kit.edits import Edit, replacing
from auditor.knockout.languages.kit.incidental import STATEMENT_LISTS, only_logs
from auditor.knockout.languages.kit.syntax import COMMENTS, field, first_part, kind_of, line_of, parts, text
from auditor.knockout.languages.kit.walks import ancestors, descend, walk
from auditor.knockout.languages.shape import Definition, Statement

_HANDLERS = ("except_clause", "catch_clause")
_CLAUSES = (*_HANDLERS, "elif_clause", "else_clause", "case_clause", "switch_case", "switch_default", "match_arm")
_BRANCHES = (*_CLAUSES, "if_statement", "if_expression")
_REFUSALS = ("raise_statement", "throw_statement", "assert_statement")
_DECLARATIONS = (
    "lexical_declaration",
    "variable_declaration",
    "short_var_declaration",
    "var_declaration",
    "let_declaration",
)
_ASSIGNMENT = re.compile(r"(?:augmented_|compound_)?assignment(?:_expression|_expr|_statement)?")
# What a formatter may add or change is left out: brackets, commas, semicolons and quotes.
_TOKEN = re.compile(r"""\w+|[^\w\s(){},;'"`\\]""")
_SHORT_BRANCH = 8  # lines
_DIGEST_LENGTH = 8  # a log holds one for each statement

Sort = Literal["backbone", "branch", "logging", "other"]


class Removals(NamedTuple):
    """How a language does without a statement. Where one is not given, such a statement has to stay."""

    nothing: str  # a statement that does nothing
    ending: str = ""  # in place of the `return` that gives the function's result
    in_place_of: Callable[[Node], str] | None = None  # an empty value for a new variable
    rethrowing: Callable[[Node], Edit] | None = None  # makes a handler pass its error on
    declares_by_assigning: bool = False


def _is_listed(node: Node) -> bool:
    if node.type in _CLAUSES:
        return True
    is_code = node.type.endswith(("_statement", "_declaration")) and node.type != "empty_statement"
    is_docstring = node.type == "expression_statement" and kind_of(first_part(node)) == "string"
    return is_code and not is_docstring and kind_of(node.parent) in STATEMENT_LISTS


def _inner(node: Node) -> Node:
    return (first_part(node) or node) if node.type == "expression_statement" else node


def _own_tokens(statement: Node) -> Iterator[str]:
    def own_children(node: Node) -> list[Node]:
        if node.type == "string":
            return []
        return [child for child in node.children if child.type not in COMMENTS and not _is_listed(child)]

    for node in descend([statement], own_children):
        if node.type == "string" or not node.child_count:
            yield from _TOKEN.findall(text(node))


def _head_end(statement: Node) -> int:
    inside = (node for node in walk(statement) if node is not statement)
    blocks = (node for node in inside if node.type in STATEMENT_LISTS or _is_listed(node))
    return next((block.start_byte for block in blocks), statement.end_byte)


def _comment_above(statement: Node) -> str:
    comments = []
    # The comment above a block's first statement may lie outside that block.
    above = statement.prev_sibling or (statement.parent and statement.parent.prev_sibling)
    while above and above.type in COMMENTS:
        comments.append(text(above))
        above = above.prev_sibling
    return "\n".join(reversed(comments))


def _words_of(statement: Node, head_end: int) -> str:
    whole = statement.text or b""
    is_short_branch = _inner(statement).type in _BRANCHES and whole.count(b"\n") < _SHORT_BRANCH
    own = whole if is_short_branch else whole[: head_end - statement.start_byte]
    return f"{_comment_above(statement)}\n{own.decode(errors='replace')}"


def _target_and_value(node: Node) -> tuple[Node | None, Node | None]:
    if node.type in ("lexical_declaration", "variable_declaration"):
        return field(first_part(node), "name"), field(first_part(node), "value")
    if node.type in _DECLARATIONS or _ASSIGNMENT.fullmatch(node.type):
        return field(node, "left") or field(node, "pattern"), field(node, "right") or field(node, "value")
    return None, None


def _is_in_a_branch(statement: Node, function: Definition) -> bool:
    holders = (holder for holder in ancestors(statement) if holder.start_byte > function.start)
    return any(holder.type in _BRANCHES for holder in holders)


def _taking_out(
    statement: Node, function: Definition, already_set: Collection[str], removals: Removals
) -> tuple[Sort, Edit | None]:
    node = _inner(statement)
    target, value = _target_and_value(node)
    dropped = replacing(statement, removals.nothing)
    if node.type in _CLAUSES:
        return "branch", removals.rethrowing(node) if removals.rethrowing and node.type in _HANDLERS else None
    is_first_assignment = (
        node.type == "assignment" and kind_of(target) != "subscript" and text(target) not in already_set
    )
    if node.type in _DECLARATIONS or (removals.declares_by_assigning and is_first_assignment):
        return "backbone", replacing(value, removals.in_place_of(value)) if value and removals.in_place_of else None
    if node.type in ("return_statement", "return_expression") and not _is_in_a_branch(statement, function):
        return "backbone", replacing(statement, removals.ending) if removals.ending else None
    if node.type in (*_BRANCHES, *_REFUSALS) or text(target) in already_set:
        return "branch", dropped
    return "other", dropped


def statements_of(
    node: Node, function: Definition, parameters: Collection[str], dialect: Dialect, removals: Removals
) -> list[Statement]:
    """`node` holds the function."""
    found = []
    already_set = set(parameters)
    for statement in filter(_is_listed, walk(node)):
        if statement.start_byte <= function.start or statement.end_byte > function.end:
            continue
        sort, without = _taking_out(statement, function, already_set, removals)
        target = text(_target_and_value(_inner(statement))[0])
        if target:
            already_set.add(target)
        elif parts(statement) and only_logs([statement], dialect):
            sort = "logging"
        head_end = _head_end(statement)
        found.append(
            Statement(
                syntax=_inner(statement).type,
                sort=sort,
                line=line_of(statement),
                start=statement.start_byte,
                head_end=head_end,
                end=statement.end_byte,
                digest=hashed(_own_tokens(statement))[:_DIGEST_LENGTH],
                text=_words_of(statement, head_end),
                sets=target,
                without=without,
            )
        )
    return found
