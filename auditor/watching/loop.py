import os
import posixpath
from collections.abc import Callable, Generator
from pathlib import Path

from watchdog.events import DirAttribEvent, EventsLostEvent, FileSystemEvent

from auditor.errors import Refused, UsageError
from auditor.model.result import Result
from auditor.read.clock import now_or
from auditor.read.config import CONFIG_NAMES
from auditor.read.discover import select_lists
from auditor.read.log import LOG_FILE
from auditor.read.project import Project, project_at
from auditor.watching.folders import FolderEvents
from auditor.watching.state import FindingChange, WatchState, changes_between, finding_key

_LONGEST_SLEEP_S = 60  # a timer stands still while the machine is suspended, and the deadline does not
_RETRY_S = 1  # no event need say that git works again


def _touched(burst: list[FileSystemEvent], root: Path) -> set[str]:
    paths = [event.src_path for event in burst] + [event.dest_path for event in burst]
    return {os.path.relpath(os.fsdecode(path), root) for path in paths if path}


def _logs_came_or_went(burst: list[FileSystemEvent]) -> bool:
    for event in burst:
        names = [os.path.basename(os.fsdecode(path)) for path in (event.src_path, event.dest_path)]
        if event.event_type in ("created", "deleted", "moved") and any(map(LOG_FILE.fullmatch, names)):
            return True
    return False


class _Follower:
    """Brings the state up to date. While the project cannot be read, as when git fails, that is itself a finding."""

    def __init__(self, state: WatchState, folders: FolderEvents, notify: Callable[[str], None]) -> None:
        self._state = state
        self._folders = folders
        self._notify = notify
        self._is_current = False
        self._shown: dict[object, Result] = {}

    def update(self, burst: list[FileSystemEvent], now: int) -> list[FindingChange]:
        state = self._state
        touched = _touched(burst, state.project.root)
        # The system drops events when its queue is full, and sends none from a folder that we may not enter.
        has_missed_events = any(isinstance(event, EventsLostEvent | DirAttribEvent) for event in burst)
        project = state.project
        if has_missed_events or touched.intersection(CONFIG_NAMES):
            project = self._reloaded()
        try:
            if self._is_current and not has_missed_events:
                changes = self._react(project, burst, touched, now) + state.pass_time(now)
            else:
                self._folders.cover(project.config, afresh=True)
                state.start_over(project, now)
                changes = self._changes_since_shown(now)
            self._is_current = True
        except UsageError as error:
            self._is_current = False
            state.fail(project, str(error))
            changes = self._changes_since_shown(now)
        for kind, result in changes:
            if kind == "cleared":
                self._shown.pop(finding_key(result), None)
            else:
                self._shown[finding_key(result)] = result
        return changes

    def _changes_since_shown(self, now: int) -> list[FindingChange]:
        """A failure can come halfway through an update, so the state's own account of changes may have gaps."""
        return changes_between(self._shown.values(), self._state.report(now).results)

    def _reloaded(self) -> Project:
        try:
            return project_at(self._state.project.root)
        except UsageError as error:
            self._notify(f"{error}; the last good config stays in use")
            return self._state.project

    def _lists_came_or_went(self, touched: set[str]) -> bool:
        project = self._state.project
        if touched and not self._state.has_lists:
            return True  # the finding names the files that might be lists
        for path in select_lists(touched, project.config):
            is_known = path in self._state.lists_in(posixpath.dirname(path))
            if not is_known or not os.path.lexists(project.root / path):
                return True
        return False

    def _react(
        self, project: Project, burst: list[FileSystemEvent], touched: set[str], now: int
    ) -> list[FindingChange]:
        state = self._state
        folder_events = [event for event in burst if event.is_directory]
        git_changed = any(map(self._folders.is_in_git, burst))
        ignores_changed = any(posixpath.basename(path) == ".gitignore" for path in touched)
        changes = []
        if folder_events or git_changed or ignores_changed or project != state.project:
            gone = {os.fsdecode(event.src_path) for event in folder_events if event.event_type in ("deleted", "moved")}
            self._folders.cover(project.config, gone)
            changes += state.rescan(project, now)
        elif self._lists_came_or_went(touched) or _logs_came_or_went(burst):
            changes += state.rescan(project, now)
        may_touch_any_seal = folder_events or git_changed or ignores_changed
        changes += state.recheck_seals(None if may_touch_any_seal else touched, now)

        stale = set()
        for path in touched:
            lists_beside = state.lists_in(posixpath.dirname(path))
            if LOG_FILE.fullmatch(posixpath.basename(path)):
                stale.update(lists_beside)
            elif path in lists_beside:
                stale.add(path)
        for path in sorted(stale):
            changes += state.reread(path, now)
        return changes

    def seconds_to_wait(self, now: int) -> float | None:
        if not self._is_current:
            return _RETRY_S
        deadline = self._state.deadline
        if deadline is None:
            return None
        return min(max(0, deadline - now) / 1000, _LONGEST_SLEEP_S)


def follow(
    state: WatchState, poll: bool, start_at: int | None, notify: Callable[[str], None]
) -> Generator[tuple[int, list[FindingChange]], None, None]:
    """Yield the time and what changed: once at the start, then after each event or deadline that may matter."""
    offset = now_or(start_at) - now_or(None)

    def clock() -> int:
        return now_or(None) + offset

    folders = FolderEvents(state.project.root, poll, notify)
    follower = _Follower(state, folders, notify)
    try:
        now = clock()
        yield now, follower.update([], now)
        while True:
            burst = folders.wait(follower.seconds_to_wait(clock()))
            if not state.project.root.is_dir():
                raise Refused(f"{state.project.root} is gone")
            now = clock()
            revision = state.revision
            changes = follower.update(burst, now)
            if state.revision != revision:
                yield now, changes
    finally:
        folders.close()
