from collections.abc import Iterable, Sequence
from typing import NamedTuple

from auditor.knockout.concerns.shape import Sign
from auditor.knockout.model import ChangeTask, Goal, Measured, NotTried, Outcome, Target
from auditor.knockout.owners.goals import Goals
from auditor.knockout.owners.ownership import Ownership, Work
from auditor.knockout.wording.words import stems
from auditor.model.backing import BackingStatus, Place, ProofRule
from auditor.model.reason import Reason, because


class Judgement(NamedTuple):
    """What a report says of one task, before it is put into words. `TaskProof` explains the fields."""

    status: BackingStatus
    reason: Reason
    at: Place | None = None
    untested: Sequence[Place] = ()
    tests: Sequence[str] = ()
    rule: ProofRule | None = None
    overrode: Reason | None = None
    may_vouch: bool = False
    may_point: bool = False
    needs_a_word: bool = False  # no edit is sure to settle it, so --vouch answers it even under `strict`
    is_proved_together: bool = False
    is_left_to_gate: bool = False


class TaskEvidence(NamedTuple):
    """What one task is judged on."""

    task: ChangeTask
    ownership: Ownership
    signs: Sequence[Sign]
    goals: Goals
    measured: Measured

    @property
    def work(self) -> Work:
        return self.ownership.of(self.task)

    def outcome_of(self, goal: Goal) -> Outcome:
        return self.measured.outcomes.get(goal) or NotTried(because("needs_a_run"))

    def is_one_of_several(self, targets: Iterable[Target]) -> bool:
        """Whether it shares some of these with other tasks, and no task is known to have written that.

        Where the others' words are in it and none of this task's are, this task can be told from them.
        """
        for target in targets:
            links = [link for link in self.ownership.links_to(target) if not link.statements]
            if len(links) > 1 and all(link.is_shared for link in links):
                with_words = [link.task for link in links if self._has_words_in(link.task, target)]
                if self.task in with_words or not with_words:
                    return True
        return False

    def _has_words_in(self, task: ChangeTask, target: Target) -> bool:
        return not self.ownership.fits.between(task, target).title_words <= stems(task.part.text.heading)

    def row_for_gap(self) -> Judgement | None:
        """For the first thing that leaves some of the task unchecked."""
        gap = next((sign for sign in self.signs if sign.kind == "gap"), None)
        return Judgement("unknown", gap.reason, gap.at, needs_a_word=gap.needs_a_word) if gap else None


def unknown(reason: Reason, may_point: bool = False, needs_a_word: bool = False) -> Judgement:
    return Judgement("unknown", reason, may_point=may_point, needs_a_word=needs_a_word)


def first_of(reason: Reason, how_many: int) -> Reason:
    return because("and_more", reason=reason, more=how_many - 1) if how_many > 1 else reason


def with_unchecked(reason: Reason, how_many: int) -> Reason:
    return because("and_unchecked", reason=reason, unchecked=how_many) if how_many else reason
