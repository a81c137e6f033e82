"""Runs commands, with or without the network."""

import os
import shlex
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

SHOWN_OUTPUT_CHARACTERS = 2000


class Failed(Exception):
    """A commit could not be measured."""


class Ran(NamedTuple):
    stdout: str
    stderr: str
    seconds: float


def run(argv, folder, env=None, good_exits=(0,)):
    started_at = time.monotonic()
    argv = [str(word) for word in argv]
    try:
        done = subprocess.run(
            argv, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
        )
    except OSError as error:
        raise Failed(f"Could not start {argv[0]}: {error}") from error
    if done.returncode not in good_exits:
        output = (done.stdout + done.stderr)[-SHOWN_OUTPUT_CHARACTERS:]
        raise Failed(f"{shlex.join(argv)} exited {done.returncode} in {folder}:\n{output}")
    return Ran(done.stdout, done.stderr, time.monotonic() - started_at)


def run_offline(argv, folder, good_exits):
    """With a loopback of its own, for servers that the tests start, and with a throwaway home."""
    unshare = ["unshare", "--net"]
    if os.geteuid() != 0:
        unshare.append("--map-root-user")
    with_loopback = ["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up || exit 125; exec "$@"', "sh"]
    with tempfile.TemporaryDirectory(prefix="ticks-") as scratch:
        # A stranger's tests get none of our variables, which may hold secrets.
        env = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HOME": f"{scratch}/home", "TMPDIR": f"{scratch}/tmp"}
        Path(env["HOME"]).mkdir()
        Path(env["TMPDIR"]).mkdir()
        return run([*unshare, *with_loopback, *argv], folder, env, good_exits)


def git(folder, *args):
    return run(["git", *args], folder).stdout
