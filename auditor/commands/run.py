from pathlib import Path

from auditor.act.log_writer import open_log
from auditor.act.reuse import remember
from auditor.act.runner import Progress
from auditor.act.turns import sole_runner
from auditor.commands.known_failures import guard_known_failures
from auditor.load.lookup import Lookup
from auditor.model.command_results import CheckRun


def run(
    check: str,
    *,
    task: str | None = None,
    spec: str | None = None,
    root: str | Path = ".",
    now: int | None = None,
    progress: Progress | None = None,
) -> CheckRun:
    """Run one allow-listed check, and log the run for a task, or else for a spec."""
    lookup = Lookup(root)
    lookup.check(check)
    status = None
    if task is None:
        owner = lookup.spec(spec)
    else:
        owner, status = lookup.task(task, spec)
    with sole_runner(lookup.project, now, progress) as runner:
        guard_known_failures(runner, lookup, [status.task] if status else [], None)
        done = runner.run(check)
        remember(runner, done, owner.path)
        with open_log(lookup.project, owner) as log:
            entry = done.entry
            if status:
                entry = {**log.stamp(status, entry["ts"]), **entry}  # the run keeps its own ID and time
            log.append([entry])
    return CheckRun.of(done)
