"""Runs again, for the gate, all that the claims rest on. Nothing is reused and nothing is logged."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from auditor.act.known_failures import KnownFailureGuard
from auditor.act.on_base import BaseRuns
from auditor.act.runner import Guard, Progress, Runner
from auditor.commands.gate.handed import Handed
from auditor.commands.gate.scope import Scope
from auditor.commands.gate.untouched import untouched_checks
from auditor.judge.closure import observed_in_replay
from auditor.judge.evidence import KINDS
from auditor.judge.facts import Facts
from auditor.judge.known_failures import claimed_tasks
from auditor.judge.proof import required_checks
from auditor.model.config import Config
from auditor.model.gate import Replay
from auditor.model.task import Task, TaskKey
from auditor.read.named_files import hash_tagged


def _guard(runner: Runner, scope: Scope, tasks: Iterable[Task], on_base: BaseRuns | None) -> Guard:
    claimed = [*claimed_tasks(scope.facts.specs), *tasks]
    fork = scope.base.fork.sha if scope.base else None
    guard = KnownFailureGuard(runner.project, runner.tree, claimed, scope.facts.seals, fork).objections
    return on_base.guarding(guard) if on_base else guard


def _needed_checks(tasks: Iterable[Task], config: Config, handed: Iterable[str]) -> list[str]:
    names = list(config.require)
    for task in tasks:
        names.extend(required_checks(task, config))
    names.extend(name for name, check in config.checks.items() if check.hidden)
    return list(dict.fromkeys([*names, *handed]))


def replay_claims(
    runner: Runner,
    scope: Scope,
    tasks: Mapping[TaskKey, Task],
    handed: Mapping[str, Handed],
    not_content: Collection[str],
    progress: Progress | None,
) -> Replay:
    root = runner.project.root
    config = runner.project.config
    on_base = None
    untouched: set[str] = set()
    if scope.base:
        on_base = BaseRuns(runner, scope.base.tip, scope.base.fork.sha, progress)
        untouched = untouched_checks(runner, scope.base, tasks.values(), scope.facts.seals, not_content) - handed.keys()
    if any(check.known_failures for check in config.checks.values()):
        runner.guard = _guard(runner, scope, tasks.values(), on_base)
    needed = _needed_checks(tasks.values(), config, handed)
    checks = [name for name in needed if name not in untouched]
    # Handed reports come first, since a run may write over them.
    runs = {name: runner.take_report(name, report.files, report.shown_as) for name, report in handed.items()}
    if runs:
        from auditor.commands.gate.left_out_files import held_to_all_files  # it loads the parsers

        runs = {name: held_to_all_files(run, runner, progress) for name, run in runs.items()}
    for name in checks:
        if name in config.checks and name not in runs:
            runs[name] = runner.run(name)
    if on_base:
        runs = {name: on_base.compared(run) for name, run in runs.items()}
    patterns = [pattern for task in tasks.values() for pattern in task.tagged("file")]
    files = hash_tagged(root, patterns, runner.tree.files)
    policy = scope.policy.name if scope.policy else None
    return Replay(checks, runs, tasks, files, policy, left_out=[name for name in needed if name in untouched])


def tag_notes(facts: Facts) -> Iterator[str]:
    """What `finish` would note of the tags that were replayed, such as a test that stood in for another name."""
    replay = facts.replay
    if replay is None:
        return
    for spec in facts.specs:
        for status in spec.tasks:
            task = replay.tasks.get((spec.path, status.id))
            if task is None or not task.tags:
                continue
            observed = observed_in_replay(status._replace(task=task), facts.snapshot.config, replay)
            for tag in dict.fromkeys(task.tags):
                kind = KINDS[tag.kind]
                if kind.is_replayed and (note := kind.note(tag, observed, facts.snapshot.now)):
                    yield f"{spec.ref(status.id)} {note}"
