"""P-2: the task's function or test is a stub, or its own line says that it was put off."""

import re
from collections.abc import Iterator, Sequence

from auditor.knockout.concerns.shape import Concern
from auditor.knockout.model import ChangedTest, ChangeTask, Piece
from auditor.knockout.owners.by_step import possible_authors
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.plan import is_interface
from auditor.knockout.wording.naming import files_called, is_named, own_name, spells_out
from auditor.knockout.wording.remarks import WANTS_NOTHING_DONE
from auditor.model.reason import Reason, because

_TASK_LABEL = re.compile(r"[A-Za-z]+-?\d+(?:\.\d+)*|\d+(?:\.\d+)+")


def _is_left_for_an_open_task(piece: Piece, ownership: Ownership) -> bool:
    open_labels = {task.label for task in ownership.tasks if task.claim is None}
    return not open_labels.isdisjoint(_TASK_LABEL.findall(piece.definition.stub_text))


def _allows_stubs(task: ChangeTask) -> bool:
    return task.part.wants_stub or task.part.kind in ("setup", "types", "move", "refactor", "removal")


def _is_placeholder(piece: Piece, holders: Sequence[ChangeTask], ownership: Ownership) -> bool:
    stub = piece.definition.stub
    if stub is None or is_interface(piece, ownership.change) or any(map(_allows_stubs, holders)):
        return False
    if stub == "empty" and any(re.search(WANTS_NOTHING_DONE, task.title.lower()) for task in holders):
        return False
    if any(is_named(piece.definition, task.part, lone_words_count=stub != "empty") for task in holders):
        return True
    if stub == "empty":  # `close()` often has nothing to do, and a change may mean to switch something off
        functions = [held for task in holders for held in ownership.of(task).pieces if held.is_function]
        return piece.is_new and piece in functions and all(held.definition.stub for held in functions)
    return not _is_left_for_an_open_task(piece, ownership)


def _is_placeholder_test(test: ChangedTest, holders: Sequence[ChangeTask]) -> bool:
    return test.test.is_stub and test.test.mark != "skip" and not any(task.part.wants_stub for task in holders)


def _stub_reason(piece: Piece) -> Reason:
    name = piece.definition.name
    if piece.definition.stub == "not_implemented":
        return because("stub_raises", name=name)
    if piece.definition.stub == "todo":
        return because("stub_has_todo", name=name)
    return because("stub_is_empty", name=name)


def _old_stubs(task: ChangeTask, ownership: Ownership) -> Iterator[Piece]:
    """Stubs that the task names as its work, and that the change left as they were."""
    outlines = ownership.change.outlines
    changed = {own_name(piece.definition) for piece in ownership.change.pieces}
    paths = [path for name in task.part.work_paths for path in files_called(name, outlines)]
    if not paths and not ownership.of(task).pieces:
        paths = list(outlines)
    for path in paths:
        for definition in outlines[path].definitions:
            is_left = definition.stub in ("not_implemented", "todo") and own_name(definition) not in changed
            if is_left and is_named(definition, task.part, lone_words_count=False):
                yield Piece(path, definition, is_older=True)


def _sharers(piece: Piece, ownership: Ownership) -> list[ChangeTask]:
    return [task for task in dict.fromkeys(ownership.holders(piece)) if piece in ownership.of(task).shared]


def of_task(task: ChangeTask, ownership: Ownership) -> Iterator[Concern]:
    work = ownership.of(task)
    if task.part.skip_remark:
        yield Concern("placeholder", because("says_it_was_skipped", remark=task.part.skip_remark))
    shared_stubs = [piece for piece in work.shared if piece.definition.stub]
    pieces = [*work.own, *(piece for piece in shared_stubs if _sharers(piece, ownership) == [task])]
    if task.part.kind == "code":
        pieces += _old_stubs(task, ownership)
    for piece in pieces:
        if _is_placeholder(piece, [task], ownership):
            yield Concern("placeholder", _stub_reason(piece), piece.place)
    for test in work.own_tests:
        if _is_placeholder_test(test, [task]):
            yield Concern("placeholder", because("stub_test", test=test.test.name), test.place)


def _possible_owners(piece: Piece, ownership: Ownership) -> list[ChangeTask]:
    """None, if it is one task's alone."""
    if not ownership.holders(piece):
        return possible_authors(piece, ownership) or []
    sharers = [task for task in _sharers(piece, ownership) if task.claim]
    return sharers if len(sharers) > 1 else []


def of_several(ownership: Ownership) -> Iterator[Concern]:
    for piece in ownership.change.pieces:
        owners = _possible_owners(piece, ownership) if piece.definition.stub else []
        if owners and _is_placeholder(piece, owners, ownership):
            owners.sort(key=lambda task: not spells_out(task.title, piece.definition))
            yield Concern("placeholder", _stub_reason(piece), piece.place, owners)
    for test in ownership.change.tests:
        owners = [task for task in ownership.holders(test) if task.claim and test in ownership.of(task).shared_tests]
        if owners and _is_placeholder_test(test, owners):
            yield Concern("placeholder", because("stub_test", test=test.test.name), test.place, owners)
