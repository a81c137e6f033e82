from collections.abc import Iterable, Sequence
from typing import NamedTuple

from auditor.knockout.concerns.shape import Sign
from auditor.knockout.measured import Goal, Measured, NotTried, Outcome
from auditor.knockout.model import ChangeTask, Target
from auditor.knockout.owners.goals import Goals
from auditor.knockout.owners.ownership import Ownership, Work
from auditor.knockout.wording.words import stems
from auditor.model.backing import BackingStatus, Place, ProofRule
from auditor.model.reason import Reason, because


class Judgement(NamedTuple):
    """What a report says of one task, before it is put into words. See `TaskProof` and `Backing` for the fields."""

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
    is_partly_tested: bool = False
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

    def may_have_written(self, target: Target) -> bool:
        """Of something that it shares. Where a heading names it for several tasks, some of its words must be there."""
        links = [link for link in self.ownership.links_to(target) if not link.statements]
        if owners := [link for link in links if not link.is_shared]:
            return all(link.strength == "matched" for link in owners)  # words alone do not show who wrote all of it
        if self.work.links[target].rule != "named_above":
            return True
        return self._has_words_in(self.task, target) or not any(self._has_words_in(link.task, target) for link in links)

    def _has_words_in(self, task: ChangeTask, target: Target) -> bool:
        return not self.ownership.fits.between(task, target).title_words <= stems(task.part.text.heading)

    def has_sharers(self, targets: Iterable[Target]) -> bool:
        return any(sum(link.is_shared for link in self.ownership.links_to(target)) > 1 for target in targets)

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
