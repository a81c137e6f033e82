"""The only code that appends to a log."""

import json
import os
import posixpath
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from auditor.act.writes import writing
from auditor.errors import Refused
from auditor.judge.binding import TaskIndex
from auditor.judge.status import compute_status, spec_wide_entries
from auditor.model.entry import LIST_NAME, LOG_NAME, LOG_VERSION
from auditor.model.limits import LOG_BYTES, LOG_LINE_BYTES
from auditor.model.log_format import LogLine, Stamp
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.clock import FIRST_MS
from auditor.read.files import over_limit
from auditor.read.project import Project
from auditor.read.spec import read_spec
from auditor.system import git
from auditor.system.locks import locked


def new_stamp(now: int) -> Stamp:
    """The start of a line that is about no one task, as in `SealLine(**new_stamp(now), event="seal", …)`."""
    return Stamp(v=LOG_VERSION, id=os.urandom(8).hex(), ts=max(now, FIRST_MS))


def log_path(project: Project, list_path: str) -> str:
    name = LOG_NAME
    if project.config.log_per_branch and (branch := git.branch(project.root)):
        safe_branch = re.sub(r"[^\w.-]+", "-", branch)[:60]
        name = f"tasks.{safe_branch}.log"
    return posixpath.join(posixpath.dirname(list_path), name)


def encode(lines: Sequence[LogLine], list_path: str) -> bytes:
    list_name = posixpath.basename(list_path).lower()
    encoded = []
    for line in lines:
        fields = {"v": line["v"], "id": line["id"], "ts": line["ts"], "event": line["event"], **line}  # these lead
        if list_name != LIST_NAME:
            fields["list"] = list_name
        data = json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
        if len(data) > LOG_LINE_BYTES:
            raise Refused(f"the log entry {over_limit(LOG_LINE_BYTES)}")
        encoded.append(data + b"\n")
    return b"".join(encoded)


def _append(file: Path, data: bytes) -> None:
    with file.open("a+b", buffering=0) as log:
        size = log.seek(0, os.SEEK_END)
        log.seek(max(size - 1, 0))
        if size and log.read(1) != b"\n":  # as a merge or an editor can leave it
            data = b"\n" + data
        if size + len(data) > LOG_BYTES:
            raise Refused(f"with this entry {file.name} {over_limit(LOG_BYTES)}")
        try:
            while data:
                data = data[log.write(data) :]
            os.fsync(log.fileno())
        except BaseException:
            log.truncate(size)  # half a line would be unreadable for ever
            raise
    # Otherwise a power cut could keep a tick and lose the new file that holds its trace. Windows cannot sync a folder.
    if not size and sys.platform != "win32":
        folder = os.open(file.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)


class OpenLog:
    """A spec as it is now, with its lock held."""

    def __init__(self, project: Project, spec: SpecStatus) -> None:
        self.project = project
        self.spec = spec

    @cached_property
    def _index(self) -> TaskIndex:
        return TaskIndex(self.spec.spec.tasks)

    @cached_property
    def _by_name(self) -> dict[tuple[str, str], TaskStatus]:
        return {(status.id, status.task.wording): status for status in self.spec.statuses}

    @cached_property
    def _spec_wide_ts(self) -> int:
        return max((entry["order"] for entry in spec_wide_entries(self.spec.spec.entries).values()), default=0)

    @cached_property
    def _twins(self) -> dict[str, tuple[int, int]]:
        """For each task that shares its wording: which of them it is, and how many there are."""
        twins = {}
        for positions in self._index.by_wording.values():
            if len(positions) > 1:
                for nth, position in enumerate(positions, 1):
                    twins[self._index.tasks[position].id] = (nth, len(positions))
        return twins

    def current(self, status: TaskStatus) -> TaskStatus | None:
        """The same task now, or None if it was changed or removed since it was read."""
        return self._by_name.get((status.id, status.task.wording))

    def stamp(self, status: TaskStatus, now: int) -> Stamp:
        """The start of a line about a task. It follows all logged for it, since another clock may be ahead."""
        status = self.current(status) or status
        newest = max([self._spec_wide_ts, *(entry["order"] for entry in status.entries)])
        stamp = new_stamp(max(now, newest + 1))
        stamp["task"] = status.id
        if status.task.wording:
            stamp["wording"] = status.task.wording
        if status.id in self._twins:
            stamp["twin"] = self._twins[status.id]
        return stamp

    def append(self, lines: Sequence[LogLine]) -> None:
        if not lines:
            return
        if not self.spec.spec.log_readable:
            problem = next(problem for problem in self.spec.spec.problems if problem.cause == "a log is unreadable")
            raise Refused(f"{problem.path}: {problem.message}")
        with writing(self.project.root, log_path(self.project, self.spec.path)) as file:
            _append(file, encode(lines, self.spec.path))


@contextmanager
def open_log(project: Project, spec: SpecStatus) -> Iterator[OpenLog]:
    """Lock the spec's folder and read the spec again, since other agents write to it too."""
    with locked((project.root / spec.path).parent):
        yield OpenLog(project, compute_status(read_spec(project.root, spec.path, spec.spec.name)))
