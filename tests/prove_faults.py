"""Kills during `prove`. The tests tell the story small, and checks/faults tells it at full size."""

import os
import random
import signal
import subprocess
import time
from collections import Counter

from sample import AUDITOR, GOOD_CODE

NEW_TESTS = """from calc import add
from twice import double

def test_double():
    open("left-by-a-test", "w").close()
    assert double(4) == 8

def test_text():
    assert add("1", "2") == 3
"""


def _with_work_in_every_state(sample):
    """Committed, staged, edited, untracked and ignored files."""
    sample.with_pytest('require = ["tests"]\nprove = "on"')
    sample.write(".gitignore", "__pycache__\ndist\n_version.py\n")
    sample.tasks("- [ ] T1 Implement `double()`", "- [ ] T2 Read text in `add()`")
    sample.commit()
    sample.git("checkout", "-qb", "work")
    sample.write("twice.py", "import _version\n\ndef double(number):\n    return number * 2\n")
    sample.git("add", "twice.py")
    sample.write("calc.py", GOOD_CODE.replace("a + b", "int(a) + int(b)"))
    sample.write("tests/test_new.py", NEW_TESTS)
    sample.write("_version.py", "VERSION = 1\n")
    sample.write("dist/calc.txt", "an old build\n")
    sample.tasks("- [x] T1 Implement `double()`", "- [x] T2 Read text in `add()`")


def _everything_in(sample):
    """With .git and ignored files. Times count too, since a file that was put back is still a file that was touched."""
    found = {}
    for path in [sample.root, *sample.root.rglob("*")]:
        status = path.lstat()
        content = path.read_bytes() if path.is_file() else None
        found[path] = (status.st_mode, status.st_mtime_ns, content)
    return found


def _start(sample, scratch):
    """A killed process cannot remove its copy, so that goes in `scratch`."""
    scratch.mkdir()
    env = {**os.environ, "TMPDIR": str(scratch)}
    return subprocess.Popen(
        [*AUDITOR, "prove"], cwd=sample.root, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )


def prove_is_killed(sample, kills, seed):
    """Gives how many kills each signal made, and whether the scratch copy had been started by then."""
    _with_work_in_every_state(sample)
    before = _everything_in(sample)
    started_at = time.monotonic()
    assert "2 backed" in sample.cli("prove").stdout
    whole_run_s = time.monotonic() - started_at

    chance = random.Random(seed)
    made = Counter()
    attempts = 0
    while made.total() < kills:
        attempts += 1
        scratch = sample.root.parent / f"scratch-{attempts}"
        process = _start(sample, scratch)
        time.sleep(chance.uniform(0, whole_run_s))
        sent = (signal.SIGKILL, signal.SIGTERM)[made.total() % 2]
        moment = "with a copy" if any(scratch.glob("auditor-prove-*")) else "with no copy"
        process.send_signal(sent)
        _, errors = process.communicate()
        assert b"Traceback" not in errors, errors
        assert _everything_in(sample) == before
        if process.returncode != 0:  # or it had finished first
            made[sent.name, moment] += 1

    assert "2 backed" in sample.cli("prove").stdout
    assert _everything_in(sample) == before
    return made
