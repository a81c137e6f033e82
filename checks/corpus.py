"""Audit a folder of real projects with no config, and compare each list's counts with its expected.tsv.

    python checks/corpus.py CORPUS

CORPUS holds one folder a project, and expected.tsv with the columns project, path, tasks and ticked.
"""

import csv
import json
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


def main(corpus: Path) -> int:
    with (corpus / "expected.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    expected = {(row["project"], row["path"]): (int(row["tasks"]), int(row["ticked"])) for row in rows}
    found = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sorted({project for project, _ in expected}):
            project = shutil.copytree(corpus / name, Path(scratch, name), copy_function=shutil.copyfile)
            for spec in auditor(project, "audit")["specs"]:
                found[name, spec["path"]] = (len(spec["tasks"]), sum(task["ticked"] for task in spec["tasks"]))
    wrong = [key for key in sorted({*expected, *found}) if expected.get(key) != found.get(key)]
    for key in wrong:
        print(f"{'/'.join(key)}: expected {expected.get(key)}, found {found.get(key)}")
    print(f"{len(expected) - len(wrong)} passed, {len(wrong)} failed")
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
