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
from auditor.watching.folders import FolderEvents
from auditor.watching.state import Change, WatchState

_LONGEST_SLEEP_S = 60  # a timer stands still while the machine is suspended, and the deadline does not


def _touched(burst: list[FileSystemEvent], root: Path) -> set[str]:
    paths = (os.fsdecode(path) for event in burst for path in (event.src_path, event.dest_path) if path)
    return {os.path.relpath(path, root).replace(os.sep, "/") for path in paths}


def _react(
    state: WatchState, folders: FolderEvents, burst: list[FileSystemEvent], now: int, notify: Callable[[str], None]
) -> list[Change]:
    project = state.project
    touched = _touched(burst, project.root)
    reshaped = [event for event in burst if event.is_directory or isinstance(event, EventsLostEvent)]
    if reshaped or any(posixpath.basename(path) == ".gitignore" for path in touched):
        folders.cover({os.fsdecode(event.src_path) for event in reshaped if event.event_type in ("deleted", "moved")})
        rescan = True
    else:
        rescan = any(
            path not in state.lists_in(posixpath.dirname(path)) or not os.path.lexists(project.root / path)
            for path in select_lists(touched, project.config)
        )
    if touched.intersection(CONFIG_NAMES):
        rescan = True
        try:
            project = project_at(project.root)
        except UsageError as error:
            notify(f"{error}; the last good config stays in use")
    changes = state.rescan(project, now) if rescan else []
    changes += state.recheck_seals(None if reshaped else touched, now)
    stale = {
        spec
        for path in touched
        for spec in state.lists_in(posixpath.dirname(path))
        if path == spec or LOG_FILE.fullmatch(posixpath.basename(path))
    }
    return changes + [change for spec in sorted(stale) for change in state.reread(spec, now)]


def follow(
    state: WatchState, poll: bool, start_at: int | None, notify: Callable[[str], None]
) -> Generator[tuple[int, list[Change]], None, None]:
    """Yield the time and what changed: once at the start, then after each event or deadline that may matter."""
    offset = now_or(start_at) - now_or(None)
    folders = FolderEvents(state.project.root, poll, notify)
    try:
        folders.cover(set())
        now = now_or(None) + offset
        yield now, state.rescan(state.project, now)
        while True:
            deadline = state.deadline
            wait_s = deadline and min(max(0, deadline - now_or(None) - offset) / 1000, _LONGEST_SLEEP_S)
            burst = folders.wait(wait_s)
            if not state.project.root.is_dir():
                raise Refused(f"{state.project.root} is gone")
            now, revision = now_or(None) + offset, state.revision
            changes = _react(state, folders, burst, now, notify) + state.pass_time(now)
            if state.revision != revision:
                yield now, changes
    finally:
        folders.close()
