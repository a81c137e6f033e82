"""Watches how much memory a command uses, with all that it started.

A limit in the kernel would be simpler. But macOS ignores those, and hitting one looks like any other failure.
"""

import time
from contextlib import suppress

import psutil

_EVERY_S = 0.2
_MOST_OF_THE_MACHINE = 0.75


class MemoryWatch:
    def __init__(self, most_bytes: int | None) -> None:
        ceiling = int(psutil.virtual_memory().total * _MOST_OF_THE_MACHINE)
        self.most_bytes = min(most_bytes or ceiling, ceiling)
        self.peak_bytes = 0
        self._measured_at = time.monotonic()

    @property
    def was_passed(self) -> bool:
        return self.peak_bytes > self.most_bytes

    def must_stop(self, pid: int) -> bool:
        if time.monotonic() - self._measured_at >= _EVERY_S:
            self.peak_bytes = max(self.peak_bytes, _used_by(pid))
            self._measured_at = time.monotonic()
        return self.was_passed


def _used_by(pid: int) -> int:
    total = 0
    with suppress(psutil.Error):  # it has just ended
        command = psutil.Process(pid)
        for process in (command, *command.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total
