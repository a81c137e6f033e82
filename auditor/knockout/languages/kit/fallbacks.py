"""Tells a handler that hands out data of its own from one that reports its error."""

import re

from tree_sitter import Node

from auditor.knockout.languages.kit.syntax import first_part, text
from auditor.knockout.languages.kit.values import value_of
from auditor.knockout.languages.kit.walks import find_all

_MADE_UP = re.compile(r"mock|fake|sample|dummy|demo|stub|fallback|canned", re.IGNORECASE)
_REPORTS_FAILURE = re.compile(r"err|fail|false|unknown|unavailable|invalid|down|status", re.IGNORECASE)
_HOLDS_DATA = re.compile(r"[\[{(].*[1-9]|[\[{(].*:[\[{]*(?!none|null)[a-z]|\[[a-z]|\d+\.\d*[1-9]", re.IGNORECASE)


def answers_with_own_data(handler: Node) -> bool:
    for statement in find_all(handler, "return_statement"):
        returned = first_part(statement)
        literal = value_of(returned)
        if literal is None and _MADE_UP.search(text(returned)):
            return True
        if literal and _HOLDS_DATA.match(literal) and not _REPORTS_FAILURE.search(literal):
            return True
    return False
