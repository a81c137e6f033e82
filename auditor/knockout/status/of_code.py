"""The backing of a task whose code was taken out."""

from collections.abc import Mapping, Sequence

from auditor.knockout.change.doctests import some_check_runs_doctests
from auditor.knockout.model import Unit
from auditor.knockout.owners.party import Party
from auditor.knockout.run.questions import Answer, CodeQuestion, RedTest
from auditor.knockout.status.shape import NOT_TOLD_APART, Context, Verdict, and_more, answer_to, some_not_checked
from auditor.knockout.wording.naming import is_named, own_name
from auditor.model.backing import Backing, BackingStatus
from auditor.model.phrases import count, join_limited


def _without_file(test_key: str) -> str:
    return test_key.partition("::")[2] or test_key


def _called_by(red: RedTest, party: Party) -> list[Unit]:
    """The task's functions that a failing test names, and then those that it only gets to."""
    functions = [unit for unit in party.own if unit.is_function]
    named = [unit for unit in functions if own_name(unit.definition) in red.mentions]
    return named + [unit for unit in functions if (unit.path, unit.definition.name) in red.reached]


def _failing_test_of(party: Party, context: Context) -> Verdict | None:
    changed_tests = {test.key for test in context.change.tests}
    others = context.others(party)
    for red in context.red:
        is_new = red.is_written_first or not changed_tests.isdisjoint(red.keys)
        called = [unit for unit in _called_by(red, party) if not any(unit in other.own for other in others)]
        if not (is_new and red.is_its_own_fault and called):
            continue
        # A test that runs through the code of several tasks is the own test only of those that it names.
        is_named_by_it = own_name(called[0].definition) in red.mentions
        is_alone = not any(_called_by(red, other) for other in others)
        if is_named_by_it or is_alone or red.is_written_first:
            place = called[0].place
            reason = f"{_without_file(red.name)} fails with {red.error_type}"
            return Verdict(Backing("contradicted", reason, [place], [], [red.name]), place)
    return None


def _why_untested(unit: Unit, question: CodeQuestion) -> str:
    answer = answer_to(question)
    name = unit.definition.name
    if answer.why:
        return answer.why
    if answer.kind == "unreached":
        return f"no test calls {name}" if unit.is_function else f"no test loads {unit.path}"
    if question.removal.old:
        return f"the tests still pass with the old {name}"
    if unit.is_function:
        return f"the tests still pass when {name} {unit.definition.empty_value or 'is emptied'}"
    return f"the tests still pass without {name}"


def _not_checked(answers: Mapping[Unit, Answer], noticed: Sequence[Unit]) -> list[Unit]:
    """Code that only hands a new function on can fail in no other way than by that function's missing name."""
    new_names = [own_name(unit.definition) for unit in noticed if unit.old is None]
    found = []
    for unit, answer in answers.items():
        only_hands_on = any(name in answer.missing_names for name in new_names)
        if answer.kind == "unknown" and not only_hands_on:
            found.append(unit)
    return found


def _when_all_is_noticed(party: Party, noticed: Sequence[Unit], test: str) -> tuple[BackingStatus, str]:
    if party.ask.kind == "refactor":
        return "present", f"it keeps behaviour, and {test} checks that code"
    if all(unit.is_older for unit in noticed):
        return "present", f"its code is older than this change, and {test} checks it"
    return "proved", f"{test} fails without this change"


def _answer_on(unit: Unit, question: CodeQuestion, context: Context) -> Answer:
    is_in_doctests = unit.path.endswith(".rs") and own_name(unit.definition) in context.change.in_doctests
    if question.is_unnoticed and is_in_doctests and not some_check_runs_doctests(context.config):
        return Answer("unknown", why="only a doctest may check it, and no check runs `cargo test --doc`")
    return answer_to(question)


def verdict_on_code(party: Party, questions: Mapping[Unit, CodeQuestion], context: Context) -> Verdict:
    if contradiction := _failing_test_of(party, context):
        return contradiction
    answers = {unit: _answer_on(unit, question, context) for unit, question in questions.items()}
    noticed = [unit for unit, answer in answers.items() if answer.kind == "noticed"]
    untested = [unit for unit, answer in answers.items() if answer.kind in ("unnoticed", "unreached")]
    not_checked = _not_checked(answers, noticed)
    is_shared = answers.keys().isdisjoint(party.own)

    def verdict(status: BackingStatus, reason: str, at: Unit | None = None) -> Verdict:
        code = [unit.place for unit in answers]
        tests = list(dict.fromkeys(answers[unit].test for unit in noticed))
        backing = Backing(status, reason, code, [unit.place for unit in untested], tests)
        return Verdict(backing, at.place if at else None, may_point=is_shared)

    # If no other task could own what is left, and no test notices any of it, it does not matter which part is whose.
    has_peers = any(not answers.keys().isdisjoint(other.shared) for other in context.others(party))
    is_untested_either_way = not has_peers and not noticed
    if untested and (not is_shared or is_untested_either_way):
        first = untested[0]
        return verdict("untested", _why_untested(first, questions[first]) + and_more(len(untested)), first)
    if doubt := context.first_doubt(party):
        return verdict("unknown", doubt)
    if is_shared and (noticed or untested):
        reason = f"{count(len(answers), 'function')}, {NOT_TOLD_APART}"
        if untested:
            reason += f"; no test notices {join_limited((str(unit.place) for unit in untested), 3)}"
        return verdict("shared", reason + some_not_checked(len(not_checked)))
    if not_checked:
        first = not_checked[0]
        return verdict("unknown", f"{first.definition.name}: {answers[first].why}", first)
    first = next((unit for unit in noticed if is_named(unit.definition, party.ask)), noticed[0])
    status, reason = _when_all_is_noticed(party, noticed, _without_file(answers[first].test))
    return verdict(status, reason, first)
