"""File events for a project, without its `.git` and its ignored trees."""

import errno
import os
import queue
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch
from watchdog.observers.polling import PollingObserver

from auditor.read.discover import TOOL_FOLDERS
from auditor.system import git

# Opening and closing are left out, or reading a list would wake us to read it again.
_CHANGES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent, events.FileAttribEvent),
]
_QUIET_S = 0.03  # one save is often several events
_LONGEST_BURST = 200


def _plan(root: Path) -> set[tuple[str, bool, int]]:
    """The fewest watches that cover all but the unwanted trees: each one's folder, whether it recurses, and its inode.

    Each watch costs a thread, so only a folder with an unwanted tree below it is watched on its own.
    """
    ignored = {str(root / path) for path in git.ignored_folders(root)}
    below: dict[str, list[str]] = {}
    split: set[str] = set()
    for folder, subfolders, _ in os.walk(root):
        wanted = [name for name in subfolders if name not in TOOL_FOLDERS and os.path.join(folder, name) not in ignored]
        if len(wanted) < len(subfolders):
            split.update([folder, *map(str, Path(folder).parents)])
        subfolders[:] = wanted
        below[folder] = [os.path.join(folder, name) for name in wanted]
    plan = set()
    pending = [str(root)]
    while pending:
        folder = pending.pop()
        with suppress(OSError):
            plan.add((folder, folder not in split, os.stat(folder).st_ino))
        if folder in split:
            pending += [each for each in below[folder] if each in below]
    return plan


class FolderEvents(events.FileSystemEventHandler):
    def __init__(self, root: Path, poll: bool, notify: Callable[[str], None]) -> None:
        self._root = root
        self._notify = notify
        self._events: queue.SimpleQueue[events.FileSystemEvent] = queue.SimpleQueue()
        self._start(PollingObserver(timeout=0.5) if poll else Observer())

    def _start(self, observer: BaseObserver) -> None:
        self._watches: dict[tuple[str, bool, int], ObservedWatch] = {}
        self._observer = observer
        observer.start()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._events.put(event)  # nothing more: an exception here would end the observer's thread

    def cover(self, gone: set[str]) -> None:
        """Bring the watches in line with the folders that exist now. A folder in `gone` may be back, as a new one."""
        plan = _plan(self._root)
        for old in [watch for watch in self._watches if watch not in plan or watch[0] in gone]:
            self._observer.unschedule(self._watches.pop(old))
        for new in plan - self._watches.keys():
            try:
                self._watches[new] = self._observer.schedule(self, new[0], recursive=new[1], event_filter=_CHANGES)
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EMFILE) and not isinstance(self._observer, PollingObserver):
                    self._notify("the system's limit on inotify watches is reached, so changes are polled for")
                    self.close()
                    self._start(PollingObserver(timeout=0.5))
                    self.cover(set())
                    return

    def wait(self, timeout_s: float | None) -> list[events.FileSystemEvent]:
        """The next burst of events, or none if the time runs out first."""
        burst = []
        with suppress(queue.Empty):
            burst.append(self._events.get(timeout=timeout_s))
            while len(burst) < _LONGEST_BURST or not self._events.empty():
                burst.append(self._events.get(timeout=_QUIET_S if len(burst) < 8 else 0.001))
        return burst

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()
