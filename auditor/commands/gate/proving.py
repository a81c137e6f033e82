"""Proves a change's new claims again, and every tick of a spec that must be complete, whatever their closures say."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from auditor.act.runner import Progress
from auditor.commands.gate.scope import Scope
from auditor.judge.backing import badness, claim_of
from auditor.judge.review import summary_of
from auditor.model.backing import Claim, Proving
from auditor.model.gate import Replay
from auditor.model.review import Review
from auditor.model.task import TaskKey

if TYPE_CHECKING:
    from auditor.knockout.prove import Prover


def _joined(change: Proving, older: Proving, review: Review | None) -> Proving:
    """What is said of the change as a whole stays as it is. The older ticks add their own rows."""
    tasks = sorted([*change.tasks, *older.tasks], key=lambda proof: badness(proof.backing))
    places = {finding.at for finding in change.findings}
    return replace(
        change,
        base=older.base,
        base_commit=older.base_commit,
        tasks=tasks,
        parents=older.parents | change.parents,
        findings=[*change.findings, *(finding for finding in older.findings if finding.at not in places)],
        red=list(dict.fromkeys([*change.red, *older.red])),
        crashed_checks=list(dict.fromkeys([*change.crashed_checks, *older.crashed_checks])),
        notes=list(dict.fromkeys([*change.notes, *older.notes])),
        timed_out=change.timed_out or older.timed_out,
        interrupted=change.interrupted or older.interrupted,
        review=summary_of(tasks, review) if review else None,
        cut=change.cut.with_tasks_of(older.cut),
    )


class GateProver:
    """It is made before any check runs, so that a history which cannot be read is refused at once."""

    def __init__(
        self, scope: Scope, base: str | None, complete: Sequence[str], unconfined: bool, review: Review | None
    ) -> None:
        from auditor.knockout.prove import Prover  # it loads the parsers

        project = scope.project.unconfined() if unconfined else scope.project
        self._config = project.config
        self._specs = scope.facts.specs
        self._complete = complete
        self._review = review
        self._of_change = None
        self._of_all_ticks = None
        if base is not None:
            self._of_change = Prover(project, self._specs, base, is_closing=False, review=review)
        if complete:
            self._of_all_ticks = Prover(
                project, self._specs, None, is_closing=False, from_start_of=complete, review=review
            )

    def _claims(self, keys: Collection[TaskKey]) -> list[Claim]:
        tasks = ((spec, status) for spec in self._specs for status in spec.tasks)
        return [claim_of(spec, status) for spec, status in tasks if (spec.path, status.id) in keys]

    def _proof(
        self, prover: "Prover", keys: Collection[TaskKey], replay: Replay | None, progress: Progress | None
    ) -> Proving:
        if replay is None:
            return replace(prover.read(self._claims(keys), None), interrupted=True)
        runs = {name: run for name, run in replay.runs.items() if not self._config.is_hidden(name)}
        if replay.left_out and not runs:  # then a task that only asks to run the checks has the prover run them
            return prover.prove(self._claims(keys), None, progress)
        return prover.prove(self._claims(keys), runs, progress)

    def _every_tick(self) -> set[TaskKey]:
        """Even one that the base has too, as where git lost track of a list that was moved."""
        tasks = ((spec.path, status) for spec in self._specs if spec.path in self._complete for status in spec.tasks)
        return {(path, status.id) for path, status in tasks if status.claims_done and status.state != "skipped"}

    def _both(self, replay: Replay | None, progress: Progress | None) -> Proving:
        if self._of_change is None:
            assert self._of_all_ticks
            return self._proof(self._of_all_ticks, self._every_tick(), replay, progress)
        new = set(self._of_change.new_claims)
        change = self._proof(self._of_change, new, replay, progress)
        if self._of_all_ticks is None or not (old := self._every_tick() - new):
            return change
        older = self._proof(self._of_all_ticks, old, None if change.interrupted else replay, progress)
        return _joined(change, older, self._review)

    def prove(self, replay: Replay | None, progress: Progress | None) -> Proving:
        """There is no `replay` where a signal ended it. Then the tasks are only read."""
        legacy = {(spec.path, status.id) for spec in self._specs for status in spec.tasks if status.state == "legacy"}
        return replace(self._both(replay, progress), legacy=legacy)


def why_nothing_was_proved(replay: bool) -> str:
    if replay:
        return "proving needs --base REF, for a change, or --complete SPEC, for a whole spec"
    return "proving needs a run of the tests, so leave out --no-replay"
