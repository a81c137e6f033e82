"""What `finish` and `run` hold `known_failures` to. The gate has a base of its own."""

from collections.abc import Sequence
from functools import cache

from auditor.act.known_failures import KnownFailureGuard
from auditor.act.on_base import BaseRuns
from auditor.act.runner import Guard, Runner
from auditor.judge.known_failures import claimed_tasks
from auditor.load.facts import seals_in_force
from auditor.load.lookup import Lookup
from auditor.model.status import SpecStatus
from auditor.model.task import Task
from auditor.read.commit import Commit
from auditor.read.project import Project
from auditor.system import git


def _base_commit(project: Project, specs: Sequence[SpecStatus], ref: str | None) -> Commit | None:
    from auditor.knockout.change.base import choose_base
    from auditor.knockout.change.files import Files

    if git.commit_of(project.root) is None:
        return None
    lists = [spec.path for spec in specs]
    found = choose_base(Files(project.root, lists), lists, ref, True)
    return Commit(project.root, found.commit, found.name) if found.commit else None


def guard_known_failures(runner: Runner, lookup: Lookup, closing: Sequence[Task], base: str | None) -> None:
    project = runner.project
    if not any(check.known_failures for check in project.config.checks.values()):
        return
    specs = lookup.specs()
    tasks = [*claimed_tasks(specs), *closing]
    seals = seals_in_force(project, specs)

    @cache
    def guard() -> Guard:
        """It is made only once a listed test fails, since finding the base takes time."""
        commit = _base_commit(project, specs, base)
        plain = KnownFailureGuard(project, runner.tree, tasks, seals, commit.sha if commit else None).objections
        return BaseRuns(runner, commit, commit.sha, None).guarding(plain) if commit else plain

    runner.guard = lambda name, listed, cases: guard()(name, listed, cases)
