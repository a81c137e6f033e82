"""The backing of a task whose code was taken out."""

from collections.abc import Collection, Mapping

from auditor.knockout.languages.file_kinds import stem_of
from auditor.knockout.model import Caught, ChangedTest, Outcome, Piece, RedTest, Unnoticed, Unviable
from auditor.knockout.owners.ownership import Work
from auditor.knockout.plan import worth_trying
from auditor.knockout.status.shape import Judgement, TaskEvidence, first_of, with_unchecked
from auditor.knockout.wording.naming import is_named, own_name, stems
from auditor.model.backing import BackingStatus
from auditor.model.reason import Reason, because


def _without_file(test_key: str) -> str:
    return test_key.partition("::")[2] or test_key


def _called_by(red: RedTest, work: Work) -> list[Piece]:
    """The task's functions that a failing test names, and then those that it only gets to."""
    functions = [piece for piece in work.own if piece.is_function]
    named = [piece for piece in functions if own_name(piece.definition) in red.mentions]
    return named + [piece for piece in functions if piece.key in red.reached]


def _for_failing_test(evidence: TaskEvidence) -> Judgement | None:
    ownership = evidence.ownership
    for red in evidence.measured.red:
        others = [ownership.of(other) for other in ownership.others(evidence.task)]
        is_new = red.is_written_first or any(test.key in red.keys for test in ownership.change.tests)
        called = [piece for piece in _called_by(red, evidence.work) if not any(piece in work.own for work in others)]
        if not (is_new and red.is_its_own_fault and called):
            continue
        # A test that runs through the code of several tasks is the own test only of those that it names.
        is_named_by_it = own_name(called[0].definition) in red.mentions
        is_alone = not any(_called_by(red, work) for work in others)
        if is_named_by_it or is_alone or red.is_written_first:
            reason = because("own_test_fails", test=_without_file(red.name), error=red.error_type)
            return Judgement("contradicted", reason, called[0].place, [called[0].place], tests=[red.name])
    return None


def _not_checked(outcomes: Mapping[Piece, Outcome], caught: Mapping[Piece, Caught]) -> dict[Piece, Reason]:
    """Code that only hands a new function on can fail in no other way than by that function's missing name."""
    new_names = {own_name(piece.definition) for piece in caught if piece.is_new}
    found = {}
    for piece, outcome in outcomes.items():
        only_hands_on = isinstance(outcome, Unviable) and outcome.missing_name in new_names
        if not isinstance(outcome, Caught | Unnoticed) and not only_hands_on:
            found[piece] = outcome.reason
    return found


def _when_all_is_caught(evidence: TaskEvidence, caught: Mapping[Piece, Caught]) -> tuple[BackingStatus, Reason, Piece]:
    first = next((piece for piece in caught if is_named(piece.definition, evidence.task.part)), next(iter(caught)))
    test = _without_file(caught[first].test)
    if evidence.task.part.kind == "refactor":
        return "present", because("refactoring_is_checked", test=test), first
    if all(piece.is_older for piece in caught):
        return "present", because("older_code_is_checked", test=test), first
    return "proved", because("fails_without_change", test=test), first


def _before_any_run(evidence: TaskEvidence, pieces: list[Piece]) -> tuple[Reason, list[str]]:
    """With the changed tests that name its code."""
    names = {own_name(piece.definition) for piece in pieces}
    tests = [test.key for test in evidence.ownership.change.tests if not names.isdisjoint(test.test.mentions)]
    reason = because("code_needs_a_run", code=[piece.definition.name for piece in pieces])
    if tests:
        reason = because("and_named_by", reason=reason, tests=list(map(_without_file, tests)))
    return reason, tests


def _browser_test_of(evidence: TaskEvidence, pieces: Collection[Piece]) -> ChangedTest | None:
    """One of the change that is the task's own, or that speaks of the same thing. Such a test names no function."""
    subject = stems(" ".join([evidence.task.title, *(piece.definition.name for piece in pieces)]))
    for test in evidence.ownership.change.tests:
        shares_a_word = not subject.isdisjoint(stems(f"{stem_of(test.path)} {test.test.name}"))
        if test.test.browser_suite and (test in evidence.work.tests or shares_a_word):
            return test
    return None


def row(evidence: TaskEvidence) -> Judgement:
    if contradicted := _for_failing_test(evidence):
        return contradicted
    outcomes = {goal.piece: evidence.outcome_of(goal) for goal in evidence.goals.code}
    caught = {piece: outcome for piece, outcome in outcomes.items() if isinstance(outcome, Caught)}
    untested = {piece: outcome.reason for piece, outcome in outcomes.items() if isinstance(outcome, Unnoticed)}
    not_checked = _not_checked(outcomes, caught)
    is_shared = outcomes.keys().isdisjoint(evidence.work.own)
    its_code = worth_trying(evidence.work.shared if is_shared else evidence.work.own, evidence.ownership.change)

    def as_row(status: BackingStatus, reason: Reason, at: Piece | None = None) -> Judgement:
        code = [piece.place for piece in dict.fromkeys([*outcomes, *its_code])]
        tests = list(dict.fromkeys(outcome.test for outcome in caught.values()))
        missed = [piece.place for piece in untested]
        return Judgement(status, reason, at.place if at else None, code, missed, tests, may_point=is_shared)

    if evidence.measured.outcomes and not caught and (test := _browser_test_of(evidence, outcomes)):
        reason = because("only_a_browser_test", suite=test.test.browser_suite, test=test.key)
        return as_row("unknown", reason, next(iter(outcomes)))._replace(untested=[], tests=[test.key])
    # If no other task could own what is left, and no test notices any of it, it does not matter which part is whose.
    has_peers = any(other is not evidence.task for piece in outcomes for other in evidence.ownership.holders(piece))
    if untested and (not is_shared or not (has_peers or caught)):
        first = next(iter(untested))
        return as_row("untested", first_of(untested[first], len(untested)), first)
    if doubt := evidence.doubt():
        return as_row("unknown", doubt.reason)._replace(at=doubt.at)
    if is_shared and (caught or untested):
        reason = because("shared_code", pieces=len(outcomes))
        if untested:
            reason = because("and_unnoticed", reason=reason, places=[piece.place for piece in untested])
        return as_row("shared", with_unchecked(reason, len(not_checked)))
    if not evidence.measured.outcomes:
        reason, tests = _before_any_run(evidence, list(outcomes))
        return as_row("unknown", reason, next(iter(outcomes)))._replace(tests=tests)
    if not_checked:
        first = next(iter(not_checked))
        return as_row("unknown", because("about", name=first.definition.name, reason=not_checked[first]), first)
    return as_row(*_when_all_is_caught(evidence, caught))
