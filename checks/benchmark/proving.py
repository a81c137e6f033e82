"""Time `auditor prove` beside test runs and mutation testers, and print a table. Exits 1 if a target is missed.

It needs Linux, git and npm. It installs this checkout and the other tools in FOLDER, which a second run reuses.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from branches import LIST, OTHER_TEST_RUNS, PYTEST, VITEST, Template, branch, commit
from timing import Job, once

REPOSITORY = Path(__file__).resolve().parents[2]
PYTHON_TOOLS = ["pytest==9.2.0", "mutmut==3.10.0"]
NODE_TOOLS = [
    "vitest@4.1.12",
    "typescript@5.9.3",
    "@stryker-mutator/core@9.6.1",
    "@stryker-mutator/vitest-runner@9.6.1",
]
TASKS = 20
FILES = 1000


class Row(NamedTuple):
    work: str
    measured: str
    target: str
    met: bool


class Rival(NamedTuple):
    name: str
    command: str
    says: str


TEST_RUNS = {"pytest": "python -m pytest -q tests/shop", "vitest": "vitest run tests/shop"}
RIVALS = {
    "pytest": Rival("mutmut", "mutmut run", "mutations/second"),
    "vitest": Rival("StrykerJS", "stryker run", "Done in"),
}


def install(home: Path) -> None:
    for argv in (
        [sys.executable, "-m", "venv", "--clear", home / "venv"],
        [home / "venv/bin/pip", "install", REPOSITORY, *PYTHON_TOOLS],
        ["npm", "install", "--prefix", home, "--ignore-scripts", *NODE_TOOLS],
    ):
        subprocess.run(argv, check=True, capture_output=True)
    path = os.pathsep.join([str(home / "venv/bin"), str(home / "node_modules/.bin"), os.environ["PATH"]])
    os.environ.update(PATH=path, XDG_CACHE_HOME=str(home / "cache"), NO_COLOR="1")


def seconds_of(job: Job) -> float:
    shutil.rmtree(job.root / "mutants", ignore_errors=True)  # or mutmut would reuse its results
    return once(job).seconds


def medians(rounds: int, *jobs: Job) -> list[float]:
    seconds = [[seconds_of(job) for job in jobs] for _ in range(rounds)]
    return [median(of_one_job) for of_one_job in zip(*seconds, strict=True)]


def ratio_row(work: str, ours: float, theirs: float, most: float) -> Row:
    measured = f"{ours / theirs:.2f} × ({ours:.1f} s against {theirs:.1f} s)"
    return Row(work, measured, f"≤ {most} ×", ours <= most * theirs)


def proving(root: Path, tasks: int) -> Job:
    return Job(root, "auditor prove", f": {tasks} proved")


def real_fix(clone: Path, test_command: str, rounds: int) -> Iterator[Row]:
    prove = Job(clone, "auditor prove", ": 1 proved")
    ours, suite = medians(rounds, prove, Job(clone, test_command, "passed"))
    yield ratio_row(f"one real fix in {clone.name}, against its suite", ours, suite, 0.5)


def twenty_tasks(home: Path, template: Template, rounds: int) -> Iterator[Row]:
    root = branch(home, template, TASKS, FILES)
    rival = RIVALS[template.name]
    tests = Job(root, TEST_RUNS[template.name], f"{6 * TASKS} passed")
    ours, one_run, theirs = medians(rounds, proving(root, TASKS), tests, Job(root, rival.command, rival.says))
    limit = 3 * one_run + 5
    work = f"{TASKS} tasks and {2 * TASKS} functions, {template.name}"
    yield Row(work, f"{ours:.1f} s; their tests take {one_run:.1f} s", f"≤ 3 × + 5 s, {limit:.1f} s", ours <= limit)
    yield ratio_row(f"the same against {rival.name}", ours, theirs, 0.25)


def growth(home: Path, rounds: int) -> Iterator[Row]:
    usual, more_functions, more_files = medians(
        rounds,
        proving(branch(home, PYTEST, TASKS, FILES), TASKS),
        proving(branch(home, PYTEST, 10 * TASKS, FILES), 10 * TASKS),
        proving(branch(home, PYTEST, TASKS, 10 * FILES), TASKS),
    )
    yield ratio_row(f"{20 * TASKS} functions against {2 * TASKS}, pytest", more_functions, usual, 11)
    yield ratio_row(f"{10 * FILES:,} other files against {FILES:,}, pytest", more_files, usual, 2)


def gate(home: Path, template: Template) -> Iterator[Row]:
    """One test that has nothing to do with the change counts the runs of the whole suite."""
    original = branch(home, template, TASKS, FILES)
    counter = original.parent / OTHER_TEST_RUNS
    with tempfile.TemporaryDirectory(dir=original.parent) as scratch:
        root = Path(shutil.copytree(original, Path(scratch, "project"), symlinks=True))
        once(Job(root, f"auditor finish --spec {LIST}", "closed"))
        commit(root)
        counter.write_text("")
        once(Job(root, "auditor gate --base main", f"{TASKS} proved"))
    runs = len(counter.read_text())
    yield Row(f"runs of the whole suite in `gate --base`, {template.name}", str(runs), "1, the replay", runs == 1)


def rows(home: Path, options: argparse.Namespace) -> Iterator[Row]:
    if options.real_fix:
        yield from real_fix(Path(options.real_fix[0]).resolve(), options.real_fix[1], options.rounds)
    for template in (PYTEST, VITEST):
        yield from twenty_tasks(home, template, options.rounds)
    yield from growth(home, options.rounds)
    for template in (PYTEST, VITEST):
        yield from gate(home, template)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", metavar="FOLDER", type=Path, nargs="?")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--real-fix",
        nargs=2,
        metavar=("CLONE", "TEST_COMMAND"),
        help="a project with one ticked task and its work, as checks/real_commits.py --no-controls leaves it",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = (options.folder or Path(scratch)).resolve()
        install(home)
        node = subprocess.run(["node", "--version"], check=True, capture_output=True, text=True).stdout.strip()
        print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, Node {node}\n")
        print("| Work | Measured | Target |\n|---|---|---|")
        missed = 0
        for row in rows(home, options):
            if not row.met:
                missed += 1
                row = row._replace(target=f"{row.target}, missed")
            print(f"| {row.work} | {row.measured} | {row.target} |", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
