"""What counts as a catch. Nothing else decides that."""

import re
from collections.abc import Sequence
from typing import Literal

from auditor.knockout.languages.shape import Knockout
from auditor.knockout.run.record import CaseResult, CaseTrial
from auditor.knockout.wording.naming import own_name

_ORDER = re.compile(r"\++-+\+-*\+")  # what must come before the last failure: `+` is with the code, and `-` without

Standing = Literal[
    "caught",
    "suspected",  # it has failed without the code, and more runs must bear that out
    "passes",
    "only_crashes",  # on our empty value, and not on anything that it checks
    "shows_nothing",  # it fails, and not on behaviour
    "hollow",  # it fails, and such a test is never evidence
    "flaky",
    "untried",
]


def is_on_behaviour(failed: CaseResult) -> bool:
    """Not on a missing name, a build, a cap, a refusal, or a crash that we put there."""
    return failed.failure is not None and failed.failure.kind in ("assertion", "crash")


def _only_crashes(failed: CaseResult, knockout: Knockout, is_test_on_trial: bool) -> bool:
    """An empty value can crash any test that meets it. A real failed assertion outranks our guess that it has none."""
    assert failed.failure
    if failed.failure.kind == "assertion" or knockout.kind in ("revert", "revert_body"):
        return False
    if is_test_on_trial and not failed.mentions(own_name(knockout.definition)):
        return True  # it broke deep inside, which says nothing of what the test looks at
    return not any(located.test.asserts for located in failed.tests)


def _disagree(trials: Sequence[CaseTrial]) -> bool:
    """Whether the test failed with the code, or both passed and failed without it."""
    if any(trial.result.failure for trial in trials if not trial.request.knockouts):
        return True
    return len({trial.result.passed for trial in trials if trial.request.knockouts}) > 1


def needs_its_neighbours(knockout: Knockout, trials: Sequence[CaseTrial]) -> bool:
    """A test whose runs disagree may need those before it in its file. Then no narrowed run of it shows anything."""
    return _disagree(_of_this_knockout(knockout, trials))


def _of_this_knockout(knockout: Knockout, trials: Sequence[CaseTrial]) -> list[CaseTrial]:
    """A run in which anything else was taken out is no part of its evidence."""
    alone = (trial for trial in trials if trial.request.knockouts in ((), (knockout,)))
    return [trial for trial in alone if trial.request.purpose != "control"]


def _follow_the_order(trials: Sequence[CaseTrial]) -> bool:
    """With, without, with, with, without. One outage, however long, cannot give that, nor can taking turns.

    The last two ran the same tests in the same way, so that nothing but the code differs between them.
    """
    order = ""
    last_with_code = trials[0].request
    for trial in trials:
        if not trial.request.knockouts:
            order += "+"
            last_with_code = trial.request
        elif _ORDER.match(order) and trial.request.runs_like(last_with_code):
            return True
        else:
            order += "-"
    return False


def standing_of(knockout: Knockout, trials: Sequence[CaseTrial], is_test_on_trial: bool = False) -> Standing:
    """`trials` are all the runs of one test, in order. Each started on the same files, and met no state of another.

    `is_test_on_trial` is for a task that asks for this very test.
    """
    trials = _of_this_knockout(knockout, trials)
    if _disagree(trials):
        trials = [trial for trial in trials if not trial.request.is_narrow]
    if _disagree(trials):
        return "flaky"
    without_code = [trial.result for trial in trials if trial.request.knockouts]
    if not without_code:
        return "untried"
    if without_code[0].passed:
        return "passes"
    if not all(map(is_on_behaviour, without_code)):
        return "shows_nothing"
    if any(_only_crashes(result, knockout, is_test_on_trial) for result in without_code):
        return "only_crashes"
    return "caught" if _follow_the_order(trials) else "suspected"
