"""Some of the task's work is in a file whose code cannot be taken out."""

from collections.abc import Iterable, Iterator

from auditor.knockout.concerns.shape import Concern
from auditor.knockout.languages.file_kinds import MARKUP, foreign_language
from auditor.knockout.model import Change, ChangeTask
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.wording.naming import files_called
from auditor.model.reason import Reason, because


def why_unreadable(paths: Iterable[str], change: Change, with_markup: bool) -> Reason | None:
    for path in paths:
        file = change.files[path]
        if file.fault:
            return because("file_is_unreadable", path=path, fault=file.fault)
        language = foreign_language(path)
        if language and file.how != "deleted" and (with_markup or language not in MARKUP):
            return because("other_language", path=path, language=language)
    return None


def of_task(task: ChangeTask, ownership: Ownership) -> Iterator[Concern]:
    change = ownership.change
    paths = [path for name in task.part.work_paths for path in files_called(name, change.files)]
    work = ownership.of(task)
    paths += [piece.path for piece in work.pieces if piece.path in change.files]
    paths += [test.path for test in work.tests]
    if task.writes_code and sum(other.writes_code for other in ownership.claiming) == 1:
        paths += [file.path for file in change.work if file.kind == "source"]
    if reason := why_unreadable(paths, change, with_markup=False):
        yield Concern("unreadable_file", reason)
