"""The backing of a task that has nothing to take out."""

from collections.abc import Sequence

from auditor.knockout.concerns.unreadable_file import why_unreadable
from auditor.knockout.languages.conventions import is_for_exports
from auditor.knockout.languages.file_kinds import CODE_KINDS, kind_of
from auditor.knockout.model import Change, ChangeTask, Piece, Target
from auditor.knockout.status.shape import Judgement, TaskEvidence, unknown
from auditor.knockout.wording.naming import is_named, last_part, own_name
from auditor.model.reason import Reason, because


def _present_in(targets: Sequence[Target]) -> Judgement:
    paths = list(dict.fromkeys(target.path for target in targets))
    return Judgement("present", because("work_is_in", paths=paths), targets[0].place)


def _has_taken_away_what_it_names(evidence: TaskEvidence) -> bool:
    part = evidence.task.part
    names = {last_part(name) for name in (*part.calls, *part.names)}
    return part.kind in ("removal", "move") and not names.isdisjoint(evidence.ownership.change.gone_names)


def row_of_other_work(evidence: TaskEvidence) -> Judgement:
    task, work = evidence.task, evidence.work
    if gap := next((sign for sign in evidence.signs if sign.kind == "gap" and not sign.needs_a_word), None):
        return unknown(gap.reason)
    if own := [target for target in work.firm if not work.links[target].is_shared]:
        return _present_in(own)
    if _has_taken_away_what_it_names(evidence):
        return Judgement("present", because("what_it_names_has_gone"))
    return unknown(because("no_such_work", kind=task.part.kind), needs_a_word=True)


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
    return piece.path in evidence.ownership.places.files_of(evidence.task) and piece.definition.kind != "value"


def _only_declares(piece: Piece) -> bool:
    """A function that got this far is a stub, an interface, or a refactoring's constant."""
    return piece.is_function or piece.definition.kind == "declaration" or piece.definition.kind == "value"


def _as_declarations(evidence: TaskEvidence) -> Judgement | None:
    declared = [piece for piece in evidence.work.own if not _is_empty_class(piece, evidence.ownership.change)]
    asked_for = [piece for piece in declared if _is_asked_for(piece, evidence)]
    if not asked_for and not (declared and _may_ask_for_no_behaviour(evidence.task)):
        return None
    for piece in declared:
        if not _only_declares(piece):
            reason = because("runs_and_was_not_tried", name=piece.definition.name)
            return Judgement("unknown", reason, piece.place, needs_a_word=True)
    first = (asked_for or declared)[0]
    if evidence.task.part.wants_action and not evidence.task.part.wants_stub:
        return Judgement("unknown", because("only_declarations_for_an_action"), first.place)
    return Judgement("present", because("only_declarations"), first.place)


def _as_files(evidence: TaskEvidence) -> Judgement | None:
    """Its own lines are data, fixtures or exports."""
    task = evidence.task
    change = evidence.ownership.change
    named = evidence.ownership.places.files_of(task)
    passages = evidence.work.passages
    paths = {passage.path for passage in passages}
    beside_them = (target for path in paths for target in evidence.ownership.fits.in_file(path))
    if not paths or any(isinstance(target, Piece) and target.is_function for target in beside_them):
        return None
    kinds = {change.files[path].kind for path in paths}
    is_named_data = {kind_of(name) for name in task.part.title_paths} == {"config"}
    is_data = kinds == {"config"} and (is_named_data or not task.part.is_plain)
    is_fixture = task.writes_tests and kinds <= {"prose", "config", "support"}
    only_exports = not evidence.work.pieces and all(map(is_for_exports, paths))
    if is_data or (paths <= named.keys() and (is_fixture or only_exports or _may_ask_for_no_behaviour(task))):
        return _present_in(passages)
    return None


def _why_its_files_cannot_be_tried(evidence: TaskEvidence) -> Reason | None:
    ownership = evidence.ownership
    change = ownership.change
    if paths := [*ownership.places.files_of(evidence.task), *(passage.path for passage in evidence.work.passages)]:
        return why_unreadable(paths, change, with_markup=True)
    kinds = ("test", "foreign_test") if evidence.task.writes_tests else CODE_KINDS
    unnamed = [path for path in ownership.places.unnamed_work if change.files[path].kind in kinds]
    reason = why_unreadable(unnamed, change, with_markup=not change.pieces)
    return because("may_be_elsewhere", reason=reason) if reason else None


def row_with_nothing_to_try(evidence: TaskEvidence) -> Judgement:
    """For a task that was taken to ask for code or tests."""
    change = evidence.ownership.change
    work = evidence.work
    gap = evidence.row_for_gap()
    if gap is None and (reason := _why_its_files_cannot_be_tried(evidence)):
        return unknown(reason, needs_a_word=True)
    if row := _as_declarations(evidence) or _as_files(evidence):
        return gap or row
    if evidence.task.logged_links.get("own") and not work.pieces and not work.tests:
        return unknown(because("logged_work_has_gone"), may_point=True)
    if not change.work:
        return unknown(because("done_before_base"), needs_a_word=True)
    if gap:
        return gap._replace(may_point=not gap.needs_a_word)
    if evidence.task.writes_tests:
        return unknown(because("no_own_test"), may_point=True)
    if not change.pieces:
        return unknown(because("no_code_in_change", paths=[file.path for file in change.work]), needs_a_word=True)
    return unknown(because("no_own_code"), may_point=True)
