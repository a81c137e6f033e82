"""`reopened`: a reviewer said no, and the task was closed again with its work as it was."""

from collections.abc import Iterator

from auditor.knockout.concerns.shape import Sign, Suspect, is_about
from auditor.knockout.model import ChangedTest, Piece
from auditor.model.backing import Links
from auditor.model.reason import because


def _may_be_its_test(test: ChangedTest, suspect: Suspect) -> bool:
    holders = suspect.ownership.holders(test)
    return suspect.task in holders or is_about(test, suspect.work) or (not holders and bool(suspect.work.own))


def _is_as_it_was(closed_with: Links, suspect: Suspect) -> bool:
    work = suspect.work
    logged = {**closed_with.get("shared", {}), **closed_with.get("own", {})}
    tests = [test for test in suspect.ownership.change.tests if _may_be_its_test(test, suspect)]
    its: list[Piece | ChangedTest] = [*(piece for piece in work.pieces if not piece.is_older), *tests]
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
