"""Runs again, for the gate, all that the claims rest on. Nothing is reused and nothing is logged."""

from collections.abc import Mapping

from auditor.act.runner import Runner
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
