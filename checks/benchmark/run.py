"""Time the auditor beside OpenSpec on the same task lists, and print a Markdown table. Exits 1 if a target is missed.

    python checks/benchmark/run.py [--only PART]... [FOLDER]

It needs Linux, git and npm. It installs this checkout and OpenSpec in FOLDER, which a second run reuses.
`--only audit` gives the rows for 1 and 1,000 specs, and `--only growth` those for 10,000.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from projects import CLOSED, archived, list_path, project, restore, tick
from timing import ROUNDS, Cost, Job, in_turn, once, watching

REPOSITORY = Path(__file__).resolve().parents[2]
OPENSPEC = "@fission-ai/openspec@1.13.2"
_QUIET = {"OPENSPEC_TELEMETRY": "0", "DO_NOT_TRACK": "1", "OPENSPEC_NO_UPDATE_CHECK": "1"}


class Row(NamedTuple):
    work: str
    measured: str
    target: str = ""
    met: bool = True


def install(home: Path) -> None:
    """As a user would have them: a real install has its bytecode compiled, and an editable one may not."""
    for argv in (
        [sys.executable, "-m", "venv", "--clear", home / "venv"],
        [home / "venv/bin/pip", "install", REPOSITORY],
        ["npm", "install", "--prefix", home, "--ignore-scripts", OPENSPEC],
    ):
        subprocess.run(argv, check=True, capture_output=True)
    path = os.pathsep.join([str(home / "venv/bin"), str(home / "node_modules/.bin"), os.environ["PATH"]])
    os.environ.update(_QUIET, PATH=path, XDG_CACHE_HOME=str(home / "cache"), XDG_CONFIG_HOME=str(home / "config"))


def audit(root: Path, specs: int) -> Job:
    return Job(root, "auditor audit", f"{specs * CLOSED:,} closed on a passing suite")


def listing(root: Path) -> Job:
    return Job(root, "openspec list --json", f'"completedTasks": {CLOSED}')


def beside(work: str, ours: Cost, theirs: Cost, most: float | None = None) -> Row:
    ratio = ours.seconds / theirs.seconds
    measured = f"{ratio:.2f} × ({ours.seconds:.2f} s against {theirs.seconds:.2f} s)"
    return Row(work, measured, f"≤ {most} ×", ratio <= most) if most else Row(work, measured)


def one_spec(home: Path) -> Iterator[Row]:
    root = project(home, 1)
    yield beside("`audit`, 1 spec, against `list`", *in_turn(audit(root, 1), listing(root)), 0.6)


def many_specs(home: Path) -> Iterator[Row]:
    root = project(home, 1000)
    warm, cold, as_json, listed, validated = in_turn(
        audit(root, 1000),
        audit(root, 1000)._replace(empty_cache=True),
        Job(root, "auditor audit --format json", f'"closed":{1000 * CLOSED}'),
        listing(root),
        Job(archived(root), "openspec validate --archived --json", '"items": 1000'),
    )
    yield beside("`audit`, 1,000 specs, against `list`", warm, listed, 0.7)
    yield Row("its memory", f"{warm.megabytes:.0f} MB", "< 300 MB", warm.megabytes < 300)
    against_validate = beside("the same against `validate --archived`", warm, validated)
    yield against_validate._replace(target="< 1.0 ×", met=warm.seconds < validated.seconds)
    yield beside("the same with an empty cache, against `validate --archived`", cold, validated)
    yield beside("the same with an empty cache, against `list`", cold, listed, 0.7)
    yield Row("its memory", f"{cold.megabytes:.0f} MB", "< 300 MB", cold.megabytes < 300)
    yield beside("the same with `--format json`, against `list`", as_json, listed)
    yield Row("its memory", f"{as_json.megabytes:.0f} MB")


def growth(home: Path) -> Iterator[Row]:
    usual, tenfold = in_turn(audit(project(home, 1000), 1000), audit(project(home, 10_000), 10_000))
    yield beside("`audit`, 10,000 specs, against itself at 1,000", tenfold, usual, 11)
    ratio = tenfold.megabytes / usual.megabytes
    yield Row("its memory", f"{ratio:.1f} × ({tenfold.megabytes:,.0f} MB)", "≤ 11 ×", ratio <= 11)


def stop_hook(home: Path) -> Iterator[Row]:
    root = project(home, 66)
    payload = json.dumps({"session_id": os.urandom(8).hex(), "cwd": str(root)})
    once(Job(root, "auditor hook preflight --agent claude", "Work may start", payload))
    stop = Job(root, "auditor hook finish --agent claude", "{}", payload)
    yield beside("`hook finish`, 66 specs, nothing owed, against `list`", *in_turn(stop, listing(root)), 0.6)
    tick(root, 0)
    # A pause gets the same work as a stop, and the same answer however often it comes.
    pause = json.dumps({**json.loads(payload), "background_tasks": [{}]})
    costs = in_turn(stop._replace(says="change-0:5.1", stdin=pause), listing(root))
    restore(root)
    yield beside("the same with an unclosed tick", *costs, 0.6)


def watch(home: Path) -> Iterator[Row]:
    root = project(home, 1000)
    one_spec_bytes = sum(file.stat().st_size for file in (root / list_path(0)).parent.iterdir())
    for where, on_terminal in (("in a pipe", False), ("on a terminal", True)):
        delays, reads = [], []
        with watching(root, on_terminal) as watcher:
            for spec in range(ROUNDS):
                time.sleep(1)
                began, read = time.perf_counter(), watcher.bytes_read
                tick(root, spec)
                watcher.until(f"{spec + 1} claimed" if on_terminal else f"change-{spec}:5.1")
                delays.append(time.perf_counter() - began)
                reads.append((watcher.bytes_read - read) / one_spec_bytes)
        restore(root)
        yield Row(
            f"`watch`, 1,000 specs, {where}: a tick shows in",
            f"{median(delays):.2f} s",
            "≤ 0.3 s",
            median(delays) <= 0.3,
        )
        yield Row("bytes that it reads for that", f"{median(reads):.1f} × one spec", "one spec", median(reads) < 2)


def finish(home: Path) -> Iterator[Row]:
    root = project(home, 1, other_files=20_000)
    seconds = []
    for number in range(ROUNDS):
        (root / "src/cache.py").write_text(f"# {os.urandom(8).hex()}\n")  # new content, so that no pass is reused
        seconds.append(once(Job(root, f"auditor finish 5.{number + 1}", "(proof: suite)")).seconds)
    restore(root)
    yield Row(
        "`finish`, 20,000 files, with `true` as its check", f"{median(seconds):.2f} s", "≤ 1 s", median(seconds) <= 1
    )


def audits(home: Path) -> Iterator[Row]:
    yield from one_spec(home)
    yield from many_specs(home)


PARTS = {"audit": audits, "growth": growth, "hook": stop_hook, "watch": watch, "finish": finish}


def main(home: Path, parts: list[str]) -> int:
    install(home)
    node = subprocess.run(["node", "--version"], check=True, capture_output=True, text=True).stdout.strip()
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, Node {node}\n")
    print("| Work | Measured | Target |\n|---|---|---|")
    missed = 0
    for part in parts:
        for row in PARTS[part](home):
            missed += not row.met
            print(f"| {row.work} | {row.measured} | {row.target}{'' if row.met else ', missed'} |", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", metavar="FOLDER")
    parser.add_argument("--only", action="append", choices=PARTS, help="time only this part; may be repeated")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(args.folder or scratch).resolve(), args.only or list(PARTS)))
