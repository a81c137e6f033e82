"""Finds the processes that a command started, even those that left its process group. It needs Linux's /proc."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Process(NamedTuple):
    parent: int
    group: int
    session: int
    started_at: int  # in clock ticks since boot
    has_ended: bool


def new_mark() -> str:
    """The name of a variable for one command's environment, which all that it starts will inherit."""
    return f"AUDITOR_RUN_{os.urandom(8).hex()}"


def processes() -> dict[int, Process]:
    found = {}
    with suppress(FileNotFoundError):
        for name in filter(str.isdigit, os.listdir("/proc")):
            with suppress(OSError, IndexError), open(f"/proc/{name}/stat", "rb", buffering=0) as stat:
                fields = stat.read().rpartition(b")")[2].split()  # as in proc(5), from the state on
                parent, group, session = map(int, fields[1:4])
                found[int(name)] = Process(parent, group, session, int(fields[19]), fields[0] == b"Z")
    return found


def _carries(pid: int, mark: str) -> bool:
    try:
        return f"{mark}=".encode() in Path(f"/proc/{pid}/environ").read_bytes()
    except OSError:
        return False


def offspring(mark: str, session: int | None) -> dict[int, Process]:
    """The live processes that carry the mark or are in the session, and their descendants."""
    running = processes()
    ourselves = running.get(os.getpid())
    if ourselves is None:
        return {}
    younger = {pid: process for pid, process in running.items() if process.started_at >= ourselves.started_at}
    found = {pid for pid, process in younger.items() if process.session == session or _carries(pid, mark)}
    while children := {pid for pid, process in younger.items() if process.parent in found} - found:
        found |= children
    return {pid: younger[pid] for pid in found if not younger[pid].has_ended}


def own_pid(pid: int) -> int | None:
    """The ID that a process sees as its own, which differs in a namespace. None if it has ended."""
    with suppress(OSError):
        for line in Path(f"/proc/{pid}/status").read_bytes().splitlines():
            if line.startswith(b"NSpid:"):
                return int(line.split()[-1])
    return None
