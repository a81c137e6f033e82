"""The task names a file, a function or a route that exists, and in which its part of the change did nothing."""

from collections.abc import Iterator

from auditor.knockout.concerns.shape import Sign, Suspect
from auditor.knockout.languages.file_kinds import kind_of, stem_of
from auditor.knockout.model import ChangedFile, ChangeTask
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.owners.routes import absent_routes
from auditor.knockout.wording.naming import documents_among, last_part, own_name
from auditor.model.reason import because


def _gained_no_code(file: ChangedFile) -> bool:
    """Only its comments have changed, or only the tests in a source file."""
    return file.only_comments or (file.kind == "test" and kind_of(file.path) == "source")


def _is_untouched(name: str, task: ChangeTask, ownership: Ownership) -> bool:
    if changed := ownership.places.changed.called(name):
        return task.writes_code and all(_gained_no_code(ownership.change.files[path]) for path in changed)
    return bool(ownership.places.everywhere.called(name))


def _is_only_used(name: str, task: ChangeTask, ownership: Ownership) -> bool:
    """Whether the task's work is elsewhere, and imports that file."""
    change = ownership.change
    if not task.writes_tests and not any(map(ownership.places.changed.called, task.part.work_paths)):
        return False
    outlines = [change.outlines[target.path] for target in ownership.of(task).links if target.path in change.outlines]
    return any(stem_of(name) in text for outline in outlines for text in (*outline.imports, *outline.named_files))


def _is_in_its_work(name: str, suspect: Suspect) -> bool:
    """Whether the task's code or tests define it, use it or are used by it, or it went or moved."""
    work = suspect.work
    change = suspect.ownership.change
    if any(name in piece.definition.called_as or name in piece.definition.mentions for piece in work.pieces):
        return True
    if any(name in test.test.mentions or name in test.test.name.split("::") for test in work.tests):
        return True
    if name in change.gone_names or any(name in passage.text for passage in work.passages):
        return True
    files = suspect.ownership.places.files_of(suspect.task)
    elsewhere = [*change.moved, *(piece for piece in change.pieces if piece.path in files)]
    if any(own_name(piece.definition) == name for piece in elsewhere):
        return True
    own_names = {own_name(piece.definition) for piece in work.pieces}
    definitions = (found for outline in change.outlines.values() for found in outline.definitions)
    return any(own_name(found) == name and not own_names.isdisjoint(found.mentions) for found in definitions)


def of_task(suspect: Suspect) -> Iterator[Sign]:
    task, ownership = suspect.task, suspect.ownership
    for name in task.part.work_paths:
        if _is_untouched(name, task, ownership) and not _is_only_used(name, task, ownership):
            yield Sign("gap", because("file_is_untouched", name=name))
    for document in task.part.documents if task.part.kind == "docs" and not task.part.title_paths else ():
        if not documents_among([document], ownership.change.files):
            yield Sign("gap", because("document_is_untouched", document=document))
    if not task.writes_code and not task.writes_tests:
        return
    for call in task.part.calls:
        if not _is_in_its_work(last_part(call), suspect):
            yield Sign("gap", because("call_is_absent", name=call))
    for route in absent_routes(task, ownership.change):
        yield Sign("gap", because("route_is_absent", route=route))
