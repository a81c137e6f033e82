"""Keeps a command from ending the user's other processes, where it has no namespace of its own."""

import errno
import os

from auditor.system.confinement.linux.seccomp import Guard, Request
from auditor.system.offspring import Process, processes

_EVERY_PROCESS = -1


def _is_ours(pid: int, running: dict[int, Process]) -> bool:
    while pid in running and pid != os.getpid():
        pid = running[pid].parent
    return pid == os.getpid()


def _guard(request: Request) -> int | None:
    target = request.integer(0)
    only_asks_if_it_runs = request.integer(1) == 0
    if only_asks_if_it_runs:
        return None
    if target == _EVERY_PROCESS:
        return errno.EPERM
    running = processes()
    targets = [pid for pid, process in running.items() if target in (pid, -process.group)]
    return None if all(_is_ours(pid, running) for pid in targets) else errno.EPERM


SIGNAL_GUARDS: dict[str, Guard] = {"kill": _guard, "rt_sigqueueinfo": _guard}
