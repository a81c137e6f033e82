"""Which functions a test is about. Emptying what only sets a test up would fail any test, however hollow."""

import re
from collections.abc import Collection, Mapping, Sequence

from auditor.knockout.languages.conventions import is_constructor
from auditor.knockout.languages.shape import Knockout
from auditor.knockout.measured import TestGoal
from auditor.knockout.model import Part
from auditor.knockout.run.reach import Reach
from auditor.knockout.wording.naming import is_named, own_name
from auditor.knockout.wording.words import stems

_MOST_FUNCTIONS = 6
_FACTORY = re.compile(
    r"_?(?:(?:create|make|build|get|new)_?(?:test_?)?(?:app|application|server|client|engine|container|context|router)"
    r"|set_?up.*|init(?:iali[sz]e)?(?:_.*|(?-i:[A-Z]).*)?|bootstrap.*|configure.*|seed.*)",
    re.IGNORECASE,
)
_ABOUT_SETTING_UP = re.compile(r"factor(?:y|ies)|set-?up|start-?up|creation|initiali[sz]\w+|bootstrap", re.IGNORECASE)


def _reached(goal: TestGoal, reach: Reach, functions: Mapping[str, Knockout]) -> dict[Knockout, bool]:
    """Each function that the test may get to, and whether it does so only while it is set up."""
    cases = reach.cases_of(goal.test.key)
    reached: dict[Knockout, bool] = {}
    for hit in (hit for result in cases for hit in reach.hits_of(result) if hit.probe in functions):
        reached[functions[hit.probe]] = hit.is_set_up and reached.get(functions[hit.probe], True)
    unseen = [functions[hit.probe] for hit in reach.unseen_hits if hit.probe in functions] if cases else []
    if reached:
        unseen = [knockout for knockout in unseen if own_name(knockout.definition) in goal.test.test.mentions]
    return {**dict.fromkeys(unseen, False), **reached}


def _factories(reached: Collection[Knockout], goal: TestGoal) -> set[Knockout]:
    """What builds an app or the like, with the functions that serve only that."""
    factories = {knockout for knockout in reached if _FACTORY.fullmatch(own_name(knockout.definition))}
    called_by_them = {name for knockout in factories for name in knockout.definition.mentions}
    test = goal.test.test
    for knockout in reached:
        name = own_name(knockout.definition)
        is_a_route = any(spelling.startswith("/") for spelling in knockout.definition.called_as)
        is_the_tests_own = is_a_route or name in test.mentions or stems(name) & stems(test.name)
        if name in called_by_them and not is_the_tests_own:
            factories.add(knockout)
    return factories


def _asks_to_test(knockout: Knockout, part: Part | None) -> bool:
    """Whether a task is about this function, though it looks like set-up."""
    words = " ".join([*part.words, *part.names]) if part else ""
    return bool(_ABOUT_SETTING_UP.search(words) or stems(own_name(knockout.definition)) & stems(words))


def _without_set_up(reached: Mapping[Knockout, bool], goal: TestGoal) -> list[Knockout]:
    factories = _factories(reached, goal)
    found = [knockout for knockout in reached if knockout not in factories]
    # A test may do no more than look at what its fixture worked out, or at an object that it has built.
    found = [knockout for knockout in found if not reached[knockout]] or found
    at_work = [knockout for knockout in found if not is_constructor(own_name(knockout.definition))]
    if any(own_name(knockout.definition) in goal.test.test.mentions for knockout in at_work):
        found = at_work
    return found + [knockout for knockout in factories if _asks_to_test(knockout, goal.part)]


def subject_of(goal: TestGoal, reach: Reach, functions: Mapping[str, Knockout]) -> Sequence[Knockout]:
    """The likeliest first. `functions` has the knock-out that empties each function with a probe, by its key."""
    reached = _reached(goal, reach, functions)
    part = goal.part
    subject = [knockout for knockout in reached if part and is_named(knockout.definition, part)]
    # Where a task's own line says which function to test, no other function stands in for it.
    wanted = {call.rpartition(".")[2] for call in part.calls} if part else set()
    if not subject and not (wanted and any(own_name(known.definition) in wanted for known in functions.values())):
        subject = _without_set_up(reached, goal)
    mentions = goal.test.test.mentions

    def likelihood(knockout: Knockout) -> tuple[bool, bool, str]:
        definition = knockout.definition
        return own_name(definition) not in mentions, mentions.isdisjoint(definition.called_as), knockout.key

    return sorted(subject, key=likelihood)[:_MOST_FUNCTIONS]
