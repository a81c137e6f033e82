"""`weakened_test`: an old test of the task's code asserts less than it did, or is gone while that code stays."""

from collections.abc import Iterator
from typing import NamedTuple

from auditor.knockout.concerns.old_test_owners import OldTestOwners
from auditor.knockout.concerns.old_test_phrases import place_of, what_changed
from auditor.knockout.concerns.shape import Sign
from auditor.knockout.concerns.silenced_test import silenced_tests
from auditor.knockout.measured import Measured
from auditor.knockout.model import OldTest
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.plan.old_tests import edits_of_tests
from auditor.knockout.wording.promises import allows_weaker_tests
from auditor.model.backing import Place
from auditor.model.reason import Reason, because


class _Weakening(NamedTuple):
    old: OldTest
    reason: Reason
    at: Place
    calls: frozenset[str] = frozenset()
    is_note: bool = False


def _weakenings(ownership: Ownership, measured: Measured) -> Iterator[_Weakening]:
    change = ownership.change
    for edit in edits_of_tests(change):
        reason = because("about_test", test=edit.old.was.test.name, phrase=what_changed(edit))
        calls = edit.before.calls if edit.before else frozenset([edit.name])
        yield _Weakening(edit.old, reason, place_of(edit), calls, is_note=edit.sort == "expects_another")
    for old in change.old_tests_by_key.values():
        if old.now and old.now.test.mark == "stop":
            yield _Weakening(old, because("test_need_not_pass", test=old.was.test.name), old.now.place)
    for result in measured.old_results:
        old = change.what_became_of(result.was)
        if result.now in ("skipped", "absent") and old.now and old.now.test.mark is None:
            yield _Weakening(old, because("test_no_longer_runs", test=old.was.test.name), old.now.place)


def of_change(ownership: Ownership, measured: Measured) -> Iterator[Sign]:
    """One sign for each test at most. One that is about no task's code has no owner."""
    owners = OldTestOwners(ownership)
    told = set(silenced_tests(ownership, measured))
    for found in sorted(_weakenings(ownership, measured), key=lambda found: found.is_note):
        if found.old.was.key in told:
            continue
        told.add(found.old.was.key)
        tasks = owners.of_its_code(found.old, found.calls, ())
        is_meant = any(allows_weaker_tests(task.part) or task.part.kind == "removal" for task in tasks)
        yield Sign("weakened_test", found.reason, found.at, tasks, is_note=found.is_note or is_meant)
