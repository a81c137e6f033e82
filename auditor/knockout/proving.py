"""Joins the steps of proving, for `prove`, `finish` and `gate` alike."""

from collections.abc import Mapping, Sequence

from auditor.act.runner import Progress
from auditor.model.backing import Claim, Proving
from auditor.model.gate import TaskKey
from auditor.model.run import Case, Run
from auditor.model.status import SpecStatus
from auditor.read.project import Project


class Prover:
    """One change, from its base to the work tree. Where there is no git or no such base, that is a UsageError."""

    new_claims: list[TaskKey]  # since the base, parents included. A task that was only reworded is none.

    def __init__(self, project: Project, specs: Sequence[SpecStatus], ref: str | None, is_closing: bool) -> None:
        raise NotImplementedError

    def prove(self, claims: Sequence[Claim], runs: Mapping[str, Run] | None, progress: Progress | None) -> Proving:
        """`runs` are the checks that have just run on this content, if any have."""
        raise NotImplementedError

    def written_first(self, claims: Sequence[Claim], failed: Sequence[Case]) -> dict[TaskKey, list[Case]]:
        """Of these failures, the new tests of each task that asks for tests, and closes now or closed with them red."""
        raise NotImplementedError
