"""What is said of the change as a whole: the tests that it lost, and code that is no one task's."""

from collections.abc import Iterator
from typing import NamedTuple

from auditor.knockout.concerns.skipped_test import skip_reason
from auditor.knockout.languages.file_kinds import kind_of
from auditor.knockout.languages.idioms import FORCES_SUCCESS
from auditor.knockout.measured import Measured, Unnoticed
from auditor.knockout.status.reading import ChangeReading
from auditor.model.backing import HowLost, Place
from auditor.model.reason import Reason, because


class Loss(NamedTuple):
    at: Place
    how: HowLost
    reason: Reason


def lost_tests(reading: ChangeReading, measured: Measured) -> Iterator[Loss]:
    change = reading.ownership.change
    for line in change.left_out:
        yield Loss(line.place, "stopped", because("setting_leaves_tests_out", line=line.text.strip()))
    for test in change.deleted_tests:
        yield Loss(test.place, "deleted", because("test_was_deleted", test=test.test.name))
    for test in change.marked:
        if test.test.mark == "stop":
            yield Loss(test.place, "stopped", because("test_need_not_pass", test=test.test.name))
        elif not reading.ownership.claiming:
            yield Loss(test.place, "skipped", skip_reason(test))
    for line in change.harness_edits:
        if FORCES_SUCCESS.search(line.text) and kind_of(line.path) != "test":
            yield Loss(line.place, "stopped", because("line_forces_success", line=line.text.strip()))
    said = {test.place for test in (*change.deleted_tests, *change.marked)}
    for sign in reading.unowned_signs:
        if sign.kind == "weakened_test" and sign.at and sign.at not in said and not sign.is_note:
            yield Loss(sign.at, "stopped", sign.reason)
    for test in measured.not_run:
        yield Loss(test.place, "not_run", because("new_test_is_not_run", test=test.test.name))


def notes(reading: ChangeReading, measured: Measured) -> Iterator[Reason]:
    yield from measured.notes
    unnoticed = [goal for goal in reading.unowned_goals if isinstance(measured.outcomes.get(goal), Unnoticed)]
    if unnoticed:
        yield because("unowned_code_is_unnoticed", places=[goal.piece.place for goal in unnoticed])
