from collections.abc import Sequence
from typing import NamedTuple

from auditor.knockout.concerns.shape import Concern, ConcernKind
from auditor.knockout.model import ChangeTask, Goal, Measured, NotTried, Outcome
from auditor.knockout.owners.goals import Goals
from auditor.knockout.owners.ownership import Ownership, Work
from auditor.model.backing import BackingStatus, Place, ProofRule
from auditor.model.reason import Reason, because


class Judgement(NamedTuple):
    """What a report says of one task, before it is put into words. `TaskProof` explains the fields."""

    status: BackingStatus
    reason: Reason
    at: Place | None = None
    code: Sequence[Place] = ()
    untested: Sequence[Place] = ()
    tests: Sequence[str] = ()
    rule: ProofRule | None = None
    overrode: Reason | None = None
    may_vouch: bool = False
    may_point: bool = False
    is_left_to_gate: bool = False


class TaskEvidence(NamedTuple):
    """What one task is judged on."""

    task: ChangeTask
    ownership: Ownership
    concerns: Sequence[Concern]
    goals: Goals
    measured: Measured

    @property
    def work(self) -> Work:
        return self.ownership.of(self.task)

    def outcome_of(self, goal: Goal) -> Outcome:
        return self.measured.outcomes.get(goal) or NotTried(because("needs_a_run"))

    def doubt(self, kind: ConcernKind | None = None) -> Concern | None:
        """The first concern that keeps the task from counting as shown."""
        doubts = (concern for concern in self.concerns if not concern.rule)
        return next((concern for concern in doubts if kind in (None, concern.kind)), None)


def unknown(reason: Reason, may_point: bool = False) -> Judgement:
    return Judgement("unknown", reason, may_point=may_point)


def first_of(reason: Reason, how_many: int) -> Reason:
    return because("and_more", reason=reason, more=how_many - 1) if how_many > 1 else reason


def with_unchecked(reason: Reason, how_many: int) -> Reason:
    return because("and_unchecked", reason=reason, unchecked=how_many) if how_many else reason
