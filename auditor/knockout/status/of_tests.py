"""The backing of a task that asks for tests."""

from collections.abc import Mapping, Sequence

from auditor.knockout.model import ChangedTest
from auditor.knockout.owners.party import Party
from auditor.knockout.run.questions import Answer, TestQuestion
from auditor.knockout.status.shape import NOT_TOLD_APART, Context, Verdict, and_more, answer_to, some_not_checked
from auditor.model.backing import Backing, BackingStatus
from auditor.model.phrases import count, join_limited

_MANY_TIMES_MORE = 4


def _with_answer(answers: Mapping[ChangedTest, Answer], *kinds: str) -> list[ChangedTest]:
    return [test for test, answer in answers.items() if answer.kind in kinds]


def _excused(answers: Mapping[ChangedTest, Answer], noticed: Sequence[ChangedTest]) -> list[ChangedTest]:
    """Tests that pass with their functions emptied, and that are honest all the same, since most of the others fail.

    A test of the empty case expects just what an emptied function gives. Among many, a few only show that a call works.
    """
    survivors = _with_answer(answers, "unnoticed")
    if len(survivors) * _MANY_TIMES_MORE <= len(noticed):
        return survivors
    asserting = [test for test in survivors if test.test.asserts]
    return asserting if len(asserting) < len(noticed) else []


def _why_hollow(test: ChangedTest, answer: Answer) -> str:
    if not test.test.asserts:
        return f"{test.test.name} has no assertion that could fail"
    if answer.kind == "unreached":
        return f"{test.test.name} calls no function of the project"
    return f"{test.test.name} still passes when the functions that it calls are emptied"


def verdict_on_tests(party: Party, questions: Mapping[ChangedTest, TestQuestion], context: Context) -> Verdict:
    answers = {test: answer_to(question) for test, question in questions.items()}
    noticed = _with_answer(answers, "noticed")
    failing = _with_answer(answers, "failing")
    not_checked = _with_answer(answers, "unknown", "not_run")
    excused = _excused(answers, noticed)
    hollow = [test for test in _with_answer(answers, "unnoticed", "unreached") if test not in excused]
    is_shared = not party.own_tests

    def verdict(status: BackingStatus, reason: str, at: ChangedTest | None = None) -> Verdict:
        places = [test.place for test in answers]
        backing = Backing(status, reason, places, [test.place for test in hollow], [test.key for test in answers])
        return Verdict(backing, at.place if at else None, may_point=is_shared)

    def about_first(status: BackingStatus, tests: Sequence[ChangedTest]) -> Verdict:
        return verdict(status, f"{tests[0].test.name}: {answers[tests[0]].why}", tests[0])

    was_written_first = party.claim is not None and bool(party.claim.red) and bool(context.red)
    if was_written_first and (failing or not_checked):
        first = (failing or not_checked)[0]
        return verdict("present", f"written first: {first.test.name} fails until its code is there", first)
    if failing and not is_shared:
        return about_first("contradicted", failing)
    if hollow and not is_shared:
        return verdict("untested", _why_hollow(hollow[0], answers[hollow[0]]) + and_more(len(hollow)), hollow[0])
    if doubt := context.first_doubt(party):
        return verdict("unknown", doubt)
    if failing:
        return about_first("unknown", failing)
    if is_shared and (noticed or hollow):
        reason = f"{count(len(answers), 'test')}, {NOT_TOLD_APART}"
        if hollow:
            reason += f"; {join_limited((str(test.place) for test in hollow), 3)} would not fail"
        return verdict("shared", reason + some_not_checked(len(not_checked)))
    if not_checked:
        return about_first("unknown", not_checked)
    reason = f"{noticed[0].test.name} fails when {answers[noticed[0]].why} is emptied"
    if excused:
        reason += f"; {len(noticed):,} of its {len(answers):,} tests notice such a change"
    return verdict("proved", reason, noticed[0])
