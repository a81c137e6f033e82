"""What `finish` and `run` hold `known_failures` to. The gate has a base of its own."""

from collections.abc import Sequence

from auditor.act.known_failures import KnownFailureGuard
from auditor.act.runner import Runner
from auditor.judge.known_failures import claimed_tasks
from auditor.load.facts import seals_in_force
from auditor.load.lookup import Lookup
from auditor.model.task import Task
from auditor.system import git


def guard_known_failures(runner: Runner, lookup: Lookup, closing: Sequence[Task], base: str | None) -> None:
    project = runner.project
    if not any(check.known_failures for check in project.config.checks.values()):
        return
    specs = lookup.specs()

    def find_base() -> str | None:
        from auditor.knockout.change.base import choose_base
        from auditor.knockout.change.files import Files

        if git.commit_of(project.root) is None:
            return None
        return choose_base(Files(project.root), [spec.path for spec in specs], base, True).commit

    tasks = [*claimed_tasks(specs), *closing]
    runner.guard = KnownFailureGuard(project, runner.tree, tasks, seals_in_force(project, specs), find_base).objections
