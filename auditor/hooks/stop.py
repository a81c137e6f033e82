"""Whether to send an agent back. No client's own flag or cap is enough everywhere, so the count is ours."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

MOST_REFUSALS = 3


class Refusals(NamedTuple):
    given: int = 0  # since the last progress
    unclosed: Sequence[str] = ()  # at the latest refusal
    resolved: Sequence[str] = ()  # each counts as progress once, so ticking and clearing in turn comes to an end
    released: Sequence[str] = ()  # what was unclosed when the agent was let go
    answered_at: float = 0

    @property
    def refused(self) -> bool:
        return self.given > 0


def answer_stop(
    before: Refusals, unclosed: Collection[str], just_failed: bool, started_at: float, now: float
) -> Refusals:
    """`just_failed`: `finish` has failed on this very content, so asking for it again and again would be futile."""
    let_go = Refusals(released=list(unclosed), answered_at=now)
    if set(unclosed).issubset(before.released):
        return let_go
    is_same_stop = started_at < before.answered_at <= now  # this call began before that answer was given
    if is_same_stop and before.refused:
        return before
    progress = set(before.unclosed).difference(unclosed, before.resolved)
    given = 0 if progress else before.given
    most_refusals = 1 if just_failed else MOST_REFUSALS
    if given >= most_refusals:
        return let_go
    return Refusals(
        given=given + 1,
        unclosed=list(unclosed),
        resolved=[*before.resolved, *progress],
        released=before.released,
        answered_at=now,
    )
