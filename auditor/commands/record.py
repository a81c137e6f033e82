import hashlib
from pathlib import Path
from typing import cast, get_args

from auditor.act.log_writer import open_log
from auditor.errors import UsageError
from auditor.load.lookup import Lookup
from auditor.model.command_results import Recorded
from auditor.model.log_format import DoneLine, Stage, StageLine
from auditor.model.phrases import unknown
from auditor.read.clock import now_or
from auditor.read.files import read_input


def record(
    task: str,
    *,
    done: bool = False,
    stage: str | None = None,
    reply: str | Path | None = None,
    spec: str | None = None,
    root: str | Path = ".",
    now: int | None = None,
) -> Recorded:
    """Log a claim or a stage. `reply` is a file with the agent's words, of which only the hash is logged."""
    if done == (stage is not None):
        raise UsageError("give either --done or --stage NAME")
    if stage is not None and stage not in get_args(Stage):
        raise UsageError(unknown("stage", stage, get_args(Stage)))
    lookup = Lookup(root)
    owner, status = lookup.task(task, spec)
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
    return Recorded(owner.path_of(status), status.line, status.id, status.title, line["id"], line["event"], stage)
