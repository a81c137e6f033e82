from collections.abc import Mapping, Sequence
from typing import NamedTuple

from auditor.knockout.concerns.doubts import doubts
from auditor.knockout.model import Change
from auditor.knockout.owners.party import Party
from auditor.knockout.run.questions import Answer, Question, RedTest
from auditor.model.backing import Backing, Place
from auditor.model.config import Config

NOT_TOLD_APART = "none told apart, so this shows nothing of any one task"


class Verdict(NamedTuple):
    backing: Backing
    at: Place | None = None
    may_point: bool = False


class Context(NamedTuple):
    """What every task of a change is judged against."""

    parties: Sequence[Party]
    change: Change
    config: Config
    red: Sequence[RedTest]
    passed_checks: Mapping[str, bool]

    def others(self, party: Party) -> list[Party]:
        return [other for other in self.parties if other is not party]

    def first_doubt(self, party: Party) -> str | None:
        return next(doubts(party, self.parties, self.change), None)


def unknown(reason: str, may_point: bool = False) -> Verdict:
    return Verdict(Backing("unknown", reason), may_point=may_point)


def answer_to(question: Question) -> Answer:
    return question.answer or Answer("unknown", why="it was not tried")


def and_more(number: int) -> str:
    return f" (and {number - 1:,} more)" if number > 1 else ""


def some_not_checked(number: int) -> str:
    return f"; {number:,} could not be checked" if number else ""
