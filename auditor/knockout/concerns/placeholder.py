"""P-2: the task's function or test is a stub, or its own line says that it was put off."""

import re
from collections.abc import Iterator, Sequence

from auditor.knockout.concerns.shape import Sign, Suspect
from auditor.knockout.measured import Measured
from auditor.knockout.model import Change, ChangedTest, ChangeTask, Piece
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.plan.pieces import is_interface
from auditor.knockout.wording.naming import is_named, own_name
from auditor.knockout.wording.remarks import SWITCHES_OFF, WANTS_NOTHING_DONE
from auditor.model.reason import Reason, because

_TASK_LABEL = re.compile(r"[A-Za-z]+-?\d+(?:\.\d+)*|\d+(?:\.\d+)+")
_SEVERAL = 3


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
    if stub == "empty" and piece.old and not piece.old.definition.stub:  # its work was taken away, or moved
        return any(own_name(piece.definition) in task.part.made for task in holders)
    if any(is_named(piece.definition, task.part) for task in holders):
        return True
    if stub == "empty":  # `close()` often has nothing to do, and a change may mean to switch something off
        functions = [held for task in holders for held in ownership.of(task).pieces if held.is_function]
        is_switched_off = any(re.search(SWITCHES_OFF, task.title.lower()) for task in holders)
        return (
            not is_switched_off
            and piece.is_new
            and piece in functions
            and all(held.definition.stub for held in functions)
        )
    return not _is_left_for_an_open_task(piece, ownership)


def _may_be_a_hook(stub: Piece | ChangedTest, change: Change) -> bool:
    """A base class may call a method that has nothing to do, as a visitor's does. Then its class has others like it."""
    if not isinstance(stub, Piece) or stub.definition.stub != "empty":
        return False
    holder = stub.definition.name.rpartition(".")[0]
    definitions = change.outlines[stub.path].definitions
    has_a_base = any(found.name == holder and found.kind == "header" for found in definitions)
    methods = [found for found in definitions if found.kind == "function" and found.name.rpartition(".")[0] == holder]
    empty = sum(method.stub == "empty" for method in methods)
    return has_a_base and _SEVERAL <= empty < len(methods) - empty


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
    paths = [
        path for name in task.part.work_paths for path in ownership.places.everywhere.called(name) if path in outlines
    ]
    if not paths and not ownership.of(task).pieces:
        paths = list(outlines)
    for path in paths:
        for definition in outlines[path].definitions:
            is_named_stub = definition.stub in ("not_implemented", "todo") and is_named(definition, task.part)
            if is_named_stub and own_name(definition) not in {*task.part.used, *ownership.change.function_names}:
                yield Piece(path, definition, is_older=True)


def _stubs_of(task: ChangeTask, ownership: Ownership) -> Iterator[tuple[Piece | ChangedTest, Reason]]:
    work = ownership.of(task)
    old_stubs = _old_stubs(task, ownership) if task.part.kind == "code" else ()
    for piece in (*work.own, *(() if ownership.has_own_code(task) else work.shared), *old_stubs):
        if _is_placeholder(piece, [task], ownership):
            yield piece, _stub_reason(piece)
    for test in work.own_tests or work.shared_tests:
        if _is_placeholder_test(test, [task]):
            yield test, because("stub_test", test=test.test.name)


def of_task(suspect: Suspect) -> Iterator[Sign]:
    """A stub blocks only the task that is known to own it."""
    task = suspect.task
    if task.part.skip_remark:
        yield Sign("placeholder", because("says_it_was_skipped", remark=task.part.skip_remark))
    for stub, reason in _stubs_of(task, suspect.ownership):
        link = suspect.work.links.get(stub)
        is_sure = not _may_be_a_hook(stub, suspect.ownership.change)
        if link is None or (is_sure and suspect.work.answers_for(stub)):
            yield Sign("placeholder", reason, stub.place)
        elif link.is_shared:
            yield Sign("gap", because("and_may_be_its_own", reason=reason), stub.place)
        else:
            yield Sign("fake", reason, stub.place)


def _named_by_several(target: Piece | ChangedTest, ownership: Ownership) -> list[ChangeTask]:
    links = [link for link in ownership.links_to(target) if link.is_shared and link.strength in ("declared", "named")]
    return [link.task for link in links] if len(links) > 1 and all(link.task.claim for link in links) else []


def of_several(ownership: Ownership, measured: Measured) -> Iterator[Sign]:
    for piece in ownership.change.pieces:
        owners = _named_by_several(piece, ownership) if piece.definition.stub else []
        if owners and _is_placeholder(piece, owners, ownership) and not _may_be_a_hook(piece, ownership.change):
            yield Sign("placeholder", _stub_reason(piece), piece.place, owners)
    for test in ownership.change.tests:
        owners = _named_by_several(test, ownership)
        if owners and _is_placeholder_test(test, owners):
            yield Sign("placeholder", because("stub_test", test=test.test.name), test.place, owners)
