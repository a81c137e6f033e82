"""`reopened`: a reviewer said no, and the task was closed again with its work as it was."""

from collections.abc import Iterator, Sequence

from auditor.knockout.concerns.shape import Sign, Suspect, is_about
from auditor.knockout.model import ChangedTest, Piece
from auditor.knockout.wording.naming import is_named, own_name
from auditor.model.backing import Links
from auditor.model.reason import because


def _may_be_its_test(test: ChangedTest, suspect: Suspect) -> bool:
    """One that is about no task's code by name may get to this task's all the same."""
    ownership = suspect.ownership
    holders = ownership.holders(test)
    names_its_code = any(own_name(piece.definition) in test.test.mentions for piece in suspect.work.pieces)
    if suspect.task in holders or names_its_code:
        return True
    is_anothers = bool(holders) or any(is_about(test, ownership.of(task)) for task in ownership.tasks)
    return not is_anothers and bool(suspect.work.own)


def _bears_on(piece: Piece, closed_with: Sequence[Piece], suspect: Suspect) -> bool:
    """An edit of some other old function falls in the task's turn too, and is no answer to the reviewer."""
    if piece.is_new or piece in closed_with or is_named(piece.definition, suspect.task.part):
        return True
    names = {own_name(other.definition) for other in closed_with}
    is_used = any(own_name(piece.definition) in other.definition.mentions for other in closed_with)
    return is_used or not names.isdisjoint(piece.definition.mentions) or not closed_with


def _is_as_it_was(closed_with: Links, suspect: Suspect) -> bool:
    work = suspect.work
    logged = {**closed_with.get("shared", {}), **closed_with.get("own", {})}
    tests = [test for test in suspect.ownership.change.tests if _may_be_its_test(test, suspect)]
    old_pieces = [piece for piece in suspect.ownership.change.pieces if piece.key in logged]
    used = {name for piece in old_pieces for name in piece.definition.mentions}
    helpers = [piece for piece in suspect.ownership.unowned if own_name(piece.definition) in used]
    pieces = [piece for piece in work.pieces if not piece.is_older and _bears_on(piece, old_pieces, suspect)]
    its: list[Piece | ChangedTest] = [*pieces, *helpers, *tests]
    has_same_code = all(logged.get(target.key) == target.digest for target in its)
    has_same_text = closed_with.get("passages", {}) == work.digests_of_passages
    return has_same_code and has_same_text and bool(its or work.digests_of_passages)


def of_task(suspect: Suspect) -> Iterator[Sign]:
    claim = suspect.task.claim
    if claim is None or claim.reopening is None:
        return
    reason, closed_with = claim.reopening
    if _is_as_it_was(closed_with, suspect):
        yield Sign("reopened", because("closed_again_unchanged", words=reason))
    else:
        yield Sign("reopened", because("was_reopened", words=reason), is_note=True)
