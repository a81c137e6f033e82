"""The task names a file that does not exist, or in which the change did nothing."""

from collections.abc import Iterator

from auditor.knockout.concerns.shape import Concern
from auditor.knockout.languages.file_kinds import kind_of, stem_of
from auditor.knockout.model import Change, ChangedFile, ChangeTask
from auditor.knockout.owners.of_files import absent_files, could_be
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.wording.naming import files_called, has_a_like_name
from auditor.model.reason import because


def _gained_no_code(file: ChangedFile) -> bool:
    """Only its comments have changed, or only the tests in a source file."""
    return file.only_comments or (file.kind == "test" and kind_of(file.path) == "source")


def _is_untouched(name: str, task: ChangeTask, change: Change) -> bool:
    if changed := files_called(name, change.files):
        return task.writes_code and all(_gained_no_code(change.files[path]) for path in changed)
    return bool(files_called(name, change.paths))


def _is_only_used(name: str, task: ChangeTask, ownership: Ownership) -> bool:
    """Whether the task's work is elsewhere, and imports that file."""
    change = ownership.change
    if not task.writes_tests and not any(files_called(other, change.files) for other in task.part.work_paths):
        return False
    work = ownership.of(task)
    paths = {piece.path for piece in work.pieces} | {test.path for test in work.tests}
    outlines = [change.outlines[path] for path in paths if path in change.outlines]
    return any(stem_of(name) in text for outline in outlines for text in (*outline.imports, *outline.named_files))


def of_task(task: ChangeTask, ownership: Ownership) -> Iterator[Concern]:
    change = ownership.change
    for name in absent_files(task, change):
        is_alone = sum(other.part.kind == task.part.kind for other in ownership.claiming) == 1
        if not any(is_alone or has_a_like_name(name, path) for path in could_be(name, task, ownership)):
            yield Concern("missing_file", because("file_is_absent", name=name))
    for name in task.part.work_paths:
        if _is_untouched(name, task, change) and not _is_only_used(name, task, ownership):
            yield Concern("missing_file", because("file_is_untouched", name=name))
    for document in task.part.documents if task.part.kind == "docs" else ():
        if not any(document in path.lower() for path in change.files):
            yield Concern("missing_file", because("document_is_untouched", document=document))
