"""What we ask of the tests, and what they can answer."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from auditor.knockout.languages.shape import Removal
from auditor.knockout.model import ChangedTest

AnswerKind = Literal["noticed", "failing", "unknown", "unnoticed", "unreached", "not_run"]
# Of the answers of several checks or runs, the first of these stands.
_SUREST_FIRST: tuple[AnswerKind, ...] = ("noticed", "failing", "unknown", "unnoticed", "unreached", "not_run")


class Answer(NamedTuple):
    kind: AnswerKind
    test: str = ""  # that noticed
    why: str = ""  # for `unknown` and `failing`, the cause. For a test that noticed, the function that was emptied.
    missing_names: Collection[str] = ()  # the functions in question whose names were gone, if tests failed only on that
    is_left_to_gate: bool = False  # no altered code could run here


@dataclass(eq=False)
class Question:
    answer: Answer | None = None

    @property
    def is_open(self) -> bool:
        return self.answer is None or self.answer.kind not in ("noticed", "failing")

    @property
    def is_unnoticed(self) -> bool:
        return self.answer is not None and self.answer.kind in ("unnoticed", "unreached")

    @property
    def puts_base_back(self) -> bool:
        return False

    def offer(self, answer: Answer) -> None:
        if self.answer is None or _SUREST_FIRST.index(answer.kind) < _SUREST_FIRST.index(self.answer.kind):
            self.answer = answer


@dataclass(eq=False, kw_only=True)
class CodeQuestion(Question):
    """Does a test fail when this is taken out?"""

    removal: Removal
    is_since_base: bool = True  # whether its old text is the base's, and not that of a step in between
    only_tests: Collection[str] | None = None  # where older tests are known to be about another task's work

    @property
    def puts_base_back(self) -> bool:
        return self.removal.old is not None and self.is_since_base


@dataclass(eq=False, kw_only=True)
class TestQuestion(Question):
    """Does this test fail when a function that it calls is emptied?"""

    test: ChangedTest


def putting_base_back(questions: Iterable[Question]) -> list[CodeQuestion]:
    return [question for question in questions if isinstance(question, CodeQuestion) and question.puts_base_back]


class RedTest(NamedTuple):
    """A test that fails with nothing taken out."""

    name: str
    keys: Collection[str]  # of the tests that it stands for
    mentions: Collection[str]
    reached: Collection[tuple[str, str]]  # the path and name of each function that it got to
    error_type: str
    is_its_own_fault: bool  # and not that of a missing package or service
    is_written_first: bool = False


@dataclass
class LabReport:
    """What was found besides the answers, which are in the questions."""

    red: list[RedTest] = field(default_factory=list)
    passed_checks: dict[str, bool] = field(default_factory=dict)
    not_run: list[ChangedTest] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    timed_out: bool = False
