"""The backing of a task whose code was taken out."""

from collections.abc import Collection, Mapping

from auditor.knockout.languages.file_kinds import stem_of
from auditor.knockout.measured import Caught, CodeGoal, Outcome, Unnoticed, Unviable
from auditor.knockout.model import ChangedTest, Piece
from auditor.knockout.status import failing_tests
from auditor.knockout.status.failing_tests import without_file
from auditor.knockout.status.shape import Judgement, TaskEvidence, first_of, with_unchecked
from auditor.knockout.wording.naming import is_named, own_name
from auditor.knockout.wording.words import stems
from auditor.model.backing import BackingStatus, Place
from auditor.model.reason import Reason, because


def _not_checked(outcomes: Mapping[Piece, Outcome], caught: Mapping[Piece, Caught]) -> dict[Piece, Reason]:
    """Code that only hands a new function on can fail in no other way than by that function's missing name."""
    new_names = {own_name(piece.definition) for piece in caught if piece.is_new}
    found = {}
    for piece, outcome in outcomes.items():
        only_hands_on = isinstance(outcome, Unviable) and outcome.missing_name in new_names
        if not isinstance(outcome, Caught | Unnoticed) and not only_hands_on:
            found[piece] = outcome.reason
    return found


def _counted(pieces: Collection[Piece]) -> Reason:
    if all(piece.is_function for piece in pieces):
        return because("so_many_functions", number=len(pieces))
    return because("so_many_pieces", number=len(pieces))


def _when_all_is_caught(evidence: TaskEvidence, caught: Mapping[Piece, Caught]) -> tuple[BackingStatus, Reason, Piece]:
    first = next((piece for piece in caught if is_named(piece.definition, evidence.task.part)), next(iter(caught)))
    test = without_file(caught[first].test)
    if evidence.task.part.kind == "refactor":
        return "present", because("refactoring_is_checked", test=test), first
    if all(piece.is_older for piece in caught):
        return "present", because("older_code_is_checked", test=test), first
    reason = because("fails_without_change", test=test)
    if caught[first].knockout.kind == "statement":
        reason = because("fails_without_statements", test=test, name=first.definition.name)
    if len(caught) > 1:
        reason = because("and_all_are_noticed", reason=reason, pieces=_counted(caught))
    return "proved", reason, first


def _before_any_run(evidence: TaskEvidence, pieces: list[Piece]) -> tuple[Reason, list[str]]:
    """With the changed tests that name its code."""
    names = {own_name(piece.definition) for piece in pieces}
    tests = list(dict.fromkeys(test.key for name in sorted(names) for test in evidence.ownership.tests_naming(name)))
    reason = because("code_needs_a_run", code=[piece.definition.name for piece in pieces])
    if tests:
        reason = because("and_named_by", reason=reason, tests=list(map(without_file, tests)))
    return reason, tests


def _browser_test_of(evidence: TaskEvidence, pieces: Collection[Piece]) -> ChangedTest | None:
    """One of the change that is the task's own, or that speaks of the same thing. Such a test names no function."""
    subject = stems(" ".join([evidence.task.title, *(piece.definition.name for piece in pieces)]))
    for test in evidence.ownership.change.tests:
        shares_a_word = not subject.isdisjoint(stems(f"{stem_of(test.path)} {test.test.name}"))
        if test.test.browser_suite and (test in evidence.work.tests or shares_a_word):
            return test
    return None


def _place_of(goal: CodeGoal) -> Place:
    """Of its first statement, where only some are taken out."""
    line = min(goal.knockouts[0].lines, default=goal.piece.definition.line)
    return Place(goal.piece.path, line, goal.piece.definition.name)


def row(evidence: TaskEvidence) -> Judgement:
    if contradicted := failing_tests.row(evidence):
        return contradicted
    outcomes = {goal.piece: evidence.outcome_of(goal) for goal in evidence.goals.code}
    places = {goal.piece: _place_of(goal) for goal in evidence.goals.code}
    caught = {piece: outcome for piece, outcome in outcomes.items() if isinstance(outcome, Caught)}
    untested = {piece: outcome.reason for piece, outcome in outcomes.items() if isinstance(outcome, Unnoticed)}
    not_checked = _not_checked(outcomes, caught)
    is_shared = outcomes.keys() <= set(evidence.work.shared)
    is_data = any(goal.loaded_by for goal in evidence.goals.code)

    def as_row(status: BackingStatus, reason: Reason, at: Piece | None = None) -> Judgement:
        tests = list(dict.fromkeys(outcome.test for outcome in caught.values()))
        missed = [places[piece] for piece in untested]
        return Judgement(
            status, reason, places[at] if at else None, missed, tests, may_point=is_shared, needs_a_word=is_data
        )

    if evidence.measured.outcomes and not caught and (test := _browser_test_of(evidence, outcomes)):
        reason = because("only_a_browser_test", suite=test.test.browser_suite, test=test.key)
        return as_row("unknown", reason, next(iter(outcomes)))._replace(
            untested=[], tests=[test.key], needs_a_word=True
        )
    # If no test notices any of what may be its code, it does not matter which part is whose.
    if untested and not (is_shared and (caught or not_checked)):
        first = next(iter(untested))
        reason = first_of(untested[first], len(untested))
        if is_shared:
            reason = because("none_that_may_be_its_own", reason=reason)
        elif caught:
            reason = because("notice_only_some", caught=len(caught), pieces=_counted(outcomes), reason=reason)
        return as_row("untested", reason, first)._replace(is_partly_tested=bool(caught))
    if gap := evidence.row_for_gap():
        return gap._replace(untested=as_row("unknown", gap.reason).untested)
    if not evidence.measured.outcomes:
        reason, tests = _before_any_run(evidence, list(outcomes))
        return as_row("unknown", reason, None if is_shared else next(iter(outcomes)))._replace(tests=tests)
    if is_shared and caught and not any(map(evidence.may_have_written, outcomes)):
        return as_row("unknown", because("only_a_guess"))._replace(untested=[], tests=[])
    if is_shared and caught:
        reason = because("shared_code", caught=len(caught), pieces=_counted(outcomes))
        if untested:
            reason = because("and_unnoticed", reason=reason, places=[places[piece] for piece in untested])
        is_proved_together = len(caught) == len(outcomes) and evidence.has_sharers(outcomes)
        return as_row("shared", with_unchecked(reason, len(not_checked)))._replace(
            is_proved_together=is_proved_together
        )
    if not_checked:
        first = next(iter(not_checked))
        return as_row("unknown", because("about", name=first.definition.name, reason=not_checked[first]), first)
    return as_row(*_when_all_is_caught(evidence, caught))
