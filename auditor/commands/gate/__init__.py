import os
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from auditor.act.runner import Progress, Runner
from auditor.act.turns import sole_runner
from auditor.commands.brief import NEEDS_A_PROOF, review_in
from auditor.commands.gate.decision import blocking
from auditor.commands.gate.handed import handed_reports
from auditor.commands.gate.proving import GateProver, why_nothing_was_proved
from auditor.commands.gate.refusals import past_refusals
from auditor.commands.gate.replay import replay_claims, tag_notes
from auditor.commands.gate.scope import Scope, change_since, whole_project, with_whole_specs
from auditor.commands.gate.uncommitted import uncommitted_notes
from auditor.commands.health import health_report, probe_plugins
from auditor.errors import UsageError
from auditor.judge.evidence import KINDS
from auditor.judge.fresh_backing import with_fresh_backing
from auditor.judge.proof import required_checks
from auditor.load.ignored_logs import ignored_log_notes
from auditor.load.lookup import Lookup
from auditor.load.requirements import requirements_of
from auditor.model.command_results import CheckRun
from auditor.model.gate import BaseRequirement
from auditor.model.report import GateReport, Interrupted
from auditor.model.task import Task, TaskKey
from auditor.read.base import read_base
from auditor.read.clock import now_or
from auditor.read.own_outputs import own_outputs
from auditor.read.project import find_project


def _claimed_tasks(scope: Scope) -> dict[TaskKey, Task]:
    """Each with the tags that the base has for it, as well as its own."""
    tasks = {}
    for spec in scope.facts.specs:
        for status in spec.tasks:
            key = (spec.path, status.id)
            if key in scope.claims:
                tasks[key] = status.task._replace(tags=(*status.task.tags, *scope.new.get(key, ())))
    return tasks


def _replay_notes(replay: bool, runs: list[CheckRun], left_out: Sequence[str]) -> list[str]:
    if not replay:
        return ["no check was run: --no-replay trusts the log, which anyone with write access can forge"]
    notes = [f'check "{name}" was left out: the change touches none of its `paths`' for name in left_out]
    for run in runs:
        if run.report:
            notes.append(f'check "{run.check}" was not replayed: its result is taken from {run.report}')
    if notes:
        return notes
    if not runs:
        return ["no check was run: none is required, so the decision rests on the log alone"]
    if all(run.outcome == "unstartable" for run in runs):
        return ["no check was run"]
    return []


def _base_requirements(scope: Scope, tasks: dict[TaskKey, Task], replay: bool) -> dict[TaskKey, BaseRequirement]:
    if replay:
        return {
            key: BaseRequirement([tag for tag in tags if not KINDS[tag.kind].is_replayed], [])
            for key, tags in scope.new.items()
        }
    config = scope.project.config
    return {
        key: BaseRequirement(tags, required_checks(tasks[key], config))
        for key, tags in scope.new.items()
        if key in tasks
    }


def _lists_named(root: str | Path, specs: str | Sequence[str]) -> list[str]:
    names = [specs] if isinstance(specs, str) else specs
    return [Lookup(root).spec(name).path for name in names]


def gate(
    root: str | Path = ".",
    *,
    base: str | None = None,
    soft: bool = False,
    replay: bool = True,
    complete: str | Sequence[str] = (),
    junit: Mapping[str, str | Path] | None = None,
    unconfined: bool = False,
    now: int | None = None,
    progress: Progress | None = None,
    review: str | Path | None = None,
) -> GateReport:
    """The health report and a decision, with the checks run again. With `base`, judge the change since that ref.

    Each spec in `complete` also blocks while it has a task that is open and not optional. Where `prove` is on, all its
    ticks are proved.
    `junit` gives, for some checks, a report that has just been made, to take in place of a run.
    `unconfined` gives altered code all your rights. `review` is a second reader's reply to a brief.
    """
    if junit and not replay:
        raise UsageError("--junit stands in for a replay, so it cannot go with --no-replay")
    must_be_complete = _lists_named(root, complete)
    if base is None:
        scope = whole_project(find_project(root), now_or(now))
    else:
        scope = with_whole_specs(change_since(read_base(root, base), now_or(now)), must_be_complete)
    project = scope.project
    wants_proof = project.config.prove != "off"
    proves = wants_proof and replay and (base is not None or bool(must_be_complete))
    if review is not None and not proves:
        raise UsageError(f"--review {NEEDS_A_PROOF}")
    opinions = review_in(review, project, scope.facts.specs)
    prover = GateProver(scope, base, must_be_complete, unconfined, opinions) if proves else None
    handed = handed_reports(junit or {}, root, project.config)
    not_content = {os.path.relpath(file, project.root) for report in handed.values() for file in report.files}
    uncommitted = []
    if base is not None:  # before the checks, which may leave files behind
        lists = [spec.path for spec in scope.facts.specs]
        not_content |= own_outputs(project.root, lists, opinions.file if opinions else None)
        uncommitted = uncommitted_notes(project.root, not_content)
    tasks = _claimed_tasks(scope)
    facts = scope.facts._replace(
        probes=probe_plugins(project, scope.policy),
        base_requirements=_base_requirements(scope, tasks, replay),
        must_be_complete=must_be_complete,
    )
    proving = None
    # Where nothing runs there is no turn to wait for, so a check may itself call `gate --no-replay`.
    turn = sole_runner(project, now, progress) if replay else nullcontext(Runner(project, now, progress))
    with turn as runner:
        try:
            if replay:
                facts = facts._replace(replay=replay_claims(runner, scope, tasks, handed, not_content, progress))
        except KeyboardInterrupt:
            facts = facts._replace(interrupted=True)
        if prover:
            proving = prover.prove(facts.replay, progress)
            facts = facts._replace(interrupted=proving.interrupted)
    distrusted = scope.new if replay else ()
    facts = facts._replace(specs=with_fresh_backing(facts.specs, proving, distrusted), proving=proving)
    requirements = requirements_of(project.root, [spec for spec in facts.specs if spec.path in must_be_complete])
    health = replace(health_report(project, facts), requirements=requirements)
    runs = [CheckRun.of(run) for run in facts.replay.runs.values()] if facts.replay else []
    left_out = facts.replay.left_out if facts.replay else ()
    replay_notes = [] if facts.interrupted else _replay_notes(replay, runs, left_out)
    notes = [*scope.notes, *uncommitted, *replay_notes, *tag_notes(facts)]
    notes += ignored_log_notes(project, [spec.path for spec in facts.specs if spec.spec.entries])
    if proving:
        notes += proving.notes
    elif wants_proof:
        notes.append(why_nothing_was_proved(replay))
    report = GateReport(
        **vars(health),
        blocking=blocking(health.results, facts.specs, scope.inherited, soft),
        runs=runs,
        tree=runner.tree.hash,
        base=base,
        dropped=scope.dropped,
        notes=notes,
        proving=proving,
        refusals=past_refusals(facts.specs, scope.old_entries),
        reworded=scope.reworded,
        undone=scope.undone,
        left_out=left_out,
        new_claims=None if scope.judges_every_claim else [key for key in tasks if key in scope.new],
        complete=must_be_complete,
    )
    if facts.interrupted:
        raise Interrupted(report)
    return report
