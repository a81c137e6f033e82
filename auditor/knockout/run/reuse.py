"""Passes findings between one search and the memory of earlier proofs."""

from collections.abc import Callable, Iterable, Sequence

from auditor.knockout.languages.shape import Knockout
from auditor.knockout.measured import Caught, Goal
from auditor.knockout.run.remembered import Remembered
from auditor.knockout.run.search import FailedTest, Search


def earlier_catch(goal: Goal, search: Search, remembered: Remembered) -> Caught | None:
    """Its test must pass with the code today, and still get to it."""
    for knockout in search.knockouts_for(goal):
        for result in remembered.catching(goal, knockout, search.tests_to_try(goal, knockout)):
            if result.keys.isdisjoint(search.hollow_tests):
                return Caught(knockout, result.name)
    return None


def add_earlier_misses(goals: Sequence[Goal], search: Search, remembered: Remembered) -> None:
    for goal in goals:
        for knockout in search.knockouts_for(goal):
            if passing := remembered.passing_without(knockout, search.tests_to_try(goal, knockout)):
                search.record.add_earlier_pass(knockout, passing)


def _unprobed(
    knockouts: Iterable[Knockout], has_switch: Callable[[Knockout], bool], remembered: Remembered
) -> set[str]:
    """A file that is written anew has no probes, so a test may have got to any of its functions."""
    paths = {knockout.path for knockout in knockouts if not has_switch(knockout)}
    return {key for path in paths for key in remembered.functions_in(path)}


def remember_catch(
    goal: Goal, catch: FailedTest, search: Search, has_switch: Callable[[Knockout], bool], remembered: Remembered
) -> None:
    reached: set[str] = set()
    for trial in search.record.trials[catch.failed.id]:
        if trial.request.knockouts and catch.knockout not in trial.request.knockouts:
            continue
        if trial.request.purpose != "baseline":
            reached |= search.reach.may_have_met(catch.failed, trial.hits)
            reached.update(hit.probe for hit in trial.hits if hit.is_set_up)  # tests share what a fixture made
            reached |= _unprobed(trial.request.knockouts, has_switch, remembered)
    remembered.note(goal, catch.knockout, [catch.failed], reached)


def remember_misses(search: Search, has_switch: Callable[[Knockout], bool], remembered: Remembered) -> None:
    for knockout, seen in search.record.passing_tries:
        passed = [result for result in seen.results if result.passed]
        reached = {hit.probe for hit in seen.hits} | _unprobed([knockout], has_switch, remembered)
        remembered.note(None, knockout, passed, reached)
