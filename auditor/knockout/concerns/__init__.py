"""What looks wrong with a task, by reading alone. Each kind is one file, and one line below."""

from collections.abc import Iterator

from auditor.knockout.concerns import (
    constant_answer,
    lost_test,
    missing_file,
    missing_name,
    no_work,
    placeholder,
    skipped_test,
    unreadable_file,
)
from auditor.knockout.concerns.shape import Concern
from auditor.knockout.model import ChangeTask
from auditor.knockout.owners.ownership import Ownership

# The gravest first. The first three are evidence against a task, and the rest only keep it from counting as shown.
_KINDS = (
    placeholder.of_task,
    skipped_test.of_task,
    no_work.of_task,
    missing_file.of_task,
    missing_name.of_task,
    unreadable_file.of_task,
    lost_test.of_task,
    constant_answer.of_task,
)


def concerns_of(task: ChangeTask, ownership: Ownership) -> list[Concern]:
    return [concern for find in _KINDS for concern in find(task, ownership)]


def shared_concerns(ownership: Ownership) -> Iterator[Concern]:
    """Stubs and skips that several tasks could own."""
    yield from placeholder.of_several(ownership)
    yield from skipped_test.of_several(ownership)
