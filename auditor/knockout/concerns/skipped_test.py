"""P-3: the change makes a test skip for good."""

from collections.abc import Iterator

from auditor.knockout.concerns.shape import Sign, is_about
from auditor.knockout.measured import Measured
from auditor.knockout.model import ChangedTest, ChangeTask
from auditor.knockout.owners.ownership import Ownership
from auditor.model.reason import Reason, because


def _owners(test: ChangedTest, ownership: Ownership) -> list[ChangeTask]:
    in_step = [task for task in ownership.claiming if task.step in test.steps]
    candidates = in_step or ownership.claiming
    likeliest_first = [
        [task for task in ownership.claiming if test in ownership.of(task).firm],
        [task for task in candidates if is_about(test, ownership.of(task))],
        [task for task in candidates if test.path in ownership.places.files_of(task)],
        [task for task in candidates if task.writes_code or task.writes_tests],
    ]
    return next((owners for owners in likeliest_first if owners), candidates)


def skip_reason(test: ChangedTest) -> Reason:
    if test.is_new:
        return because("new_test_is_skipped", test=test.test.name)
    return because("old_test_is_skipped", test=test.test.name)


def of_change(ownership: Ownership, measured: Measured) -> Iterator[Sign]:
    for test in ownership.change.marked:
        if test.test.mark == "skip":
            yield Sign("skipped_test", skip_reason(test), test.place, _owners(test, ownership))
