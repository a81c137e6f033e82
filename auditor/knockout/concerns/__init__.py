"""What looks wrong with a task, by reading and by what the runs showed. Each kind is one file, and one line below."""

from collections.abc import Iterator, Sequence

from auditor.knockout.concerns import (
    admission,
    constant_answer,
    fake_fallback,
    hollow_test,
    missing,
    no_work,
    placeholder,
    reopened,
    silenced_test,
    skipped_test,
    special_cased,
    unreadable_file,
    untouched,
    unused_option,
    unwired,
    weakened_test,
)
from auditor.knockout.concerns.shape import Sign, Suspect
from auditor.knockout.measured import Measured
from auditor.knockout.owners.ownership import Ownership

_OF_A_TASK = (
    placeholder.of_task,
    no_work.of_task,
    reopened.of_task,
    special_cased.of_task,
    fake_fallback.of_task,
    constant_answer.of_task,
    missing.of_task,
    hollow_test.of_task,
    unused_option.of_task,
    untouched.of_task,
    unreadable_file.of_task,
)
# These find their signs in the change, and then say whose each one is.
_OF_THE_CHANGE = (
    placeholder.of_several,
    skipped_test.of_change,
    silenced_test.of_change,
    admission.of_change,
    weakened_test.of_change,
    unwired.of_change,
)
_GRAVEST_FIRST = (
    *("placeholder", "skipped_test", "silenced_test", "no_work"),
    *("reopened", "special_cased", "fake", "weakened_test", "unwired", "missing", "hollow_test", "gap"),
)


def signs_in_the_change(ownership: Ownership, measured: Measured) -> Iterator[Sign]:
    return (sign for find in _OF_THE_CHANGE for sign in find(ownership, measured))


def signs_against(suspect: Suspect, found_in_the_change: Sequence[Sign]) -> list[Sign]:
    signs = [*(sign for find in _OF_A_TASK for sign in find(suspect)), *found_in_the_change]
    return sorted(signs, key=lambda sign: _GRAVEST_FIRST.index(sign.kind))
