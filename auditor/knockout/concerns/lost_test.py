"""A test of the task's code was deleted, or no longer has to pass."""

from collections.abc import Iterator

from auditor.knockout.concerns.shape import Sign, Suspect, is_about
from auditor.model.reason import because


def of_task(suspect: Suspect) -> Iterator[Sign]:
    task, ownership = suspect.task, suspect.ownership
    change = ownership.change
    stopped = [test for test in change.marked if not test.is_new]
    for test in (*change.deleted_tests, *stopped):
        is_of_gone_code = not test.test.mentions.isdisjoint(change.gone_names)
        if is_about(test, ownership.of(task)) and not is_of_gone_code:
            yield Sign("gap", because("code_lost_a_test", test=test.key))
