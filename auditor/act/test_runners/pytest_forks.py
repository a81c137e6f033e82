"""Runs inside the project's pytest, so it keeps to what Python 3.8 and pytest 7 have.

It waits with the tests collected, and forks for each run. No test ever runs in the process that waits.
"""

from __future__ import annotations

import gc
import json
import os
import stat
import sys
import warnings
from collections.abc import Generator
from contextlib import suppress
from typing import Any

import pytest

selection = sys.modules["_auditor_selection"]  # the plugin before this one

_FOLDER = os.path.dirname(__file__)
_MOST_FILES_WITHOUT_XDIST = 40


def _open_files() -> dict[tuple[int, int], os.stat_result]:
    found = {}
    for descriptor in os.listdir("/proc/self/fd"):
        with suppress(OSError):  # that of the listing itself
            status = os.fstat(int(descriptor))
            found[status.st_dev, status.st_ino] = status
    return found


_OPEN_AT_START = _open_files()
_sessions_in_this_fork: list[Any] = []


def _holds_something_open() -> bool:
    """Forks would share a connection, or their place in a file. pytest's own files for output have no name."""
    for identity, status in _open_files().items():
        is_for_output = stat.S_ISREG(status.st_mode) and status.st_nlink == 0
        if identity not in _OPEN_AT_START and not is_for_output and not stat.S_ISCHR(status.st_mode):
            return True
    return False


def _shares_memory() -> bool:
    with open("/proc/self/maps", "rb") as maps:
        return any(line.split()[1] == b"rw-s" for line in maps)


def _fork() -> int:
    sys.stdout.flush()
    sys.stderr.flush()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about threads, for which we look ourselves
        return os.fork()


def _has_threads() -> bool:
    """They are counted after a fork, since a library such as OpenBLAS ends its own when one comes."""
    child = _fork()
    if child == 0:
        os._exit(0)
    os.waitpid(child, 0)
    return len(os.listdir("/proc/self/task")) > 1


def _why_a_fork_is_unsafe() -> str | None:
    if _holds_something_open():
        return "a file or a connection is open"
    if _shares_memory():
        return "it has shared memory"
    return "it has threads" if _has_threads() else None


def _refuse(why: str) -> None:
    print(f"This pytest cannot fork for each run: {why}.", flush=True)
    os._exit(1)


def _send(descriptor: int, reply: dict[str, object]) -> None:
    os.write(descriptor, json.dumps(reply).encode() + b"\n")


def _fork_for_each_request(session: Any) -> None:
    """It returns only in a fork."""
    collected = session.items
    requests = os.open(os.path.join(_FOLDER, "requests"), os.O_RDONLY)
    replies = os.open(os.path.join(_FOLDER, "replies"), os.O_WRONLY)
    for name in ("lfplugin", "nfplugin"):  # they write a cache that would only be removed again
        session.config.pluginmanager.set_blocked(name)
    gc.freeze()  # or each fork would search all that is loaded, and so copy its memory
    _send(replies, {"pid": os.getpid()})
    while os.read(requests, 1):
        wanted = selection.Wanted(os.path.join(_FOLDER, "request.json"))
        session.items = wanted.among(collected)
        child = _fork()
        if child == 0:
            os.close(requests)
            os.close(replies)
            session.testscollected = len(session.items)
            wanted.set_options(session)
            return
        _, status = os.waitpid(child, 0)
        exit_code = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)
        _send(replies, {"exit_code": exit_code, "is_spent": False})
    os._exit(0)


def _read_the_plan_again() -> None:
    for name, module in list(sys.modules.items()):
        if name.startswith("_auditor_switches_"):
            module.switches.read_plan()


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: Any) -> Generator[None, None, None]:
    """For a few files, a fork is quicker than xdist. Its groups would change the names of the tests."""
    if getattr(config.option, "numprocesses", None) or getattr(config.option, "tx", None):
        if not 0 < len(selection.WANTED.files) <= _MOST_FILES_WITHOUT_XDIST or config.option.dist == "loadgroup":
            _refuse("these tests need xdist")
        config.option.numprocesses = 0
        config.option.dist = "no"
        config.option.tx = []
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtestloop(session: Any) -> Generator[None, None, None]:
    if why := _why_a_fork_is_unsafe():
        _refuse(why)
    _fork_for_each_request(session)
    _sessions_in_this_fork.append(session)
    _read_the_plan_again()
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_unconfigure() -> None:
    """The report is written. What was set up before the fork must stay for the next one."""
    for session in _sessions_in_this_fork:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(int(session.exitstatus))
