import hashlib
from pathlib import Path
from typing import cast, get_args

from auditor.act.boxes import set_boxes
from auditor.act.identity import without_local_paths
from auditor.act.log_writer import open_log
from auditor.errors import Refused, UsageError
from auditor.load.ignored_logs import ignored_log_notes
from auditor.load.lookup import Lookup
from auditor.model.command_results import Recorded
from auditor.model.log_format import DoneLine, SkipLine, Stage, StageLine
from auditor.model.phrases import unknown
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.clock import now_or
from auditor.read.files import read_input
from auditor.read.project import Project


def _reopen(project: Project, spec: SpecStatus, asked: TaskStatus, reason: str, now: int) -> Recorded:
    with open_log(project, spec) as log:
        status = log.current(asked)
        if status is None:
            raise Refused("the task was changed or removed meanwhile; run the command again")
        reason = without_local_paths(reason, project.root)
        line = SkipLine(
            **log.stamp(status, now), event="finalize_skipped", reason=reason, withdrawn=True, reopened=True
        )
        log.append([line])
        set_boxes(project.root, spec.path, [status.task], ticked=False)
    path = spec.path_of(status)
    notes = ignored_log_notes(project, [spec.path])
    return Recorded(
        path, status.line, status.id, status.title, line["id"], line["event"], None, reopened=True, notes=notes
    )


def record(
    task: str,
    *,
    done: bool = False,
    stage: str | None = None,
    reopen: str | None = None,
    reply: str | Path | None = None,
    spec: str | None = None,
    root: str | Path = ".",
    now: int | None = None,
) -> Recorded:
    """Log a claim or a stage. `reply` is a file with the agent's words, of which only the hash is logged.

    `reopen` is a reviewer's reason to say no: it voids the task's closure, and clears its box.
    """
    if [done, stage is not None, reopen is not None].count(True) != 1:
        raise UsageError("give either --done or --stage NAME, or else --reopen REASON")
    if reopen is not None and (reply or not reopen.strip()):
        raise UsageError("--reopen needs a reason, and takes no --reply")
    if stage is not None and stage not in get_args(Stage):
        raise UsageError(unknown("stage", stage, get_args(Stage)))
    lookup = Lookup(root)
    owner, status = lookup.task(task, spec)
    if reopen is not None:
        return _reopen(lookup.project, owner, status, reopen.strip(), now_or(now))
    reply_hash = hashlib.sha256(read_input(lookup.start / reply, "reply")).hexdigest() if reply else None
    with open_log(lookup.project, owner) as log:
        stamp = log.stamp(status, now_or(now))
        if done:
            line: DoneLine | StageLine = DoneLine(**stamp, event="done")
        else:
            line = StageLine(**stamp, event="stage", stage=cast(Stage, stage))
        if reply_hash:
            line["reply"] = reply_hash
        log.append([line])
    path = owner.path_of(status)
    notes = ignored_log_notes(lookup.project, [owner.path])
    return Recorded(path, status.line, status.id, status.title, line["id"], line["event"], stage, notes=notes)
