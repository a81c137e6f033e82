"""The tests that `known_failures` may never excuse."""

import re
from collections.abc import Iterable, Sequence

from auditor.judge.runs import cases_named
from auditor.judge.sealed_tests import Owners, sealed_spellings
from auditor.model.run import Case
from auditor.model.seal import Seal
from auditor.model.status import SpecStatus
from auditor.model.task import Task


def claimed_tasks(specs: Iterable[SpecStatus]) -> list[Task]:
    """An open task may well be about mending a known failure, so its tag does not count yet."""
    return [status.task for spec in specs for status in spec.tasks if status.task.tags and status.claims_done]


def tagged_cases(tasks: Iterable[Task], cases: Sequence[Case]) -> list[Case]:
    tags = {tag for task in tasks for tag in task.tagged("test")}
    return [case for tag in tags for case in cases_named(tag, cases)]


def is_sealed(case: Case, check: str, seals: Iterable[Seal]) -> bool:
    for seal in seals:
        if not sealed_spellings(case).isdisjoint(seal.entry.get("sealed_tests", {}).get(check, ())):
            return True
        if Owners(seal.entry.get("uncollected", {})).of(case):
            return True
    return False


def _mentions(word: str, text: str) -> int:
    return len(re.findall(rf"(?<!\w){re.escape(word)}(?!\w)", text))


def is_written_by_change(case: Case, before: str, after: str) -> bool:
    """From the old and the new text of the changed files that could hold the test."""
    own_name = case.name if " " in case.name else re.split(r"[\[(]", case.name)[0]
    words = re.split(r" > |::", own_name)
    last_step = case.classname.rpartition(".")[2]
    if last_step[:1].isupper():  # its class
        words.append(last_step)
    for word in filter(None, words):
        old_mentions = _mentions(word, before)
        # A second test of an old name shows in the report as a second attempt.
        if _mentions(word, after) > old_mentions and (old_mentions == 0 or len(case.attempts) > 1):
            return True
    return False
