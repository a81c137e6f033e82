"""Some of the task's work is in a file whose code cannot be taken out."""

from collections.abc import Iterable, Iterator

from auditor.knockout.concerns.shape import Sign, Suspect
from auditor.knockout.languages.file_kinds import MARKUP, foreign_language
from auditor.knockout.model import Change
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


def of_task(suspect: Suspect) -> Iterator[Sign]:
    task, ownership = suspect.task, suspect.ownership
    change = ownership.change
    paths = [path for name in task.part.work_paths for path in ownership.places.changed.called(name)]
    work = ownership.of(task)
    paths += [piece.path for piece in work.pieces if piece.path in change.files]
    paths += [test.path for test in work.tests]
    if task.writes_code and len(ownership.claiming_coders) == 1:
        paths += [file.path for file in change.work if file.kind == "source"]
    if reason := why_unreadable(paths, change, with_markup=False):
        yield Sign("gap", reason, needs_a_word=True)
