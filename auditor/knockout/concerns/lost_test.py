"""A test of the task's code was deleted, or no longer has to pass."""

from collections.abc import Iterator

from auditor.knockout.concerns.shape import Concern, is_about
from auditor.knockout.model import ChangeTask
from auditor.knockout.owners.ownership import Ownership
from auditor.model.reason import because


def of_task(task: ChangeTask, ownership: Ownership) -> Iterator[Concern]:
    change = ownership.change
    stopped = [test for test in change.marked if not test.is_new]
    for test in (*change.deleted_tests, *stopped):
        is_of_gone_code = not test.test.mentions.isdisjoint(change.gone_names)
        if is_about(test, ownership.of(task)) and not is_of_gone_code:
            yield Concern("lost_test", because("code_lost_a_test", test=test.key))
