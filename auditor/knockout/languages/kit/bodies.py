"""What a language says about a function's body, so that one policy can judge it, and how it is emptied."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.kit.walks import comments_in

OTHER_TEXT = '"knocked out"'  # what code gives in place of a string that was empty already


class Ending(NamedTuple):
    """How a function ends when it is emptied."""

    code: str
    phrase: str  # such as "returns []"


class Dialect(NamedTuple):
    """How a language's statements are read."""

    # Whether it does no work. The set holds the names whose values took none, and gains any that this sets so.
    is_trivial: Callable[[Node, set[str]], bool]
    # The code of a statement that only fails, else "". One that means so without those words is "not implemented".
    failure_of: Callable[[Node], str]
    callee_of: Callable[[Node], str]  # for a statement that is one call, or that keeps the result of one. Else "".
    strings_in: Callable[[Node], list[str]]
    comments_in: Callable[[Node], list[str]] = comments_in


class Body(NamedTuple):
    dialect: Dialect
    node: Node  # its comments and strings are the body's
    name: str
    parameters: Collection[str]
    statements: Sequence[Node]
    comment_above: str = ""
    may_decline: bool = False  # a method that an interface may ask for, though this type cannot offer it
    may_be_empty: bool = False  # as where its header does the work
    is_text: bool = False  # it writes its object out for people
    receiver: str = ""  # what a method that takes no arguments calls its object
    returned: str = ""  # the expression, if all that it does is to return one
    returns_constant: bool = False  # that expression is only literals
