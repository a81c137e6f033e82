"""P-1: the change cannot hold the task's work."""

import re
from collections.abc import Iterator

from auditor.knockout.concerns.shape import Sign, Suspect, is_about
from auditor.knockout.languages.file_kinds import stem_of
from auditor.knockout.model import ChangeTask
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.wording.words import stems
from auditor.model.reason import Reason, because

_STARTS_WITH_TEST = re.compile(r"test\s", re.IGNORECASE)  # as in "Test that the guide is clear"
_DOCTESTS = re.compile(r"\bdoc(?:umentation)?[ -]?tests?\b", re.IGNORECASE)  # these are written in comments


def _is_others_work(path: str, planned: str, task: ChangeTask, ownership: Ownership) -> bool:
    """Whether a test file only tests the code of other tasks, and has no word of the file that was planned."""
    tests = [test for test in ownership.change.tests if test.path == path]
    subject = stems(stem_of(planned))
    if not tests or not subject or ownership.of(task).own_tests:
        return False
    if any(subject & stems(name) for test in tests for name in (test.key, *test.test.mentions)):
        return False
    others = [ownership.of(other) for other in ownership.claiming if other is not task]
    return all(any(is_about(test, work) for work in others) for test in tests)


def _needs_more_than_prose(task: ChangeTask, ownership: Ownership) -> bool:
    change = ownership.change
    part = task.part
    if not part.is_plain or part.kind not in ("code", "tests") or part.is_about_specs or _DOCTESTS.search(task.title):
        return False
    if part.kind == "tests" and not part.work_paths and _STARTS_WITH_TEST.match(task.title):
        return False
    # In some projects the product is prose, such as a prompt, and then the task names that file.
    named = [path for name in part.work_paths for path in ownership.places.changed.called(name)]
    return not any(change.files[path].kind == "prose" for path in named)


def _file_never_made(task: ChangeTask, ownership: Ownership) -> Reason | None:
    places = ownership.places
    for name in () if task.part.is_about_specs else places.absent_files(task, task.part.work_paths):
        could_be_it = places.could_be(name, task)
        if not places.near(name) and all(_is_others_work(path, name, task, ownership) for path in could_be_it):
            return because("file_never_made", name=name)
    return None


def _why_no_work(task: ChangeTask, ownership: Ownership) -> Reason | None:
    change = ownership.change
    if reason := _file_never_made(task, ownership):
        return reason
    has_work_in_specs = any(change.files[path].is_in_specs for path in ownership.places.files_of(task))
    if not change.work and not has_work_in_specs and not task.part.is_about_specs:
        return because("only_specs_changed")
    only_prose = all(file.kind == "prose" or file.only_comments for file in change.work)
    if only_prose and _needs_more_than_prose(task, ownership):
        return because("only_prose_changed", kind=task.part.kind)
    return None


def of_task(suspect: Suspect) -> Iterator[Sign]:
    task, ownership = suspect.task, suspect.ownership
    if task.owns_nothing or task.is_reworded or (task.is_archived and not ownership.change.work):
        return
    reason = _why_no_work(task, ownership)
    if reason and not (suspect.earlier and suspect.earlier.excuses_an_empty_change):
        yield Sign("no_work", reason)
