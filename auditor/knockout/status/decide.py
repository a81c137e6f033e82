"""Each task's backing, from what is its own and from what the tests answered."""

from auditor.knockout.owners.party import Party
from auditor.knockout.status.agenda import Asked, is_tried_as_code
from auditor.knockout.status.of_code import verdict_on_code
from auditor.knockout.status.of_no_code import DONE_EARLIER, verdict_on_other_work, verdict_with_nothing_to_try
from auditor.knockout.status.of_tests import verdict_on_tests
from auditor.knockout.status.other_work import why_check_is_not_shown
from auditor.knockout.status.shape import Context, Verdict, unknown
from auditor.model.backing import Backing
from auditor.model.phrases import join_limited


def _verdict_on_check(party: Party, context: Context) -> Verdict:
    if why := why_check_is_not_shown(party, context.config, context.passed_checks):
        return unknown(why)
    return Verdict(Backing("present", f"it only asks to run a check, and {join_limited(context.passed_checks)} passed"))


def decide(party: Party, asked: Asked, context: Context) -> Verdict:
    if not party.pointed:
        if party.ask.kind == "manual":
            return unknown("a manual step")
        if party.ask.kind == "check":
            return _verdict_on_check(party, context)
        if party.is_late:
            return unknown(DONE_EARLIER)
    if asked.tests:
        return verdict_on_tests(party, asked.tests, context)
    if asked.code:
        return verdict_on_code(party, asked.code, context)
    if party.writes_tests or is_tried_as_code(party, context.change):
        return verdict_with_nothing_to_try(party, context)
    return verdict_on_other_work(party, context)
