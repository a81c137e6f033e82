"""Which questions each task needs answered."""

from collections.abc import Sequence
from typing import NamedTuple

from auditor.knockout.concerns.against import is_interface
from auditor.knockout.languages.shape import Removal
from auditor.knockout.model import Change, ChangedTest, Unit
from auditor.knockout.owners.party import Party
from auditor.knockout.run.questions import Answer, CodeQuestion, Question, TestQuestion
from auditor.knockout.wording.naming import own_name

_NAMES_THAT_SHOW_A_MOVE = 3


class Asked(NamedTuple):
    code: dict[Unit, CodeQuestion]
    tests: dict[ChangedTest, TestQuestion]


def _testable(units: Sequence[Unit], change: Change) -> list[Unit]:
    """A new constant cannot be taken out without losing its name, and an empty body has nothing to take out."""
    main = []
    new_statements = []
    for unit in units:
        definition = unit.definition
        if unit.is_function:
            has_nothing = is_interface(unit, change) or (definition.stub is not None and unit.old is None)
            if not has_nothing:
                main.append(unit)
        elif definition.kind != "declaration" and unit.old is not None:
            main.append(unit)
        elif definition.kind == "statement":
            new_statements.append(unit)
    return main or new_statements


def _was_cut_from(helper: Unit, donor: Unit, change: Change) -> bool:
    """Whether a part of the donor only became this new function. That is a move, though both have changed."""
    name = own_name(helper.definition)
    if donor.old is None or helper.old is not None or not helper.is_function or name not in donor.definition.mentions:
        return False
    gained = donor.definition.mentions - donor.old.definition.mentions
    lost = donor.old.definition.mentions - donor.definition.mentions
    was_inside = name in change.gone_names or len(lost & helper.definition.mentions) >= _NAMES_THAT_SHOW_A_MOVE
    return was_inside and gained <= {name}


def _tidied_on_the_way(units: Sequence[Unit], change: Change) -> set[Unit]:
    """Functions that only gave a part up to a helper, in a task that has other code to show for itself."""
    helpers = [unit for unit in units if unit.old is None]
    pairs = [
        (helper, donor) for donor in units if donor.old for helper in helpers if _was_cut_from(helper, donor, change)
    ]
    involved = {unit for pair in pairs for unit in pair}
    return {donor for _, donor in pairs} if len(involved) < len(units) else set()


def is_tried_as_code(party: Party, change: Change) -> bool:
    """A task that only sets something up may still write functions, and then they are what there is to check."""
    if party.writes_code or party.pointed:
        return True
    is_new_function = [unit.is_function and unit.old is None for unit in _testable(party.own, change)]
    return party.ask.kind in ("config", "setup") and any(is_new_function)


class Agenda:
    def __init__(self, parties: Sequence[Party], change: Change) -> None:
        self._parties = parties
        self._change = change
        self._code: dict[tuple[Removal, frozenset[str] | None], CodeQuestion] = {}
        self._tests: dict[ChangedTest, TestQuestion] = {}

    @property
    def questions(self) -> list[Question]:
        """Those that take a run to answer."""
        return [question for question in (*self._code.values(), *self._tests.values()) if question.answer is None]

    def _tests_since_earlier_closures(self, party: Party, unit: Unit) -> frozenset[str] | None:
        """Where another task closed with an earlier text of this function, its tests show nothing of this task."""
        earlier = [other for other in self._parties if other is not party and unit.key in other.logged]
        earlier = [other for other in earlier if other.logged[unit.key] != party.logged.get(unit.key, unit.digest)]
        if not earlier or party.logged.get(unit.key, unit.digest) != unit.digest:
            return None
        old_tests = {item for other in earlier for item in other.logged.items()}
        return frozenset(test.key for test in self._change.tests if (test.key, test.digest) not in old_tests)

    def about_unit(self, unit: Unit, party: Party | None = None, keeps_behaviour: bool = False) -> CodeQuestion:
        old = unit.old
        only_tests = None
        if party and party.step is not None and party.step in unit.steps and party.step != min(unit.steps):
            old = unit.steps[party.step]
        elif party:
            only_tests = self._tests_since_earlier_closures(party, unit)
        if keeps_behaviour or (old and old.definition.digest == unit.digest):
            old = None
        removal = Removal(unit.path, unit.definition, old)
        question = CodeQuestion(removal=removal, is_since_base=old == unit.old, only_tests=only_tests)
        if old is None and unit.definition.returns_constant:
            question.answer = Answer("unnoticed", why=f"{unit.definition.name} only returns a constant")
        return self._code.setdefault((removal, only_tests), question)

    def about_test(self, test: ChangedTest) -> TestQuestion:
        return self._tests.setdefault(test, TestQuestion(test=test))

    def testable(self, units: Sequence[Unit]) -> list[Unit]:
        return _testable(units, self._change)

    def for_party(self, party: Party) -> Asked:
        units: list[Unit] = []
        if is_tried_as_code(party, self._change):
            units = self.testable(party.own) or self.testable(party.shared)
        if party.ask.kind == "refactor":  # its constants keep their values, so only its functions can be checked
            units = [unit for unit in units if unit.is_function and not unit.definition.returns_constant]
        tests = party.own_tests or party.shared_tests
        tests = [test for test in tests if test.old is None] or tests
        unchanged = set(units) if party.ask.kind == "refactor" else _tidied_on_the_way(units, self._change)
        code = {unit: self.about_unit(unit, party, keeps_behaviour=unit in unchanged) for unit in units}
        return Asked(code, {test: self.about_test(test) for test in tests})
