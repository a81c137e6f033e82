"""Starts every process that the auditor starts. Always an argument list, never a shell."""

import os
import selectors
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

from auditor.errors import UsageError
from auditor.system.offspring import new_mark, offspring
from auditor.system.signals import signals_held

# git exports these to its hooks, and they would aim any git that we start at the wrong repository.
_REPOSITORY_VARIABLES = {
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_LITERAL_PATHSPECS",
}
# An ignored signal stays ignored in the next program, and Python itself ignores the last two.
_WITH_DEFAULT_SIGNALS = """import os, signal, sys
for number in signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ: signal.signal(number, signal.SIG_DFL)
os.execvp(sys.argv[1], sys.argv[1:])"""
_GRACE_S = 0.5
_STEP_S = 0.05

Sink = Callable[[bytes], None]
MustStop = Callable[[int], bool]  # given the command's process ID, many times a second

if sys.platform == "win32":  # or Windows would look for git in the project first
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"


def refuse_on_windows() -> None:
    """Ending all that a command started, and confining it, both need a POSIX system."""
    if sys.platform == "win32":
        raise UsageError("this runs the project's commands, which the auditor cannot do on Windows; run it in WSL")


def _leave_hook_environment(variables: dict[str, str]) -> None:
    """pre-commit activates the virtual environment that it made for the hook, which lacks the project's packages."""
    hook_environment = variables.get("VIRTUAL_ENV", "")
    if os.path.basename(hook_environment).startswith("py_env-"):
        del variables["VIRTUAL_ENV"]
        folders = variables.get("PATH", os.defpath).split(os.pathsep)
        variables["PATH"] = os.pathsep.join(folder for folder in folders if folder != f"{hook_environment}/bin")


def environment(extra: Mapping[str, str]) -> dict[str, str]:
    inherited = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    if "PRE_COMMIT" in inherited:
        _leave_hook_environment(inherited)
    return {**inherited, **extra}


def absolute_search_path() -> str:
    """PATH without its empty and relative entries, which would find a program in the project."""
    folders = filter(os.path.isabs, os.get_exec_path())
    return os.pathsep.join(folders) or os.defpath


def _debug(argv: Sequence[str], cwd: Path, ending: str, started_at: float) -> None:
    """With AUDITOR_DEBUG set, a line on stderr for each process. The environment is left out: it holds secrets."""
    if os.environ.get("AUDITOR_DEBUG"):
        elapsed_ms = round((time.monotonic() - started_at) * 1000)
        sys.stderr.write(f"auditor: debug: {list(argv)!r} in {str(cwd)!r}: {ending}, {elapsed_ms} ms\n")


def search_path_with(first: str, check_env: Mapping[str, str]) -> str:
    """The PATH of a check, with one more folder before it."""
    return os.pathsep.join([first, *os.get_exec_path(environment(check_env))])


def find_program(name: str, cwd: Path, env: Mapping[str, str] = {}) -> str | None:
    """Where a command's first word leads. Links are kept, since a virtual environment's Python is one."""
    from shutil import which

    if "/" in name:
        return which(os.path.abspath(cwd / name))
    folders = os.get_exec_path(environment(env))
    return which(name, path=os.pathsep.join(os.path.abspath(cwd / folder) for folder in folders))


def capture(
    argv: Sequence[str], cwd: Path, env: Mapping[str, str] = {}, stdin: bytes = b""
) -> subprocess.CompletedProcess[bytes]:
    """Run a trusted tool to its end. A missing one gives exit code 127, as it would in a shell."""
    started_at = time.monotonic()
    try:
        done = subprocess.run(argv, cwd=cwd, env=environment(env), input=stdin, capture_output=True, check=False)
    except OSError as error:
        done = subprocess.CompletedProcess(
            argv, 127, b"", os.fsencode(f"{error.filename or argv[0]}: {error.strerror}")
        )
    _debug(argv, cwd, f"exit code {done.returncode}", started_at)
    return done


def _send(number: int, pids: Iterable[int]) -> None:
    for pid in pids:
        with suppress(ProcessLookupError, PermissionError):
            os.kill(pid, number)


def _outside_group(pids: Iterable[int], group: int) -> Iterator[int]:
    """The others hear through their group, and many programs take a second signal as an order to skip clean-up."""
    for pid in pids:
        with suppress(ProcessLookupError):
            if os.getpgid(pid) != group:
                yield pid


