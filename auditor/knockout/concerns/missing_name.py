"""The task names a function or a route that its work does not have."""

from collections.abc import Iterator

from auditor.knockout.concerns.shape import Concern
from auditor.knockout.model import Change, ChangeTask
from auditor.knockout.owners.of_files import absent_routes
from auditor.knockout.owners.ownership import Ownership, Work
from auditor.knockout.wording.naming import own_name
from auditor.model.reason import because


def _used_names(work: Work, change: Change) -> set[str]:
    """All that the task's code or tests define or use, the functions that call them, and what went or moved."""
    names = {name for piece in work.pieces for name in (*piece.definition.called_as, *piece.definition.mentions)}
    for test in work.tests:
        names.update(test.test.mentions, test.test.name.split("::"))
    names.update(own_name(piece.definition) for piece in change.pieces if piece.path in work.files)
    own_names = {own_name(piece.definition) for piece in work.pieces}
    for outline in change.outlines.values():
        names.update(own_name(found) for found in outline.definitions if not own_names.isdisjoint(found.mentions))
    names.update(change.gone_names, (own_name(piece.definition) for piece in change.moved))
    return names


def of_task(task: ChangeTask, ownership: Ownership) -> Iterator[Concern]:
    used = _used_names(ownership.of(task), ownership.change) if task.part.calls else set()
    for call in task.part.calls:
        if call.rpartition(".")[2] not in used:
            yield Concern("missing_name", because("call_is_absent", name=call))
    for route in absent_routes(task, ownership.change):
        yield Concern("missing_name", because("route_is_absent", route=route))
