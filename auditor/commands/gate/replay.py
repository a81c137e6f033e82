"""Runs again, for the gate, all that the claims rest on. Nothing is reused and nothing is logged."""

from collections.abc import Iterator, Mapping

from auditor.act.runner import Runner
from auditor.judge.closure import observed_for
from auditor.judge.evidence import KINDS
from auditor.judge.facts import Facts
from auditor.judge.proof import required_checks
from auditor.model.gate import Replay, TaskKey
from auditor.model.task import Task
from auditor.read.named_files import hash_tagged


def replay_claims(runner: Runner, tasks: Mapping[TaskKey, Task], base: str | None) -> Replay:
    config = runner.project.config
    names = list(config.require)
    patterns = []
    for task in tasks.values():
        names.extend(required_checks(task, config))
        patterns.extend(task.tagged("file"))
    names.extend(name for name, check in config.checks.items() if check.hidden)
    checks = list(dict.fromkeys(names))
    runs = {name: runner.run(name) for name in checks if name in config.checks}
    files = hash_tagged(runner.project.root, patterns, runner.tree.files)
    return Replay(checks, runs, tasks, files, base)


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
            observed = observed_for(status._replace(task=task), facts.snapshot.config, replay.runs, replay.files)
            for tag in dict.fromkeys(task.tags):
                kind = KINDS[tag.kind]
                if kind.is_replayed and (note := kind.note(tag, observed, facts.snapshot.now)):
                    yield f"{spec.ref(status.id)} {note}"
