"""Times whole processes."""

import os
import pty
import select
import subprocess
import tempfile
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROUNDS = 9


class Job(NamedTuple):
    root: Path
    command: str
    says: str  # text that shows that the work was done
    stdin: str = ""
    empty_cache: bool = False  # it gets a new cache folder each time


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # of the largest process
    cpu_seconds: float


def once(job: Job) -> Cost:
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryDirectory() as new_cache:
        env = dict(os.environ)
        if job.empty_cache:
            env["XDG_CACHE_HOME"] = new_cache
        stdin.write(job.stdin.encode())
        stdin.seek(0)
        began = time.perf_counter()
        child = subprocess.Popen(
            job.command.split(), cwd=job.root, env=env, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        with child.stdout:
            output = b""
            while chunk := child.stdout.read(1 << 20):  # only the end is kept: a child's peak memory starts at ours
                output = output[-1000:] + chunk
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
    child.returncode = os.waitstatus_to_exitcode(status)
    assert job.says.encode() in output, (job, output[-1000:])
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime)


def median_costs(rounds: list[list[Cost]]) -> list[Cost]:
    """For each job, from rounds that each ran every job."""
    return [Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def in_turn(*jobs: Job) -> list[Cost]:
    """Each job's medians. The first round only warms the caches."""
    rounds = [[once(job) for job in jobs] for _ in range(ROUNDS + 1)][1:]
    return median_costs(rounds)


class Watch(NamedTuple):
    pid: int
    output: int

    def until(self, text: str) -> None:
        seen = b""
        while text.encode() not in seen:
            assert select.select([self.output], [], [], 60)[0], f"watch never showed {text}"
            seen += os.read(self.output, 1 << 16)

    @property
    def bytes_read(self) -> int:
        return int(Path(f"/proc/{self.pid}/io").read_text().split()[1])


@contextmanager
def watching(root: Path, on_terminal: bool) -> Iterator[Watch]:
    ours, theirs = pty.openpty() if on_terminal else os.pipe()
    if on_terminal:
        termios.tcsetwinsize(theirs, (50, 200))
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "1"}
    child = subprocess.Popen(
        ["auditor", "watch"], cwd=root, env=env, stdin=subprocess.DEVNULL, stdout=theirs, stderr=theirs
    )
    try:
        watch = Watch(child.pid, ours)
        watch.until("atching")
        yield watch
    finally:
        child.kill()
        child.wait()
        os.close(ours)
        os.close(theirs)
