"""The checks that can prove code, and which of them each goal goes to."""

import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from auditor.act.test_runners import runner_of
from auditor.act.test_runners.shape import TestRunner
from auditor.judge.coverage import depends_on
from auditor.knockout.change.files import Files
from auditor.knockout.measured import CodeGoal, Goal
from auditor.knockout.run.suite import Suite
from auditor.model.config import Check, Config
from auditor.model.reason import Reason, because
from auditor.model.run import Run


class UsableCheck(NamedTuple):
    """One that can be narrowed to some tests, and that reports them one by one."""

    name: str
    check: Check
    suite: Suite
    real_run: Run | None  # on this very content, if `finish` or `gate` has just made one


def check_names(config: Config, just_run: Collection[str]) -> list[str]:
    """Hidden checks are never used: even which test noticed would tell an agent what to aim at."""
    names = [*config.require, *just_run] or list(config.checks)
    return [name for name in dict.fromkeys(names) if name in config.checks and not config.is_hidden(name)]


def _is_below(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def _names_its_tests(check: Check, runner: TestRunner) -> bool:
    return check.reports_tests or runner.with_report is not None or runner.read_output is not None


def suites_of(config: Config, names: Sequence[str], files: Files) -> dict[str, Suite]:
    """Of the usable checks. A test file belongs to those of its language whose folder is the nearest above it."""
    runners = {}
    for name in names:
        runner = runner_of(config.checks[name], files.root / config.checks[name].cwd)
        if runner and _names_its_tests(config.checks[name], runner):
            runners[name] = runner
    suites = {}
    for name, runner in runners.items():
        folder = config.checks[name].cwd
        others = {config.checks[other].cwd for other in runners if runners[other].language == runner.language}
        inner = [other for other in others if other != folder and _is_below(other, folder)]
        suites[name] = Suite(files, runner, folder, inner)
    return suites


def _is_test_of_another(goal: Goal, usable: UsableCheck, checks: Sequence[UsableCheck]) -> bool:
    if isinstance(goal, CodeGoal) or goal.path in usable.suite.test_files:
        return False
    return any(goal.path in other.suite.test_files for other in checks)


def assign(
    config: Config, checks: Sequence[UsableCheck], goals: Sequence[Goal]
) -> list[tuple[UsableCheck, list[Goal]]]:
    """Code goes to each check that depends on it, and a test to those that have its file."""
    assigned = []
    for usable in checks:
        is_needed_for = depends_on(usable.check, config)
        its = [goal for goal in goals if goal.path.endswith(usable.suite.language.endings) and is_needed_for(goal.path)]
        if its := [goal for goal in its if not _is_test_of_another(goal, usable, checks)]:
            assigned.append((usable, its))

    def order(assignment: tuple[UsableCheck, list[Goal]]) -> tuple[bool, float]:
        """A package's own check comes first. A dependent's `paths` hold those of its dependencies, so it has more."""
        usable, its_goals = assignment
        has_own_goal = any(_is_below(goal.path, usable.check.cwd) for goal in its_goals)
        return not has_own_goal, len(usable.check.paths) or math.inf

    return sorted(assigned, key=order)


def why_unusable(config: Config, names: Sequence[str], files: Files, goals: Sequence[Goal]) -> Iterator[Reason]:
    """For the checks that might have served these goals."""
    for name in names:
        check = config.checks[name]
        is_needed_for = depends_on(check, config)
        if not any(is_needed_for(goal.path) for goal in goals):
            continue
        runner = runner_of(check, files.root / check.cwd)
        if runner and not _names_its_tests(check, runner):
            yield because("check_writes_no_report", check=name)
        elif not runner and (check.reports_tests or check.cwd or "test" in name):
            yield because("check_cannot_be_narrowed", check=name)
