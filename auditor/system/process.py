"""Starts every process that the auditor starts. Always an argument list, never a shell."""

import os
import selectors
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NoReturn

# git exports these to its hooks, and they would aim any git that we start at the wrong repository.
_REPOSITORY_VARIABLES = frozenset(
    f"GIT_{name}"
    for name in ("DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "OBJECT_DIRECTORY", "PREFIX", "LITERAL_PATHSPECS")
)
# An ignored signal stays ignored in the next program, and Python itself ignores the last two.
_WITH_DEFAULT_SIGNALS = """import os, signal, sys
for each in signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ: signal.signal(each, signal.SIG_DFL)
os.execvp(sys.argv[1], sys.argv[1:])"""
_GRACE_S = 0.5
_STEP_S = 0.05

Sink = Callable[[bytes], None]


def environment(extra: Mapping[str, str]) -> dict[str, str]:
    return {**{name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}, **extra}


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
    try:
        return subprocess.run(argv, cwd=cwd, env=environment(env), input=stdin, capture_output=True, check=False)
    except OSError as error:
        return subprocess.CompletedProcess(argv, 127, b"", f"{argv[0]}: {error.strerror}".encode())


def _end_group(child: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        try:
            os.killpg(child.pid, signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                child.wait(_GRACE_S)
        finally:
            os.killpg(child.pid, signal.SIGKILL)


@contextmanager
def started(
    argv: Sequence[str], cwd: Path, env: Mapping[str, str], conversing: bool = False
) -> Iterator[subprocess.Popen[bytes]]:
    """A project's command, in a process group that ends with the block. To converse, it gets stdin for stderr."""
    pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
    stdin, stderr = (pipe, nothing) if conversing else (nothing, pipe)
    with subprocess.Popen(
        argv, cwd=cwd, env=environment(env), stdin=stdin, stdout=pipe, stderr=stderr, start_new_session=True
    ) as child:
        try:
            yield child
        finally:
            _end_group(child)


def _pump(pipes: selectors.BaseSelector, timeout_s: float) -> bool:
    ready = pipes.select(timeout_s)
    for key, _ in ready:
        if chunk := os.read(key.fd, 1 << 16):
            key.data(chunk)
        else:
            pipes.unregister(key.fileobj)
    return bool(ready)


def supervise(
    argv: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    timeout_s: float,
    sinks: tuple[Sink, Sink],
    tick: Callable[[], None] = lambda: None,
) -> int | None:
    """Run a project's command, streaming its stdout and stderr, and leave none of its process group behind.

    Gives the exit code, negative for a signal, or None on a timeout. An OSError means that it could not start.
    """
    deadline = time.monotonic() + timeout_s
    with started(argv, cwd, env) as child, selectors.DefaultSelector() as pipes:
        for stream, sink in zip((child.stdout, child.stderr), sinks, strict=True):
            assert stream
            pipes.register(stream, selectors.EVENT_READ, sink)
        while child.poll() is None and time.monotonic() < deadline:
            tick()
            if pipes.get_map():
                _pump(pipes, _STEP_S)
            else:
                with suppress(subprocess.TimeoutExpired):
                    child.wait(_STEP_S)
        exit_code = child.returncode
        _end_group(child)
        # A daemon that left the group may hold the pipes open for ever, so take only what is there.
        drained_by = time.monotonic() + _GRACE_S
        while _pump(pipes, 0) and time.monotonic() < drained_by:
            pass
    return exit_code


def become(wrapper: Sequence[str], argv: Sequence[str]) -> NoReturn:
    """Replace this process with a wrapped command, which has the terminal, the signals and the exit code to itself."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # or Ctrl-C would end the wrapper, though the command handles it
    os.execvp(wrapper[0], [*wrapper, sys.executable, "-I", "-S", "-c", _WITH_DEFAULT_SIGNALS, *argv])
