"""Whether to send an agent back. No client's own flag or cap is enough everywhere, so the count is ours."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

MOST_REFUSALS = 3


class Refusals(NamedTuple):
    given: int = 0  # since the last progress
    owed: Sequence[str] = ()  # at the latest refusal
    resolved: Sequence[str] = ()  # each counts as progress once, so ticking and clearing in turn comes to an end
    released: Sequence[str] = ()  # what was owed when the agent was let go
    answered_at: float = 0

    @property
    def refused(self) -> bool:
        return self.given > 0


def answer_stop(before: Refusals, owed: Collection[str], just_failed: bool, started_at: float, now: float) -> Refusals:
    """`just_failed`: `finish` has failed on this very content, so asking for it again and again would be futile."""
    if not set(owed).difference(before.released):
        return Refusals(released=list(owed), answered_at=now)
    if started_at < before.answered_at <= now and before.refused:  # began before that answer: the same stop, twice
        return before
    progress = set(before.owed).difference(owed, before.resolved)
    given = 0 if progress else before.given
    if given >= (1 if just_failed else MOST_REFUSALS):
        return Refusals(released=list(owed), answered_at=now)
    return Refusals(given + 1, list(owed), [*before.resolved, *progress], before.released, now)
