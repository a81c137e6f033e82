import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from auditor.act.identity import without_local_paths
from auditor.act.log_writer import open_log
from auditor.commands.handoff.documents import read_documents
from auditor.commands.handoff.search import search
from auditor.errors import UsageError
from auditor.judge.backing import setback
from auditor.judge.progress import latest, still_owed
from auditor.judge.rule import finish_command
from auditor.load.briefs import last_note, sub_bullets
from auditor.load.lookup import Lookup
from auditor.model.command_results import Handoff
from auditor.model.log_format import HandoffLine, Pointer
from auditor.model.phrases import printable
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.clock import now_or
from auditor.read.files import inside, sha256_of
from auditor.read.project import Project

_LONGEST_NOTE = 2000


class _Passed(NamedTuple):
    """The pointers that go with a task, and how they were found."""

    pointers: list[Pointer]
    notes: list[str]
    mode: Literal["pointer", "retrieve"] = "pointer"
    query: str = ""
    documents_hash: str = ""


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


def _given(lookup: Lookup, pointers: Sequence[str | Path]) -> _Passed:
    if isinstance(pointers, str):
        pointers = [pointers]
    return _Passed([_pointer(lookup, given) for given in pointers], [])


def _searched(project: Project, spec: SpecStatus, query: str) -> _Passed:
    """A query is searched once, until the documents change."""
    documents = read_documents(project, spec.path)
    logged_query = without_local_paths(" ".join(query.split()), project.root)
    mode: Literal["pointer", "retrieve"]
    for entry in spec.spec.entries:
        if entry.get("query") == logged_query and entry.get("documents") == documents.hash:
            mode = "pointer"
            pointers = list(entry.get("pointers", ()))
            break
    else:
        mode = "retrieve"
        pointers = search(documents.found, query)
    notes = list(documents.notes)
    if not pointers:
        notes.append("no document in the spec's folder matches the query")
    return _Passed(pointers, notes, mode, logged_query, documents.hash)


def _last_passed(root: Path, status: TaskStatus) -> _Passed:
    earlier = latest(status.entries, "handoff")
    pointers = list(earlier.get("pointers", ())) if earlier else []
    notes = [f"{pointer['path']} has changed or gone since" for pointer in pointers if not _is_current(root, pointer)]
    return _Passed(pointers, notes)


def _as_logged(note: str, root: Path) -> str:
    if len(note) > _LONGEST_NOTE:
        raise UsageError(
            f"the note is over {_LONGEST_NOTE:,} characters; put the rest in a file, and pass that with --pointer"
        )
    return without_local_paths(printable(" ".join(note.split())), root)


def handoff(
    task: str,
    *,
    pointers: Sequence[str | Path] = (),
    query: str | None = None,
    note: str | None = None,
    spec: str | None = None,
    root: str | Path = ".",
    now: int | None = None,
) -> Handoff:
    """Pass a task on, with `pointers`, or those that `query` finds in its spec's documents, or those it last had.

    `note` says what is left to do. With none the last note stands, and an empty one clears it.
    """
    lookup = Lookup(root)
    project = lookup.project
    owner, status = lookup.task(task, spec)
    if note is not None:
        note = _as_logged(note, project.root)
    details = sub_bullets(project.root, owner)[status.line] if status.listed else []
    if pointers:
        passed = _given(lookup, pointers)
    elif query and query.strip():
        passed = _searched(project, owner, query)
    else:
        passed = _last_passed(project.root, status)
    with open_log(project, owner) as log:
        stamp = log.stamp(status, now_or(now))
        line = HandoffLine(**stamp, event="handoff", mode=passed.mode, pointers=passed.pointers)
        if passed.query:
            line["query"] = passed.query
            line["documents"] = passed.documents_hash
        if note is not None:
            line["note"] = note
        log.append([line])
    if note is None:
        note = last_note(status)
    last_stage = latest(status.entries, "stage")
    notes = list(passed.notes)
    if why := setback(status):
        notes.insert(0, f"it {why}")
    return Handoff(
        path=owner.path_of(status),
        line=status.line,
        task=status.id,
        title=status.title,
        state=status.state,
        stage=last_stage.get("stage") if last_stage else None,
        owed=still_owed(owner, status, project.config),
        mode=passed.mode,
        pointers=passed.pointers,
        notes=notes,
        fix=finish_command(owner, status),
        note=note or None,
        details=details,
    )
