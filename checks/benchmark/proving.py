"""Time `auditor prove` beside mutation testers, and print a table. Exits 1 if a target is missed.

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
from timing import Cost, Job, median_costs, once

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
    most: float  # the share of its time that a proof may take


RIVALS = {
    "pytest": Rival("mutmut", "mutmut run", "mutations/second", 0.1),
    "vitest": Rival("StrykerJS", "stryker run", "Done in", 0.15),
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


def cost_of(job: Job) -> Cost:
    shutil.rmtree(job.root / "mutants", ignore_errors=True)  # or mutmut would reuse its results
    return once(job)


def medians(rounds: int, *jobs: Job) -> list[Cost]:
    return median_costs([[cost_of(job) for job in jobs] for _ in range(rounds)])


def ratio_row(work: str, ours: float, theirs: float, most: float, unit: str = "s") -> Row:
    measured = f"{ours / theirs:.2f} × ({ours:.1f} {unit} against {theirs:.1f} {unit})"
    return Row(work, measured, f"≤ {most} ×", ours <= most * theirs)


def proving(root: Path, tasks: int) -> Job:
    """A first proof, which has no earlier one to use."""
    return Job(root, "auditor prove", f": {tasks} proved", empty_cache=True)


def against_a_rival(home: Path, template: Template, rounds: int) -> Row:
    root = branch(home, template, TASKS, FILES)
    rival = RIVALS[template.name]
    ours, theirs = medians(rounds, proving(root, TASKS), Job(root, rival.command, rival.says))
    work = f"{TASKS} tasks with {template.name}, against {rival.name}"
    return ratio_row(work, ours.seconds, theirs.seconds, rival.most)


def first_and_second_proof(original: Path, template: Template) -> tuple[float, float]:
    with tempfile.TemporaryDirectory(dir=original.parent) as scratch:
        root = Path(shutil.copytree(original, Path(scratch, "project"), symlinks=True))
        prove = proving(root, TASKS)._replace(empty_cache=False)
        first = once(prove)
        source = root / template.source_path.replace("NUM", "1")
        source.write_text(source.read_text().replace("total >= 100", "total >= 200"))
        return first.seconds, once(prove).seconds


def after_an_edit(home: Path, template: Template, rounds: int) -> Row:
    original = branch(home, template, TASKS, FILES)
    seconds = [first_and_second_proof(original, template) for _ in range(rounds)]
    first, second = map(median, zip(*seconds, strict=True))
    return ratio_row(f"a second proof after editing one function, {template.name}", second, first, 0.4)


def growth(home: Path, rounds: int) -> Iterator[Row]:
    usual, more_tasks, more_files = medians(
        rounds,
        proving(branch(home, PYTEST, TASKS, FILES), TASKS),
        proving(branch(home, PYTEST, 10 * TASKS, FILES), 10 * TASKS),
        proving(branch(home, PYTEST, TASKS, 10 * FILES), TASKS),
    )
    yield ratio_row(f"{10 * TASKS} tasks against {TASKS}, pytest", more_tasks.seconds, usual.seconds, 11)
    yield ratio_row("its CPU time", more_tasks.cpu_seconds, usual.cpu_seconds, 11)
    yield ratio_row("its memory", more_tasks.megabytes, usual.megabytes, 11, "MB")
    yield ratio_row(f"{10 * FILES:,} other files against {FILES:,}, pytest", more_files.seconds, usual.seconds, 2)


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


def rows(home: Path, rounds: int) -> Iterator[Row]:
    for template in (PYTEST, VITEST):
        yield against_a_rival(home, template, rounds)
        yield after_an_edit(home, template, rounds)
    yield from growth(home, rounds)
    for template in (PYTEST, VITEST):
        yield from gate(home, template)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", metavar="FOLDER", type=Path, nargs="?")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = (options.folder or Path(scratch)).resolve()
        install(home)
        node = subprocess.run(["node", "--version"], check=True, capture_output=True, text=True).stdout.strip()
        print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, Node {node}\n")
        print("| Work | Measured | Target |\n|---|---|---|")
        missed = 0
        for row in rows(home, options.rounds):
            if not row.met:
                missed += 1
                row = row._replace(target=f"{row.target}, missed")
            print(f"| {row.work} | {row.measured} | {row.target} |", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
