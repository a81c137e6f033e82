"""Starts a command confined, answers the kernel's questions about it, and ends as it does.

Landlock and seccomp bind only the thread that asks for them. So one thread confines itself and starts the command,
and the main thread stays free to guard it.
"""

import errno
import json
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue

from auditor.system.confinement.linux import kernel, landlock, namespaces, seccomp
from auditor.system.confinement.linux.connection_guard import ConnectionGuard
from auditor.system.confinement.linux.file_guard import file_guards
from auditor.system.confinement.linux.signal_guard import SIGNAL_GUARDS
from auditor.system.confinement.linux.sockets import Network
from auditor.system.confinement.walls import FAILURE_FILE, FULL_MARK, REFUSALS_FILE, STAND_INS_FOLDER, Mechanism, Walls

_IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)


def _open_in(workspace: str, name: str) -> int:
    """Call it early: the file may be out of reach by the time that there is something to write."""
    return os.open(os.path.join(workspace, name), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)


@contextmanager
def _ending_on_failure(failure_file: int) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        os.write(failure_file, str(error.strerror).encode())
        os._exit(1)


def _exit_code_of(child: int) -> int:
    """Waits for it, and meanwhile for any orphan."""
    while True:
        pid, status = os.wait()
        if pid == child:
            code = os.waitstatus_to_exitcode(status)
            return code if code >= 0 else 128 - code


def _end_with_the_auditor() -> None:
    """Nothing else would hold the command to its limits."""
    signal.signal(signal.SIGHUP, lambda *_: os.killpg(0, signal.SIGKILL))
    kernel.signal_when_parent_ends(signal.SIGHUP)
    for number in (signal.SIGTERM, signal.SIGINT):  # the command gets these too, and may have last words
        signal.signal(number, lambda *_: None)


def _enter_namespaces(walls: Walls, workspace: str) -> Callable[[], None]:
    """Returns in a new process, with a function to call once the command has ended."""
    namespaces.enter(walls.may_connect)
    if first_process := os.fork():
        os._exit(_exit_code_of(first_process))
    empty_folder = os.path.join(workspace, STAND_INS_FOLDER)
    os.makedirs(empty_folder, exist_ok=True)
    space = namespaces.arrange_files(walls, empty_folder)

    def note_if_full() -> None:
        if os.statvfs(space).f_bavail == 0:
            Path(workspace, FULL_MARK).touch()

    return note_if_full


def _guards(mechanism: Mechanism, walls: Walls, users_network: Network, refusals_file: int) -> dict[str, seccomp.Guard]:
    guards = {}
    if not walls.may_connect:
        guards.update(ConnectionGuard(walls.own, users_network, refusals_file).guards)
    if mechanism == "landlock":
        guards.update(file_guards(walls.writable))
        guards.update(SIGNAL_GUARDS)
    return guards


def _confine_this_thread(mechanism: Mechanism, walls: Walls, guards: Mapping[str, seccomp.Guard]) -> int | None:
    """Gives the descriptor on which the kernel asks about calls, if it will."""
    kernel.give_up_privileges()
    if mechanism == "landlock":
        landlock.restrict_writes(walls)
    if not guards:
        return None
    try:
        return seccomp.ask_about(guards)
    except OSError as error:
        # The kernel asks only one guard, and something around us has that place.
        if error.errno != errno.EBUSY or mechanism == "landlock":
            raise
    seccomp.refuse_unix_sockets()  # a network of its own stops all the rest
    return None


def _launch(mechanism: Mechanism, walls: Walls, workspace: str, failure_file: int, command: Sequence[str]) -> None:
    _end_with_the_auditor()
    users_network = Network()
    refusals_file = _open_in(workspace, REFUSALS_FILE)
    at_end = _enter_namespaces(walls, workspace) if mechanism == "namespaces" else None
    kernel.adopt_orphans()
    guards = _guards(mechanism, walls, users_network, refusals_file)
    listeners: SimpleQueue[int | None] = SimpleQueue()

    def confine_and_run() -> None:
        with _ending_on_failure(failure_file):
            listeners.put(_confine_this_thread(mechanism, walls, guards))
            child = os.posix_spawn(command[0], list(command), os.environ, setsigdef=_IGNORED_BY_PYTHON)
            exit_code = _exit_code_of(child)
            if at_end:
                at_end()
        os._exit(exit_code)

    thread = threading.Thread(target=confine_and_run)
    thread.start()
    if (listener := listeners.get()) is not None:
        seccomp.answer_for_ever(listener, guards)
    thread.join()


def main(arguments: Sequence[str]) -> None:
    settings, *command = arguments
    mechanism, walls, workspace = json.loads(settings)
    failure_file = _open_in(workspace, FAILURE_FILE)
    with _ending_on_failure(failure_file):
        _launch(mechanism, Walls(*walls), workspace, failure_file, command)
