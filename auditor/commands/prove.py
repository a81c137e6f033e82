import shlex
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from auditor.act.detect import detect_checks
from auditor.act.kept import Kept
from auditor.act.runner import Progress
from auditor.act.turns import own_turn
from auditor.commands.brief import review_in
from auditor.errors import UsageError
from auditor.judge.backing import claim_of
from auditor.judge.facts import Facts
from auditor.judge.fresh_backing import with_fresh_backing
from auditor.judge.rulebook import apply_rules
from auditor.load.lookup import Lookup
from auditor.load.nested import refuse_nested_projects
from auditor.model.config import Check
from auditor.model.report import Interrupted, ProveReport
from auditor.model.result import Result
from auditor.model.snapshot import Snapshot
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import TaskKey
from auditor.read.clock import now_or
from auditor.read.project import Project
from auditor.render.json import render_json
from auditor.render.terminal import Screen
from auditor.render.text import render_text

_PROOF_RULES = ("E-2", "P-1", "P-2", "P-3", "P-4", "P-5")


def _command_line(check: Check) -> str:
    command = shlex.join(check.run)
    return f"{command} (in {check.cwd})" if check.cwd else command


def _as_init_would_set_up(project: Project) -> tuple[Project, str]:
    """The project with the checks that were found, and a note that says so."""
    detected = detect_checks(project.root)
    checks = {name: found.check for name, found in detected.items()}
    config = project.config._replace(require=list(checks), checks=checks, prove="on")
    if checks:
        commands = "; ".join(map(_command_line, checks.values()))
        note = f"there is no config, so this used the checks that `auditor init` would write ({commands})"
        note += "".join(f'; check "{name}": {found.note}' for name, found in detected.items() if found.is_partial)
    else:
        note = "there is no config, and no test runner was found; run `auditor init`, and add a check"
    return project._replace(config=config), note


def _with_subtasks(spec: SpecStatus, status: TaskStatus) -> Iterator[TaskKey]:
    waiting = [status]
    while waiting:
        task = waiting.pop()
        yield spec.path, task.id
        children = [spec.statuses[position] for position in task.task.children]
        waiting.extend(child for child in children if child.claims_done or not task.claims_done)


def _is_reported(result: Result, unread: Sequence[str | None]) -> bool:
    """Closures are no concern of `prove`. A list that cannot be read is, since it may hide a tick."""
    return result.rule in _PROOF_RULES or (result.rule == "L-1" and result.path in unread)


def prove(
    *tasks: str,
    base: str | None = None,
    spec: str | None = None,
    no_run: bool = False,
    unconfined: bool = False,
    keep: str | Path | None = None,
    root: str | Path = ".",
    now: int | None = None,
    progress: Progress | None = None,
    all_ticks: bool = False,
    review: str | Path | None = None,
) -> ProveReport:
    """Take each task's change out in a scratch copy, and see whether a test fails. The project is only read.

    With no `tasks`, it examines every one that is newly ticked since the base, or those in `spec`.
    `all_ticks` starts the change just before the lists were first committed, so that old ticks are examined too.
    `no_run` gives all that reading can tell, and starts no check. `unconfined` gives altered code all your rights.
    `keep` is a folder in which to save the report, a diff for each knock-out, and the output of each run.
    `review` is a second reader's reply to a brief.
    """
    from auditor.knockout.prove import Prover  # it loads the parsers

    if all_ticks and base is not None:
        raise UsageError("--all-ticks chooses the base itself, so leave out --base")
    lookup = Lookup(root)
    project = lookup.project
    specs = lookup.specs()
    refuse_nested_projects(project, [owner.path for owner in specs])
    wanted = {key for ref in tasks for key in _with_subtasks(*lookup.task(ref, spec))}
    in_scope = lookup.specs(spec)
    notes = []
    if no_run:
        notes.append("no test was run, so no task could be proved; leave out --no-run for that")
    elif project.config_file is None:
        project, note = _as_init_would_set_up(project)
        notes.append(note)
    if unconfined:
        project = project.unconfined()
    opinions = review_in(review, project, specs)
    kept = None if keep is None else Kept(Path(keep))

    with nullcontext() if no_run else own_turn(project, progress):
        with_ticks = [owner.path for owner in in_scope if any(status.claims_done for status in owner.tasks)]
        from_start_of = with_ticks if all_ticks else ()
        prover = Prover(project, specs, base, is_closing=False, from_start_of=from_start_of, review=opinions)
        if not tasks:
            paths = {owner.path for owner in in_scope}
            wanted = {(path, task_id) for path, task_id in prover.new_claims if path in paths}
        statuses = [(owner, status) for owner in specs for status in owner.tasks if (owner.path, status.id) in wanted]
        claims = [claim_of(owner, status) for owner, status in statuses]
        proving = prover.read(claims, kept) if no_run else prover.prove(claims, None, progress, kept, reuses=not kept)

    specs = with_fresh_backing(specs, proving)
    read = [owner.spec for owner in specs]
    snapshot = Snapshot(project.config, now_or(now), read, lookup.not_opened, project.config_name)
    unread: list[str | None] = []
    if not tasks:
        unread += [owner.path for owner in in_scope if owner.spec.hides_claims]
        unread += [problem.path for problem in lookup.not_opened]
    all_results = apply_rules(Facts(snapshot, specs, proving=proving, interrupted=proving.interrupted))
    results = [result for result in all_results if _is_reported(result, unread)]
    report = ProveReport(
        root=project.root,
        now=snapshot.now,
        specs=specs,
        results=results,
        seals=[],
        proving=proving,
        blocking=[result for result in results if result.verdict != "verified"],
        notes=[*notes, *proving.notes],
        is_whole_change=not tasks,
    )
    if kept:
        kept.save_report(render_text(report, Screen(project.root), verbose=True), render_json(report))
    if proving.interrupted:
        raise Interrupted(report)
    return report
