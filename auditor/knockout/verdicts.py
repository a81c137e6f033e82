"""Each task's backing, from what is its own and from what the tests answered."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from auditor.knockout.agenda import Asked, is_tried_as_code
from auditor.knockout.change import Change, ChangedFile, ChangedTest, Unit
from auditor.knockout.doubts import about_files, doubts, why_unreadable
from auditor.knockout.file_kinds import CODE_KINDS, kind_of, stem_of
from auditor.knockout.naming import is_named, own_name
from auditor.knockout.other_work import files_holding_its_work, why_check_is_not_shown
from auditor.knockout.party import Party
from auditor.knockout.questions import Answer, CodeQuestion, Question, RedTest
from auditor.model.backing import Backing, BackingStatus, Place
from auditor.model.config import Config
from auditor.model.phrases import count, join_limited

_UNNOTICED = ("unnoticed", "unreached")
_WORK_NOUNS = {"docs": "docs", "config": "config", "types": "types", "removal": "a removal", "move": "a move"}
_MANY_TIMES_MORE = 4
_DONE_EARLIER = "the change holds none of its work; give --base a commit from before that work"


class Verdict(NamedTuple):
    backing: Backing
    at: Place | None = None
    may_point: bool = False


def _answer(question: Question) -> Answer:
    return question.answer or Answer("unknown", why="it was not tried")


def _short(test_key: str) -> str:
    return test_key.partition("::")[2] or test_key


def _and_more(number: int) -> str:
    return f" (and {number - 1:,} more)" if number > 1 else ""


def why_untested(unit: Unit, question: CodeQuestion) -> str:
    answer = _answer(question)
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


def _why_hollow(test: ChangedTest, answer: Answer) -> str:
    if not test.test.asserts:
        return f"{test.test.name} has no assertion that could fail"
    if answer.kind == "unreached":
        return f"{test.test.name} calls no function of the project"
    return f"{test.test.name} still passes when the functions that it calls are emptied"


class Judge:
    def __init__(
        self,
        parties: Sequence[Party],
        change: Change,
        config: Config,
        red: Sequence[RedTest],
        passed_checks: Mapping[str, bool],
    ) -> None:
        self._parties = parties
        self._change = change
        self._config = config
        self._red = red
        self._passed_checks = passed_checks

    def decide(self, party: Party, asked: Asked) -> Verdict:
        kind = party.ask.kind
        if kind == "manual" and not party.pointed:
            return Verdict(Backing("unknown", "a manual step"))
        if kind == "check" and not party.pointed:
            why = why_check_is_not_shown(party, self._config, self._passed_checks)
            passed = f"it only asks to run a check, and {join_limited(self._passed_checks)} passed"
            return Verdict(Backing("unknown", why) if why else Backing("present", passed))
        if party.is_late and not party.pointed:
            return Verdict(Backing("unknown", _DONE_EARLIER))
        if asked.tests:
            return self._of_tests(party, asked)
        if asked.code:
            return self._failing_test(party) or self._of_code(party, asked)
        if party.writes_tests or is_tried_as_code(party, self._change):
            return self._with_nothing_to_try(party)
        return self._of_other_work(party)

    def _first_doubt(self, party: Party) -> str | None:
        return next(doubts(party, self._parties, self._change), None)

    def _failing_test(self, party: Party) -> Verdict | None:
        changed = {test.key for test in self._change.tests}
        for red in self._red:
            is_new = red.is_written_first or not changed.isdisjoint(red.keys)
            for unit in party.own if is_new and red.is_its_own_fault else ():
                is_called = (unit.path, unit.definition.name) in red.reached
                is_lent = any(unit in other.own for other in self._parties if other is not party)
                if unit.is_function and not is_lent and (is_called or own_name(unit.definition) in red.mentions):
                    reason = f"{_short(red.name)} fails: {red.cause}"
                    return Verdict(Backing("contradicted", reason, [unit.place], [], [red.name]), unit.place)
        return None

    def _of_code(self, party: Party, asked: Asked) -> Verdict:
        answers = {unit: _answer(question) for unit, question in asked.code.items()}
        code = [unit.place for unit in answers]
        noticed = [unit for unit, answer in answers.items() if answer.kind == "noticed"]
        untested = [unit for unit, answer in answers.items() if answer.kind in _UNNOTICED]
        # What only makes a new function reachable cannot fail in any other way than by that function's name.
        new_names = [own_name(unit.definition) for unit in noticed if unit.old is None]
        unknown = [unit for unit, answer in answers.items() if answer.kind == "unknown"]
        unknown = [unit for unit in unknown if not any(name in answers[unit].missing_name for name in new_names)]
        tests = list(dict.fromkeys(answers[unit].test for unit in noticed))
        is_shared = not any(unit in party.own for unit in answers)

        def verdict(status: BackingStatus, reason: str, unit: Unit | None) -> Verdict:
            backing = Backing(status, reason, code, [unit.place for unit in untested], tests)
            return Verdict(backing, unit.place if unit else None, may_point=is_shared)

        has_no_peers = not any(
            unit in other.shared for other in self._parties if other is not party for unit in answers
        )
        if untested and (not is_shared or (has_no_peers and not noticed)):
            reason = why_untested(untested[0], asked.code[untested[0]]) + _and_more(len(untested))
            return verdict("untested", reason, untested[0])
        if doubt := self._first_doubt(party):
            return verdict("unknown", doubt, None)
        if unknown and not (is_shared and (noticed or untested)):
            return verdict("unknown", f"{unknown[0].definition.name}: {answers[unknown[0]].why}", unknown[0])
        if is_shared:
            return verdict("shared", _shared_reason(count(len(code), "function"), untested, unknown), None)
        first = next((unit for unit in noticed if is_named(unit.definition, party.ask)), noticed[0])
        test = _short(answers[first].test)
        if party.ask.kind == "refactor":
            return verdict("present", f"it keeps behaviour, and {test} checks that code", first)
        if all(unit.is_older for unit in noticed):
            return verdict("present", f"its code is older than this change, and {test} checks it", first)
        return verdict("proved", f"{test} fails without this change", first)

    def _of_tests(self, party: Party, asked: Asked) -> Verdict:
        answers = {test: _answer(question) for test, question in asked.tests.items()}
        failing = [test for test, answer in answers.items() if answer.kind == "failing"]
        hollow = [test for test, answer in answers.items() if answer.kind in _UNNOTICED]
        unknown = [test for test, answer in answers.items() if answer.kind in ("unknown", "not_run")]
        noticed = [test for test, answer in answers.items() if answer.kind == "noticed"]
        is_shared = not party.own_tests
        # A test of the empty case expects just what an emptied function gives. Most of the tests must notice.
        survivors = [test for test in hollow if test.test.asserts and answers[test].kind == "unnoticed"]
        if len(hollow) * _MANY_TIMES_MORE <= len(noticed):  # among many, a few only show that nothing is raised
            survivors = [test for test in hollow if answers[test].kind == "unnoticed"]
        if len(survivors) < len(noticed):
            hollow = [test for test in hollow if test not in survivors]

        def verdict(status: BackingStatus, reason: str, test: ChangedTest | None) -> Verdict:
            places = [test.place for test in answers]
            backing = Backing(status, reason, places, [test.place for test in hollow], [test.key for test in answers])
            return Verdict(backing, test.place if test else None, may_point=is_shared)

        if party.claim and party.claim.red and (failing or (unknown and self._red)):
            first = (failing or unknown)[0]
            return verdict("present", f"written first: {first.test.name} fails until its code is there", first)
        if failing and not is_shared:
            return verdict("contradicted", f"{failing[0].test.name}: {answers[failing[0]].why}", failing[0])
        if hollow and not is_shared:
            return verdict("untested", _why_hollow(hollow[0], answers[hollow[0]]) + _and_more(len(hollow)), hollow[0])
        if doubt := self._first_doubt(party):
            return verdict("unknown", doubt, None)
        if failing or (unknown and not (is_shared and noticed)):
            first = (failing or unknown)[0]
            return verdict("unknown", f"{first.test.name}: {answers[first].why}", first)
        if is_shared:
            return verdict("shared", _shared_reason(count(len(answers), "test"), hollow, unknown), None)
        reason = f"{noticed[0].test.name} fails when {answers[noticed[0]].why} is emptied"
        if survivors:
            reason += f"; {len(noticed):,} of its {len(answers):,} tests notice such a change"
        return verdict("proved", reason, noticed[0])

    def _with_nothing_to_try(self, party: Party) -> Verdict:
        change = self._change
        claimed = {path for other in self._parties if other is not party and other.claim for path in other.files}
        kinds = ("test", "foreign_test") if party.writes_tests else CODE_KINDS
        unclaimed = [file.path for file in change.work if file.kind in kinds and file.path not in claimed]
        why = next(about_files(party, self._parties, change), None) or why_unreadable(party.files or unclaimed, change)
        if why:
            return Verdict(Backing("unknown", why))
        if verdict := self._without_behaviour(party):
            doubt = self._first_doubt(party)
            return Verdict(Backing("unknown", doubt)) if doubt else verdict
        if party.links.get("own") and not party.has_code and not party.has_tests:
            return Verdict(Backing("unknown", "what it was closed with is no longer in the change"), may_point=True)
        what = "test" if party.writes_tests else "code"
        if not party.writes_tests and not change.units:
            others = join_limited([file.path for file in change.work], 2)
            reason = f"the change holds no code that can be taken out, only {others}"
            return Verdict(Backing("unknown", reason if others else _DONE_EARLIER))
        reason = self._first_doubt(party) or f"no {what} in the change could be its own"
        return Verdict(Backing("unknown", reason), may_point=True)

    def _without_behaviour(self, party: Party) -> Verdict | None:
        """A task that was taken for code, and turns out to have asked for types, data or fixtures."""
        files = [self._change.files[path] for path in party.files]
        declared = [unit for unit in (*party.own, *party.shared) if not self._is_empty_class(unit)]
        says_where = [unit for unit in declared if unit.path in party.files or is_named(unit.definition, party.ask)]
        says_where += [unit for unit in declared if own_name(unit.definition) in party.ask.words]
        if says_where or (
            declared and (party.ask.kind == "refactor" or party.ask.wants_stub or not party.ask.is_plain)
        ):
            first = (says_where or declared)[0]
            reason = "it adds no behaviour: only types, constants or an interface"
            return Verdict(Backing("present", reason, [unit.place for unit in declared]), first.place)
        is_fixture = party.writes_tests and all(file.kind in ("prose", "config", "support") for file in files)
        is_data = is_fixture or _names_only_data(party, files)
        only_exports = all(stem_of(file.path) in ("__init__", "index") for file in files) and not party.has_code
        asks_no_behaviour = party.ask.kind == "refactor" or not party.ask.is_plain
        is_untaken = not any(unit.path in party.files and unit.is_function for unit in self._change.units)
        if files and (only_exports or asks_no_behaviour or is_data) and is_untaken:
            return _present(party, [file.path for file in files])
        return None

    def _is_empty_class(self, unit: Unit) -> bool:
        definition = unit.definition
        members = (other for other in self._change.units if other.definition.name.startswith(f"{definition.name}."))
        return definition.kind == "declaration" and not definition.mentions - {definition.name} and not any(members)

    def _of_other_work(self, party: Party) -> Verdict:
        if why := next(about_files(party, self._parties, self._change), None):
            return Verdict(Backing("unknown", why))
        if paths := files_holding_its_work(party, self._parties, self._change):
            return _present(party, paths)
        noun = _WORK_NOUNS.get(party.ask.kind, "a set-up")
        return Verdict(Backing("unknown", f"it asks for {noun}, and the change shows none"))


def _names_only_data(party: Party, files: Sequence[ChangedFile]) -> bool:
    """Whether the task says that its work is in data files, such as JSON, and the change has them."""
    says_where = bool(party.ask.work_paths) and all(kind_of(name) == "config" for name in party.ask.work_paths)
    return says_where and all(file.kind == "config" for file in files)


def _present(party: Party, paths: Sequence[str]) -> Verdict:
    places = [Place(path, 1, "") for path in paths]
    return Verdict(Backing("present", f"no new behaviour; its work is in {join_limited(paths, 2)}", places), places[0])


def _shared_reason(what: str, unnoticed: Sequence[Unit | ChangedTest], unknown: Sequence[object]) -> str:
    reason = f"{what}, none told apart, so this shows nothing of any one task"
    if unnoticed:
        places = join_limited((str(found.place) for found in unnoticed), 3)
        reason += f"; no test notices {places}" if isinstance(unnoticed[0], Unit) else f"; {places} would not fail"
    if unknown:
        reason += f"; {len(unknown):,} could not be checked"
    return reason
