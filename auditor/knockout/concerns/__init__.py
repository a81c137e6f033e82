"""What looks wrong with a task, by reading alone. Each kind is one file, and one line below."""

from collections.abc import Iterator

from auditor.knockout.concerns import (
    constant_answer,
    lost_test,
    missing,
    no_work,
    placeholder,
    skipped_test,
    unreadable_file,
    untouched,
)
from auditor.knockout.concerns.shape import Sign, Suspect
from auditor.knockout.owners.ownership import Ownership

# The gravest first.
_KINDS = (
    placeholder.of_task,
    skipped_test.of_task,
    no_work.of_task,
    missing.of_task,
    constant_answer.of_task,
    untouched.of_task,
    unreadable_file.of_task,
    lost_test.of_task,
)


def signs_against(suspect: Suspect) -> list[Sign]:
    return [sign for find in _KINDS for sign in find(suspect)]


def shared_signs(ownership: Ownership) -> Iterator[Sign]:
    """Stubs and skips that several tasks could own."""
    yield from placeholder.of_several(ownership)
    yield from skipped_test.of_several(ownership)
