"""Runs again, for the gate, all that the claims rest on. Nothing is reused and nothing is logged."""

from collections.abc import Mapping

from auditor.act.runner import Runner
from auditor.judge.proof import required_checks
from auditor.model.gate import Replay, TaskKey
from auditor.model.task import Task
from auditor.read.named_files import hash_tagged


def replay_claims(runner: Runner, tasks: Mapping[TaskKey, Task], base: str | None) -> Replay:
    root, config = runner.project.root, runner.project.config
    hidden = (name for name, check in config.checks.items() if check.hidden)
    tagged = (name for task in tasks.values() for name in (*required_checks(task, config), *task.tagged("check")))
    checks = list(dict.fromkeys([*config.require, *tagged, *hidden]))
    runs = {name: runner.run(name) for name in checks if name in config.checks}
    files = hash_tagged(root, (path for task in tasks.values() for path in task.tagged("file")), runner.tree.files)
    return Replay(checks, runs, tasks, files, base)
