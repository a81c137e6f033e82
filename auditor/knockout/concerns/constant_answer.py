"""The task promises to work something out, and its function gives one answer whatever it is asked."""

import re
from collections.abc import Iterator

from auditor.knockout.concerns.shape import Sign, Suspect
from auditor.knockout.wording.naming import is_named
from auditor.knockout.wording.remarks import PROMISES_TO_COMPUTE
from auditor.model.reason import because

_SAYS_IT_IS_CONSTANT = re.compile(r"(?:^|\.)_?(?:[Nn]ever|[Aa]lways|Null|No[Oo]p|noop|(?:Allow|Deny)All)(?![a-z])")


def _asks_for(constant: str, title: str) -> bool:
    value = constant.strip("\"'`").lower()
    return bool(value) and re.search(rf"(?<!\w){re.escape(value)}(?!\w)", title) is not None


def of_task(suspect: Suspect) -> Iterator[Sign]:
    task, ownership = suspect.task, suspect.ownership
    if task.part.kind != "code" or task.part.wants_stub:
        return
    title = task.title.lower()
    work = ownership.of(task)
    functions = [piece for piece in work.own if piece.is_function]
    is_whole_answer = all(piece.definition.constant for piece in functions)
    for piece in functions:
        definition = piece.definition
        if not definition.constant or not piece.is_new or _asks_for(definition.constant, title):
            continue
        if _SAYS_IT_IS_CONSTANT.search(definition.name):
            continue
        should_vary = definition.takes_arguments or re.search(PROMISES_TO_COMPUTE, title)
        if should_vary and (is_whole_answer or is_named(definition, task.part)):
            yield Sign("fake", because("only_a_constant", name=definition.name), piece.place)