def _end_all(child: subprocess.Popen[bytes], mark: str) -> None:
    """Asks the command and all that it started to end, and then makes them."""
    group = -child.pid
    with signals_held():
        found = offspring(mark, child.pid)
        _send(signal.SIGTERM, [group, *_outside_group(found, child.pid)])
        with suppress(subprocess.TimeoutExpired):
            child.wait(_GRACE_S)
        _send(signal.SIGKILL, [group, *found])
        deadline = time.monotonic() + _GRACE_S
        while found and time.monotonic() < deadline:  # one may have started another meanwhile
            found = offspring(mark, child.pid)
            _send(signal.SIGKILL, found)


@contextmanager
def started(
    argv: Sequence[str], cwd: Path, env: Mapping[str, str], conversing: bool = False
) -> Iterator[subprocess.Popen[bytes]]:
    """A project's command, which ends with the block, as does all it starts. To converse, it gets stdin for stderr."""
    refuse_on_windows()
    started_at = time.monotonic()
    mark = new_mark()
    try:
        child = subprocess.Popen(
            argv,
            cwd=cwd,
            env=environment({**env, mark: "1"}),
            stdin=subprocess.PIPE if conversing else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if conversing else subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        _debug(argv, cwd, f"could not start ({error.strerror})", started_at)
        raise
    except KeyboardInterrupt:  # it may have started all the same
        _send(signal.SIGKILL, offspring(mark, None))
        raise
    try:
        with child:
            try:
                yield child
            finally:
                _end_all(child, mark)
    finally:
        _debug(argv, cwd, f"exit code {child.returncode}", started_at)


def _pump(pipes: selectors.BaseSelector, timeout_s: float) -> bool:
    ready = pipes.select(timeout_s)
    for key, _ in ready:
        if chunk := os.read(key.fd, 1 << 16):
            key.data(chunk)
        else:
            pipes.unregister(key.fileobj)
    return bool(ready)


def read_while_running(
    child: subprocess.Popen[bytes],
    sinks: Mapping[int, Sink],
    timeout_s: float,
    tick: Callable[[], None] = lambda: None,
    must_stop: MustStop = lambda pid: False,
) -> None:
    """Hands what comes on each descriptor to its sink, until the command ends, the time is up or it must stop."""
    deadline = time.monotonic() + timeout_s
    with selectors.DefaultSelector() as pipes:
        for descriptor, sink in sinks.items():
            pipes.register(descriptor, selectors.EVENT_READ, sink)
        while child.poll() is None and time.monotonic() < deadline and not must_stop(child.pid):
            tick()
            if pipes.get_map():
                _pump(pipes, _STEP_S)
            else:
                with suppress(subprocess.TimeoutExpired):
                    child.wait(_STEP_S)
        # What it left running may hold the pipes open, so take only what is there.
        drained_by = time.monotonic() + _GRACE_S
        while _pump(pipes, 0) and time.monotonic() < drained_by:
            pass


def output_sinks(child: subprocess.Popen[bytes], sinks: tuple[Sink, Sink]) -> dict[int, Sink]:
    assert child.stdout
    assert child.stderr
    return {child.stdout.fileno(): sinks[0], child.stderr.fileno(): sinks[1]}


def ask_to_end(child: subprocess.Popen[bytes], sinks: Mapping[int, Sink]) -> None:
    """Many programs then say where they were."""
    _send(signal.SIGTERM, [-child.pid])
    read_while_running(child, sinks, _GRACE_S)


def supervise(
    argv: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    timeout_s: float,
    sinks: tuple[Sink, Sink],
    tick: Callable[[], None] = lambda: None,
    must_stop: MustStop = lambda pid: False,
) -> int | None:
    """Run a project's command, streaming its stdout and stderr, and leave nothing that it started behind.

    Gives the exit code, negative for a signal, or None if it timed out or had to stop.
    An OSError means that it could not start.
    """
    with started(argv, cwd, env) as child:
        read_while_running(child, output_sinks(child, sinks), timeout_s, tick, must_stop)
        exit_code = child.returncode
        if exit_code is None:
            ask_to_end(child, output_sinks(child, sinks))
    return exit_code


def become(wrapper: Sequence[str], argv: Sequence[str]) -> NoReturn:
    """Replace this process with a wrapped command, which has the terminal, the signals and the exit code to itself."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # or Ctrl-C would end the wrapper, though the command handles it
    _debug([*wrapper, *argv], Path.cwd(), "takes this process over", time.monotonic())
    os.execvp(wrapper[0], [*wrapper, sys.executable, "-I", "-S", "-c", _WITH_DEFAULT_SIGNALS, *argv])
