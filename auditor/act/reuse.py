"""Lets a pass serve again on the same content.

The log has no test names, so the cache keeps them. Without the cache the check simply runs again.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import cast

from auditor.act.runner import Progress, Runner, ticker
from auditor.model.log_format import RunLine
from auditor.model.run import Case, Run
from auditor.read.clock import now_or
from auditor.read.project import Project
from auditor.read.spec import read_spec
from auditor.system import cache
from auditor.system.locks import locked

REUSE_MS = 30 * 60 * 1000


@contextmanager
def sole_runner(project: Project, now: int | None, progress: Progress | None) -> Iterator[Runner]:
    """One check at a time in a work tree. The lock is on its config, which every project with checks has."""
    if project.config_file is None:
        yield Runner(project, now, progress)
        return
    with locked(project.config_file, ticker(progress, "waiting for another check to end")):
        yield Runner(project, now, progress)


def _key(runner: Runner, name: str) -> str:
    return cache.key(runner.project.root, runner.tree.hash, name, runner.project.config.checks[name].definition)


def remember(runner: Runner, run: Run, logged_beside: str) -> None:
    """Failures are kept too, since the latest run on this content is the one that counts."""
    kept = {"entry": run.entry, "cases": run.cases, "output": run.output, "list": logged_beside}
    cache.save("runs", _key(runner, run.entry["check"]), kept)


def recent_pass(runner: Runner, name: str, now: int | None) -> Run | None:
    kept = cache.load("runs", _key(runner, name))
    if not kept or kept["entry"]["outcome"] != "passed":
        return None
    runs = [entry for entry in read_spec(runner.project.root, kept["list"], "").entries if entry["event"] == "run"]
    logged = next((entry for entry in runs if entry.get("id") == kept["entry"]["id"]), None)
    if not logged or logged.get("outcome") != "passed" or not 0 <= now_or(now) - logged["order"] <= REUSE_MS:
        return None
    entry = {name: value for name, value in kept["entry"].items() if name not in ("task", "wording", "twin", "tasks")}
    cases = [Case(*case) for case in kept["cases"]]
    return Run(cast(RunLine, entry), "passed", cases, output=kept["output"], reused=True)
