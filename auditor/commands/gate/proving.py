"""Proves a change's new claims again, whatever their closures say."""

from collections.abc import Collection, Iterator, Sequence

from auditor.act.runner import Progress
from auditor.commands.gate.scope import Scope
from auditor.judge.backing import claim_of
from auditor.model.backing import Proving
from auditor.model.entry import Entry
from auditor.model.gate import PastRefusal, Replay
from auditor.model.review import Review
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import id_key


def prove_new_claims(
    scope: Scope, base: str, replay: Replay, unconfined: bool, review: Review | None, progress: Progress | None
) -> Proving:
    from auditor.knockout.prove import Prover  # it loads the parsers

    specs = scope.facts.specs
    project = scope.project.unconfined() if unconfined else scope.project
    prover = Prover(project, specs, base, is_closing=False, review=review)
    new = set(prover.new_claims)
    claims = [claim_of(spec, status) for spec in specs for status in spec.tasks if (spec.path, status.id) in new]
    runs = {name: run for name, run in replay.runs.items() if not scope.project.config.is_hidden(name)}
    if replay.left_out and not runs:  # then a task that only asks to run the checks has the prover run them
        return prover.prove(claims, None, progress)
    return prover.prove(claims, runs, progress)


def why_nothing_was_proved(base: str | None) -> str:
    if base is None:
        return "no task was proved: that needs --base"
    return "no task was proved: --no-replay runs no test"


def _is_in_doubt(status: TaskStatus) -> bool:
    return status.backing is not None and status.backing.status != "proved"


def _refusals_to_show(spec: SpecStatus, old_entries: Collection[str]) -> Iterator[tuple[str, Entry]]:
    """Each with the ID that its task has now."""
    if not any(map(_is_in_doubt, spec.tasks)):
        return
    owners = {id(entry): status for status in spec.tasks for entry in status.entries}
    by_task_id = {id_key(status.id): status for status in spec.tasks}
    for entry in spec.spec.entries:
        if entry["event"] != "refused" or "task" not in entry:
            continue
        # An entry does not follow its task through a rewording, so the ID has to serve.
        owner = owners.get(id(entry)) or by_task_id.get(id_key(entry["task"]))
        if owner and _is_in_doubt(owner):
            yield owner.id, entry
        elif owner is None and entry.get("id") not in old_entries:  # it may be any of them, under a new ID too
            yield entry["task"], entry


def past_refusals(specs: Sequence[SpecStatus], old_entries: Collection[str]) -> list[PastRefusal]:
    """`specs` have their fresh backing. A refusal that was repeated word for word is given once."""
    refusals = {}
    for spec in specs:
        for task_id, entry in _refusals_to_show(spec, old_entries):
            title = entry.get("title", "")
            reason = entry.get("reason", "")
            refusal = PastRefusal(spec.path, task_id, title, reason, entry.get("ts"))
            refusals[spec.path, task_id, title, reason] = refusal
    return list(refusals.values())
