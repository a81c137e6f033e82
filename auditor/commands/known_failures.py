"""What `finish` and `run` hold `known_failures` to. The gate has a base of its own."""

from collections.abc import Sequence
from functools import cache

from auditor.act.known_failures import KnownFailureGuard
from auditor.act.on_base import BaseRuns
from auditor.act.runner import Runner
from auditor.judge.known_failures import claimed_tasks
from auditor.load.facts import seals_in_force
from auditor.load.lookup import Lookup
from auditor.model.run import Case
from auditor.model.task import Task
from auditor.read.commit import Commit
from auditor.system import git


def guard_known_failures(runner: Runner, lookup: Lookup, closing: Sequence[Task], base: str | None) -> None:
    project = runner.project
    if not any(check.known_failures for check in project.config.checks.values()):
        return
    specs = lookup.specs()

    @cache
    def find_base() -> Commit | None:
        from auditor.knockout.change.base import choose_base
        from auditor.knockout.change.files import Files

        if git.commit_of(project.root) is None:
            return None
        found = choose_base(Files(project.root), [spec.path for spec in specs], base, True)
        return Commit(project.root, found.commit, found.name) if found.commit else None

    def find_sha() -> str | None:
        commit = find_base()
        return commit.sha if commit else None

    tasks = [*claimed_tasks(specs), *closing]
    guard = KnownFailureGuard(project, runner.tree, tasks, seals_in_force(project, specs), find_sha).objections

    def objections(name: str, listed: Sequence[Case], cases: Sequence[Case]) -> Sequence[tuple[Case, str]]:
        commit = find_base()
        if commit is None:
            return guard(name, listed, cases)
        return BaseRuns(runner, commit, commit.sha, None).guarding(guard)(name, listed, cases)

    runner.guard = objections
