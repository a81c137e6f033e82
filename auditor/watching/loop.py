import os
import posixpath
from collections.abc import Callable, Generator
from pathlib import Path

from watchdog.events import EventsLostEvent, FileSystemEvent

from auditor.errors import Refused, UsageError
from auditor.read.clock import now_or
from auditor.read.config import CONFIG_NAMES
from auditor.read.discover import select_lists
from auditor.read.log import LOG_FILE
from auditor.read.project import project_at
from auditor.watching.board import Board, Change
from auditor.watching.folders import FolderEvents

_LONGEST_SLEEP_S = 60  # a timer stands still while the machine is suspended, and the deadline does not


def _touched(burst: list[FileSystemEvent], root: Path) -> set[str]:
    paths = (os.fsdecode(path) for event in burst for path in (event.src_path, event.dest_path) if path)
    return {os.path.relpath(path, root).replace(os.sep, "/") for path in paths}


def _react(
    board: Board, folders: FolderEvents, burst: list[FileSystemEvent], now: int, notify: Callable[[str], None]
) -> list[Change]:
    project = board.project
    touched = _touched(burst, project.root)
    reshaped = [event for event in burst if event.is_directory or isinstance(event, EventsLostEvent)]
    if reshaped or any(posixpath.basename(path) == ".gitignore" for path in touched):
        folders.cover({os.fsdecode(event.src_path) for event in reshaped if event.event_type in ("deleted", "moved")})
        survey = True
    else:
        survey = any(
            path not in board.lists_in(posixpath.dirname(path)) or not os.path.lexists(project.root / path)
            for path in select_lists(touched, project.config)
        )
    if touched.intersection(CONFIG_NAMES):
        survey = True
        try:
            project = project_at(project.root)
        except UsageError as error:
            notify(f"{error}; the last good config stays in use")
    changes = board.survey(project, now) if survey else []
    changes += board.recheck_seals(None if reshaped else touched, now)
    stale = {
        spec
        for path in touched
        for spec in board.lists_in(posixpath.dirname(path))
        if path == spec or LOG_FILE.fullmatch(posixpath.basename(path))
    }
    return changes + [change for spec in sorted(stale) for change in board.reread(spec, now)]


def follow(
    board: Board, poll: bool, start_at: int | None, notify: Callable[[str], None]
) -> Generator[tuple[int, list[Change]], None, None]:
    """Yield the time and what changed: once at the start, then after each event or deadline that may matter."""
    offset = now_or(start_at) - now_or(None)
    folders = FolderEvents(board.project.root, poll, notify)
    try:
        folders.cover(set())
        now = now_or(None) + offset
        yield now, board.survey(board.project, now)
        while True:
            deadline = board.deadline
            wait_s = deadline and min(max(0, deadline - now_or(None) - offset) / 1000, _LONGEST_SLEEP_S)
            burst = folders.wait(wait_s)
            if not board.project.root.is_dir():
                raise Refused(f"{board.project.root} is gone")
            now, revision = now_or(None) + offset, board.revision
            changes = _react(board, folders, burst, now, notify) + board.pass_time(now)
            if board.revision != revision:
                yield now, changes
    finally:
        folders.close()
