"""File events for a project, without its ignored trees. Of `.git`, only what says which commit and files it has."""

import errno
import os
import queue
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch
from watchdog.observers.polling import PollingObserver

from auditor.model.config import Config
from auditor.read.discover import spelt_out
from auditor.read.listing import TOOL_FOLDERS
from auditor.system import git

# Opening and closing are left out, or reading a list would wake us to read it again.
_CHANGES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
    *(events.FileAttribEvent, events.DirAttribEvent, events.EventsLostEvent),
]
_QUIET_S = 0.03  # one save is often several events
_LONGEST_BURST = 200


class _Watch(NamedTuple):
    folder: str
    recursive: bool
    inode: int


def _plan(root: Path, config: Config) -> set[_Watch]:
    """The fewest watches that cover all but the unwanted trees.

    Each watch costs a thread, so only a folder with an unwanted tree below it is watched on its own.
    """
    named = spelt_out(config)  # lists are read from these, even where git ignores them
    ignored = {str(root / path) for path in git.ignored_folders(root) if Path(path).name.lower() not in named}
    below: dict[str, list[str]] = {}
    split: set[str] = set()
    for folder, subfolders, _ in os.walk(root):  # a folder that cannot be opened is an L-1 of the rescan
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
            plan.add(_Watch(folder, folder not in split, os.stat(folder).st_ino))
        if folder in split:
            pending += [subfolder for subfolder in below[folder] if subfolder in below]
    return plan


def _git_plan(root: Path) -> set[_Watch]:
    """A commit can end a seal, and the index and `info/exclude` decide which lists count. No file outside changes."""
    if not git.governs(root):
        return set()
    answer = git.ask(root, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
    own, shared = os.fsdecode(answer).splitlines()
    plan = set()
    for folder in (own, shared, f"{shared}/info", f"{shared}/refs/heads", f"{own}/reftable", f"{shared}/reftable"):
        with suppress(OSError):
            plan.add(_Watch(folder, folder not in (own, shared), os.stat(folder).st_ino))
    return plan


class FolderEvents(events.FileSystemEventHandler):
    def __init__(self, root: Path, poll: bool, notify: Callable[[str], None]) -> None:
        self._root = root
        self._notify = notify
        self._git_folders: tuple[str, ...] = ()
        self._events: queue.SimpleQueue[events.FileSystemEvent] = queue.SimpleQueue()
        self._start(PollingObserver(timeout=0.5) if poll else Observer())

    def _start(self, observer: BaseObserver) -> None:
        self._watches: dict[_Watch, ObservedWatch] = {}
        self._observer = observer
        observer.start()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._events.put(event)  # nothing more: an exception here would end the observer's thread

    def is_in_git(self, event: events.FileSystemEvent) -> bool:
        return os.fsdecode(event.src_path).startswith(self._git_folders)

    def cover(self, config: Config, gone: Collection[str] = (), afresh: bool = False) -> None:
        """Bring the watches in line with the folders that exist now. A folder in `gone` may be back, as a new one."""
        git_plan = _git_plan(self._root)
        self._git_folders = tuple(os.path.join(watch.folder, "") for watch in git_plan)
        plan = _plan(self._root, config) | git_plan
        for watch in list(self._watches):
            if afresh or watch not in plan or watch.folder in gone:
                self._observer.unschedule(self._watches.pop(watch))
        for watch in plan - self._watches.keys():
            try:
                self._watches[watch] = self._observer.schedule(
                    self, watch.folder, recursive=watch.recursive, event_filter=_CHANGES
                )
            except (FileNotFoundError, NotADirectoryError):
                continue  # it has just gone, and an event says so
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EMFILE) and not isinstance(self._observer, PollingObserver):
                    self._notify("the system's limit on inotify watches is reached, so changes are polled for")
                    self.close()
                    self._start(PollingObserver(timeout=0.5))
                    self.cover(config)
                    return
                self._notify(f"changes in {watch.folder} will be missed: {error.strerror}")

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
