import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from auditor.act.identity import without_local_paths
from auditor.act.log_writer import log_for_task
from auditor.commands.handoff.documents import read_documents
from auditor.commands.handoff.search import search
from auditor.errors import UsageError
from auditor.judge.progress import latest, still_owed
from auditor.judge.rule import finish_command
from auditor.load.lookup import Lookup
from auditor.model.command_results import Handoff
from auditor.model.log_format import Pointer
from auditor.model.phrases import printable
from auditor.read.clock import now_or
from auditor.read.files import inside, sha256_of


def _pointer(lookup: Lookup, given: str | Path) -> Pointer:
    """`given` is a file, with or without `:line`."""
    root = lookup.project.root
    parts = re.fullmatch(r"(.*?)(?::(\d{1,9})(?:-\d+)?)?", str(given), re.DOTALL)
    assert parts
    file = next((base / parts[1] for base in (lookup.start, root) if (base / parts[1]).is_file()), None)
    if file is None:
        raise UsageError(f"the pointer {given} is not a file")
    path = inside(root, file)
    if path is None:
        raise UsageError(f"the pointer {given} is outside the project")
    pointer: Pointer = {"path": printable(path), "sha256": sha256_of(file)}
    if parts[2]:
        pointer["line"] = int(parts[2])
    return pointer


def _is_current(root: Path, pointer: Pointer) -> bool:
    file = root / pointer["path"]
    return os.path.isfile(file) and inside(root, file) is not None and sha256_of(file) == pointer["sha256"]


def handoff(
    task: str,
    *,
    pointers: Sequence[str | Path] = (),
    query: str | None = None,
    spec: str | None = None,
    root: str | Path = ".",
    now: int | None = None,
) -> Handoff:
    """Pass a task on, with `pointers`, or those that `query` finds in its spec's documents, or those it last had."""
    lookup = Lookup(root)
    project = lookup.project
    owner, status = lookup.task(task, spec)
    mode: Literal["pointer", "retrieve"] = "pointer"
    searched: dict[str, str] = {}
    notes: list[str] = []
    if pointers:
        passed = [_pointer(lookup, each) for each in ([pointers] if isinstance(pointers, str) else pointers)]
    elif query and query.strip():
        documents = read_documents(project, owner.path)
        searched = {"query": without_local_paths(" ".join(query.split()), project.root), "documents": documents.hash}
        same = (each for each in owner.spec.entries if all(each.get(name) == searched[name] for name in searched))
        if earlier := next(same, None):
            passed = list(earlier.get("pointers", ()))
        else:
            mode, passed = "retrieve", search(documents.found, query)
        notes = [*documents.notes, *([] if passed else ["no document in the spec's folder matches the query"])]
    else:
        earlier = latest(status.entries, "handoff")
        passed = list(earlier.get("pointers", ())) if earlier else []
        notes = [f"{each['path']} has changed or gone since" for each in passed if not _is_current(project.root, each)]
    log_for_task(project, owner, status, "handoff", now_or(now), mode=mode, pointers=passed, **searched)
    stage = latest(status.entries, "stage")
    about = (owner.path_of(status), status.line, status.id, status.title, status.state)
    owed = still_owed(owner, status, project.config)
    return Handoff(
        *about, stage.get("stage") if stage else None, owed, mode, passed, notes, finish_command(owner, status)
    )
