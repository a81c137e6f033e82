"""Audit a folder of real projects with no config, compare each list's counts with its expected.tsv, then finish.

    python checks/corpus.py CORPUS

CORPUS holds one folder a project, and expected.tsv with the columns project, path, tasks and ticked.
On a copy, `finish --all` must close each ticked task that A-3 does not name, and no other, and change no list.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path


def auditor(project: Path, *args: str) -> dict:
    argv = [sys.executable, "-m", "auditor", "-C", str(project), *args, "--format", "json"]
    done = subprocess.run(argv, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(f"{project.name}: {done.stderr}")
    return json.loads(done.stdout)


def finish_faults(project: Path, before: dict) -> tuple[int, list[str]]:
    lists = {spec["path"]: (project / spec["path"]).read_bytes() for spec in before["specs"]}
    ticked = {(spec["path"], task["id"]) for spec in before["specs"] for task in spec["tasks"] if task["ticked"]}
    parents = {(result["path"], result["task"]) for result in before["results"] if result["rule"] == "A-3"}
    auditor(project, "finish", "--all")
    after = auditor(project, "audit")["specs"]
    closed = {(spec["path"], task["id"]) for spec in after for task in spec["tasks"] if task["state"] == "closed"}
    faults = [f"{path}: {task} is wrongly closed or left" for path, task in sorted(closed ^ (ticked - parents))]
    faults += [f"{path} was changed" for path, data in lists.items() if (project / path).read_bytes() != data]
    return len(closed), faults


def main(corpus: Path) -> int:
    with (corpus / "expected.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    expected = {(row["project"], row["path"]): (int(row["tasks"]), int(row["ticked"])) for row in rows}
    found, faults, closed = {}, [], 0
    with tempfile.TemporaryDirectory() as scratch:
        for name in sorted({project for project, _ in expected}):
            project = shutil.copytree(corpus / name, Path(scratch, name), copy_function=shutil.copyfile)
            for folder, _, _ in os.walk(project):
                os.chmod(folder, 0o755)
            report = auditor(project, "audit")
            for spec in report["specs"]:
                found[name, spec["path"]] = (len(spec["tasks"]), sum(task["ticked"] for task in spec["tasks"]))
            closed_here, faults_here = finish_faults(project, report)
            closed += closed_here
            faults += [f"{name}/{fault}" for fault in faults_here]
    wrong = [key for key in sorted({*expected, *found}) if expected.get(key) != found.get(key)]
    faults += [f"{'/'.join(key)}: expected {expected.get(key)}, found {found.get(key)}" for key in wrong]
    print(*faults, f"{closed} tasks closed", f"{len(expected) - len(wrong)} passed, {len(faults)} failed", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
