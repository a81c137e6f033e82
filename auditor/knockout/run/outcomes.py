"""Turns a finished search into each goal's outcome."""

from collections.abc import Iterator

from auditor.knockout.languages.shape import Knockout
from auditor.knockout.measured import (
    Caught,
    CodeGoal,
    Flaky,
    Goal,
    Missed,
    Outcome,
    TestGoal,
    TimedOut,
    Unviable,
    surest,
)
from auditor.knockout.run.confirm import is_on_behaviour
from auditor.knockout.run.record import CaseResult
from auditor.knockout.run.search import FailedTest, Search
from auditor.model.reason import because


def _of_failure(failed: CaseResult) -> Outcome:
    """For one that is not on behaviour."""
    assert failed.failure
    error = failed.failure.error_type
    match failed.failure.kind:
        case "timeout":
            return TimedOut(because("tests_time_out", error=error))
        case "missing_name":
            return Unviable(because("only_a_missing_name", error=error), failed.failure.missing_name)
        case "refused":
            return Unviable(because("only_a_refusal", error=error))
        case "our_crash":
            return Unviable(because("no_empty_value"))
        case _:
            return Unviable(because("tests_do_not_load", error=error))


def _of_attempt(attempt: FailedTest, search: Search) -> Outcome | None:
    failed = attempt.failed
    name = attempt.knockout.definition.name
    if attempt.standing in ("passes", "untried"):
        return None
    if attempt.standing == "flaky":
        return Flaky(because("test_is_flaky", test=failed.name))
    if attempt.standing == "hollow":
        return Missed(because("only_a_hollow_test", name=name, test=failed.name))
    if attempt.standing == "shows_nothing":
        results = (trial.result for trial in search.record.trials[failed.id] if trial.result.failure)
        return _of_failure(next((result for result in results if not is_on_behaviour(result)), failed))
    if attempt.standing == "only_crashes":
        if not failed.tests:  # such as a doctest
            return Unviable(because("failing_test_is_unread", test=failed.name))
        return Missed(because("only_a_crash", name=name, test=failed.name))
    if attempt.on_base == "passes":
        return Missed(because("only_half_a_change_fails", name=name, test=failed.name))
    if attempt.on_base == "shows_nothing":
        return Unviable(because("no_result_on_base", test=failed.name))
    return Flaky(because("failure_is_unconfirmed", test=failed.name))


def _still_passes(goal: Goal, knockout: Knockout) -> Outcome:
    name = knockout.definition.name
    if knockout.kind == "empty" and knockout.definition.constant and not knockout.definition.empty_value:
        return Unviable(because("no_other_value"))
    if isinstance(goal, TestGoal):
        return Missed(because("test_still_passes", test=goal.test.test.name))
    if knockout.kind == "drop" and knockout.definition.is_class:
        return Missed(because("still_pass_as_plain_class", name=name))
    if knockout.kind == "statement":
        return Missed(because("still_pass_without_statements", name=name))
    if knockout.kind in ("drop", "file"):
        return Missed(because("still_pass_without", name=name))
    if knockout.kind != "empty":
        return Missed(because("still_pass_with_old", name=name))
    return Missed(
        because("still_pass_when", name=name, ending=knockout.definition.empty_value or because("is_emptied"))
    )


def _of_knockout(goal: Goal, knockout: Knockout, search: Search) -> Iterator[Outcome]:
    if seen := search.record.faults.get(knockout):
        reason = because("no_result_without_it", fault=seen.fault)
        yield TimedOut(reason) if seen.fault_kind == "cap" else Unviable(reason)
    for failed in search.record.failed_without[knockout].values():
        has_always_failed = search.record.trials[failed.id][0].request.purpose == "baseline"
        if not failed.case.is_test and not has_always_failed:
            yield _of_failure(failed)
    for attempt in search.attempts(goal, knockout):
        if outcome := _of_attempt(attempt, search):
            yield outcome
    if {search.standing(goal, knockout, result) for result in search.tests_to_try(goal, knockout)} == {"untried"}:
        yield Unviable(because("tests_did_not_run"))
    yield _still_passes(goal, knockout)


def outcome_of(goal: Goal, search: Search) -> Outcome | None:
    """None where no test of this search got to the code."""
    if catch := search.catch(goal):
        return Caught(catch.knockout, catch.failed.name)
    knockouts = search.knockouts_for(goal)
    if isinstance(goal, CodeGoal):
        outcomes = [outcome for knockout in knockouts for outcome in _of_knockout(goal, knockout, search)]
        return surest(outcomes) if outcomes else None
    if knockouts:  # the others only stood in, in case the test was about one of them
        return surest(_of_knockout(goal, knockouts[0], search))
    if any(search.reach.hits_of(result) for result in search.reach.cases_of(goal.test.key)):
        return Missed(because("test_has_no_subject", test=goal.test.test.name))
    return None
