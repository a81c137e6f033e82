"""The backing of a task that has nothing to take out."""

from collections.abc import Sequence

from auditor.knockout.concerns.unreadable_file import why_unreadable
from auditor.knockout.languages.conventions import is_for_exports
from auditor.knockout.languages.file_kinds import CODE_KINDS, kind_of
from auditor.knockout.model import Change, ChangeTask, Piece
from auditor.knockout.status.other_work import files_holding_its_work
from auditor.knockout.status.shape import Judgement, TaskEvidence, unknown
from auditor.knockout.wording.naming import is_named, own_name
from auditor.model.backing import Place
from auditor.model.reason import Reason, because


def _present_in(paths: Sequence[str]) -> Judgement:
    places = [Place(path, 1, "") for path in paths]
    return Judgement("present", because("work_is_in", paths=list(paths)), places[0], places)


def row_of_other_work(evidence: TaskEvidence) -> Judgement:
    if doubt := evidence.doubt("missing_file"):
        return unknown(doubt.reason)
    if paths := files_holding_its_work(evidence.task, evidence.ownership):
        return _present_in(paths)
    return unknown(because("no_such_work", kind=evidence.task.part.kind))


def _may_ask_for_no_behaviour(task: ChangeTask) -> bool:
    return task.part.kind == "refactor" or task.part.wants_stub or not task.part.is_plain


def _is_empty_class(piece: Piece, change: Change) -> bool:
    definition = piece.definition
    if definition.kind != "declaration" or definition.mentions - {definition.name}:
        return False
    return not any(other.definition.name.startswith(f"{definition.name}.") for other in change.pieces)


def _is_asked_for(piece: Piece, evidence: TaskEvidence) -> bool:
    """A type may be found by its file. A constant must be named, or any would pass for the work."""
    part = evidence.task.part
    if is_named(piece.definition, part) or own_name(piece.definition) in part.words:
        return True
    return piece.path in evidence.work.files and piece.definition.kind != "value"


def _only_declares(piece: Piece) -> bool:
    """A function that got this far is a stub, an interface, or a refactoring's constant."""
    return piece.is_function or piece.definition.kind == "declaration" or piece.definition.kind == "value"


def _as_declarations(evidence: TaskEvidence) -> Judgement | None:
    declared = [piece for piece in evidence.work.pieces if not _is_empty_class(piece, evidence.ownership.change)]
    asked_for = [piece for piece in declared if _is_asked_for(piece, evidence)]
    if not asked_for and not (declared and _may_ask_for_no_behaviour(evidence.task)):
        return None
    places = [piece.place for piece in declared]
    for piece in declared:
        if not _only_declares(piece):
            return Judgement(
                "unknown", because("runs_and_was_not_tried", name=piece.definition.name), piece.place, places
            )
    first = (asked_for or declared)[0]
    if evidence.task.part.wants_action and not evidence.task.part.wants_stub:
        return Judgement("unknown", because("only_declarations_for_an_action"), first.place, places)
    return Judgement("present", because("only_declarations"), first.place, places)


def _as_files(evidence: TaskEvidence) -> Judgement | None:
    """The files that it names have changed, and hold data, fixtures or exports."""
    task = evidence.task
    paths = evidence.work.files
    change = evidence.ownership.change
    if not paths or any(piece.is_function and piece.path in paths for piece in change.pieces):
        return None
    kinds = {change.files[path].kind for path in paths}
    is_data = kinds == {"config"} and {kind_of(name) for name in task.part.work_paths} == {"config"}
    is_fixture = task.writes_tests and kinds <= {"prose", "config", "support"}
    only_exports = not evidence.work.pieces and all(map(is_for_exports, paths))
    if is_data or is_fixture or only_exports or _may_ask_for_no_behaviour(task):
        return _present_in(paths)
    return None


def _why_its_files_show_nothing(evidence: TaskEvidence) -> Reason | None:
    ownership = evidence.ownership
    change = ownership.change
    if doubt := evidence.doubt("missing_file"):
        return doubt.reason
    if evidence.work.files:
        return why_unreadable(evidence.work.files, change, with_markup=True)
    claimed = {path for task in ownership.claiming for path in ownership.of(task).files}
    kinds = ("test", "foreign_test") if evidence.task.writes_tests else CODE_KINDS
    unclaimed = [file.path for file in change.work if file.kind in kinds and file.path not in claimed]
    return why_unreadable(unclaimed, change, with_markup=not change.pieces)


def row_with_nothing_to_try(evidence: TaskEvidence) -> Judgement:
    """For a task that was taken to ask for code or tests."""
    change = evidence.ownership.change
    if reason := _why_its_files_show_nothing(evidence):
        return unknown(reason)
    doubt = evidence.doubt()
    if row := _as_declarations(evidence) or _as_files(evidence):
        return unknown(doubt.reason) if doubt else row
    if evidence.task.logged_links.get("own") and not evidence.work.pieces and not evidence.work.tests:
        return unknown(because("logged_work_has_gone"), may_point=True)
    if not change.work:
        return unknown(because("done_before_base"))
    if evidence.task.writes_tests:
        return unknown(doubt.reason if doubt else because("no_own_test"), may_point=True)
    if not change.pieces:
        return unknown(because("no_code_in_change", paths=[file.path for file in change.work]))
    return unknown(doubt.reason if doubt else because("no_own_code"), may_point=True)
