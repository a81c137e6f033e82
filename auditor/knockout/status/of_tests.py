"""The backing of a task that asks for tests."""

from collections.abc import Mapping, Sequence

from auditor.knockout.measured import Caught, Missed, Outcome, RedTest, Unnoticed
from auditor.knockout.model import ChangedTest
from auditor.knockout.status.shape import Judgement, TaskEvidence, first_of, with_unchecked
from auditor.model.backing import BackingStatus
from auditor.model.reason import Reason, because

_MANY_TIMES_MORE = 4


def _excused(outcomes: Mapping[ChangedTest, Outcome], caught_count: int) -> list[ChangedTest]:
    """Tests that pass with their subject emptied, and that are honest all the same, since most of the others fail.

    A test of the empty case expects just what an emptied function gives. Among many, a few only show that a call works.
    """
    survivors = [test for test, outcome in outcomes.items() if isinstance(outcome, Missed)]
    if len(survivors) * _MANY_TIMES_MORE <= caught_count:
        return survivors
    asserting = [test for test in survivors if test.test.asserts]
    return asserting if len(asserting) < caught_count else []


def _reds_among(tests: Sequence[ChangedTest], evidence: TaskEvidence) -> dict[ChangedTest, RedTest]:
    by_key = {key: red for red in evidence.measured.red for key in red.keys}
    return {test: by_key[test.key] for test in tests if test.key in by_key}


def row(evidence: TaskEvidence) -> Judgement:
    tests = [goal.test for goal in evidence.goals.tests]
    reds = _reds_among(tests, evidence)  # one case that catches does not make up for another that fails
    outcomes = {goal.test: evidence.outcome_of(goal) for goal in evidence.goals.tests if goal.test not in reds}
    caught = {test: outcome for test, outcome in outcomes.items() if isinstance(outcome, Caught)}
    excused = _excused(outcomes, len(caught))
    failing: dict[ChangedTest, Reason] = {}
    not_checked: dict[ChangedTest, Reason] = {}
    hollow: dict[ChangedTest, Reason] = {}
    for test, red in reds.items():
        (failing if red.is_its_own_fault else not_checked)[test] = because("it_fails", error=red.error_type)
    for test, outcome in outcomes.items():
        if isinstance(outcome, Caught) or test in excused:
            continue
        (hollow if isinstance(outcome, Unnoticed) else not_checked)[test] = outcome.reason
    is_shared = not evidence.work.own_tests

    def as_row(status: BackingStatus, reason: Reason, at: ChangedTest | None = None) -> Judgement:
        untested = [test.place for test in hollow]
        keys = [test.key for test in tests]
        return Judgement(status, reason, at.place if at else None, untested, keys, may_point=is_shared)

    def about_first(status: BackingStatus, reasons: Mapping[ChangedTest, Reason]) -> Judgement:
        first = next(iter(reasons))
        return as_row(status, because("about", name=first.test.name, reason=reasons[first]), first)

    claim = evidence.task.claim
    if claim and claim.red and evidence.measured.red and (failing or not_checked):
        first = next(iter(failing or not_checked))
        return as_row("present", because("written_first", test=first.test.name), first)
    if own_failing := {test: reason for test, reason in failing.items() if evidence.work.answers_for(test)}:
        return about_first("contradicted", own_failing)
    if hollow and not (is_shared and (caught or failing or not_checked)):
        first = next(iter(hollow))
        reason = hollow[first] if first.test.asserts else because("test_asserts_nothing", test=first.test.name)
        reason = first_of(reason, len(hollow))
        if caught:
            reason = because("and_so_many_notice", reason=reason, caught=len(caught), total=len(tests))
        return as_row("untested", reason, first)._replace(is_partly_tested=bool(caught))
    if gap := evidence.row_for_gap():
        return gap._replace(tests=[test.key for test in tests])
    if failing:
        return about_first("unknown", failing)
    if is_shared and caught and not any(map(evidence.may_have_written, tests)):
        return as_row("unknown", because("only_a_guess"))._replace(untested=[], tests=[])
    if is_shared and caught:
        reason = because("shared_tests", caught=len(caught), tests=len(tests))
        if hollow:
            reason = because("and_would_not_fail", reason=reason, places=[test.place for test in hollow])
        shared = as_row("shared", with_unchecked(reason, len(not_checked)))
        return shared._replace(is_proved_together=len(caught) == len(tests) and evidence.has_sharers(tests))
    if not evidence.measured.outcomes:
        return as_row("unknown", because("tests_need_a_run", tests=[test.test.name for test in tests]), tests[0])
    if not_checked:
        return about_first("unknown", not_checked)
    first = next(iter(caught))
    reason = because("fails_when_emptied", test=first.test.name, name=caught[first].knockout.definition.name)
    if excused:
        reason = because("and_so_many_notice", reason=reason, caught=len(caught), total=len(tests))
    return as_row("proved", reason, first)
