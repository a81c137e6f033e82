"""Splits a task into the things that it asks for, so that a reader can look for each one."""

import re

from auditor.knockout.model import TaskText
from auditor.knockout.wording.phrases import BEHAVIOUR_VERBS, CONFIRM, MAKE, REMOVE, SET_UP

_VERBS = "|".join((BEHAVIOUR_VERBS, MAKE, SET_UP, REMOVE, CONFIRM, "test|call|use|run|document"))
# Code and brackets are matched first, so that nothing in them splits a task.
_KEPT_OR_BREAK = re.compile(
    r"`[^`]*+`|\([^()]*+\)"
    rf"|(?P<break>; |[；。]|(?<=[a-z`)]{{2}})\. (?=[A-Z])|,? (?:and then|and|then) (?=(?:{_VERBS}) ))"
)


def _clauses(title: str) -> list[str]:
    clauses = []
    start = 0
    for found in _KEPT_OR_BREAK.finditer(title):
        clause = title[start : found.start()]
        is_only_a_verb = clause.isascii() and " " not in clause.strip()  # as in "Parse and validate the file"
        if found["break"] and not is_only_a_verb:
            clauses.append(clause)
            start = found.end()
    return [*clauses, title[start:]]


def asks_of(text: TaskText) -> list[str]:
    return [ask.strip() for ask in (*_clauses(text.title), *text.bullets, *text.below) if re.search(r"\w", ask)]
