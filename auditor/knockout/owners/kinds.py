"""Judges a task's kind by what it names and by what its words fit, where its verbs say too little or mislead."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from auditor.knockout.model import Change, ChangeTask, TaskKind
from auditor.knockout.owners.of_tests import titles_of
from auditor.knockout.wording.naming import last_part, own_name
from auditor.knockout.wording.remarks import ABOUT_DOCS, ABOUT_TESTS

_WORDS_THAT_OPEN = 4  # of a title. They say what it asks for, and later ones what that is about.


def _kind_by_work(task: ChangeTask, tests: Collection[str], has_tests: bool, new_stubs: Collection[str]) -> TaskKind:
    part = task.part
    names = [last_part(name) for name in part.title_names if name not in part.used]
    if task.owns_nothing:
        return part.kind
    if names and names[0] in tests:
        return "tests"
    if part.kind == "refactor" and part.calls and all(last_part(call) in new_stubs for call in part.calls):
        return "code"
    if part.is_plain or part.kind != "code" or part.title_paths:
        return part.kind
    above = f"{part.text.heading} {part.text.parent}".lower()
    is_under_docs = re.search(ABOUT_DOCS, above) is not None
    is_under_tests = re.search(ABOUT_TESTS, above) is not None
    opening = " ".join(part.text.title.lower().split()[:_WORDS_THAT_OPEN])
    if has_tests and (re.search(ABOUT_TESTS, opening) or (is_under_tests and not is_under_docs)):
        return "tests"
    return "docs" if is_under_docs and not is_under_tests else part.kind


def with_kinds_by_work(tasks: Sequence[ChangeTask], change: Change) -> list[ChangeTask]:
    tests = {titles_of(test)[-1] for test in change.tests}  # a test's title may also be the name of its subject
    only_tests = tests.difference(name for test in change.tests for name in test.test.mentions) - change.function_names
    stubs = {own_name(piece.definition) for piece in change.pieces if piece.is_new and piece.definition.stub}
    judged = []
    for task in tasks:
        kind = _kind_by_work(task, only_tests, bool(tests), stubs)
        judged.append(task if kind == task.part.kind else replace(task, part=task.part._replace(kind=kind)))
    return judged
