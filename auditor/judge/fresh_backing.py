"""Puts what `prove` or `gate` has just found in place of what the logs say."""

from collections.abc import Collection, Sequence

from auditor.judge.proof import proof_of
from auditor.model.backing import Backing, Proving
from auditor.model.status import SpecStatus
from auditor.model.task import TaskKey


def backings(proving: Proving) -> dict[TaskKey, Backing]:
    of_tasks = {(proof.path, proof.task): proof.backing for proof in proving.tasks}
    return of_tasks | proving.parents


def with_fresh_backing(
    specs: Sequence[SpecStatus], proving: Proving | None, distrusted: Collection[TaskKey] = ()
) -> list[SpecStatus]:
    """A task that was not examined has no backing. It keeps its logged proof, unless it is `distrusted`."""
    found = backings(proving) if proving else {}
    fresh_specs = []
    for spec in specs:
        statuses = []
        for status in spec.statuses:
            key = (spec.path, status.id)
            backing = found.get(key)
            if backing is None and status.backing is None:
                statuses.append(status)
                continue
            proof = status.proof
            if status.state == "closed" and status.trace and (backing or key in distrusted):
                proof = proof_of(status.task, status.trace, spec.by_id, backing)
            statuses.append(status._replace(backing=backing, proof=proof))
        fresh_specs.append(spec._replace(statuses=statuses))
    return fresh_specs
