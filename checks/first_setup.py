"""See whether the checks that `init` writes run the tests of real projects.

    python checks/first_setup.py CLONE...

Each clone has its dependencies installed. `init` changes it, and its tests run with no network and a throwaway home,
which takes Linux, `unshare` and `ip`. They can still write your files, so use a throwaway machine.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

AUDITOR = [sys.executable, "-m", "auditor"]
OFFLINE = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def runs_of_gate(clone: Path) -> list[dict]:
    with tempfile.TemporaryDirectory() as home:
        argv = [*OFFLINE, *AUDITOR, "gate", "--format", "json"]
        done = subprocess.run(argv, cwd=clone, env=os.environ | {"HOME": home}, capture_output=True, check=False)
    return json.loads(done.stdout)["runs"]


def ran_tests(run: dict) -> bool:
    """A check with no report counts if it exits 0. A test may well fail here, for lack of a network."""
    print(f"    {run['counts']} {run['message'][:150]}")
    if run["counts"] is None:
        return run["outcome"] == "passed"
    # A file or a package that does not load is listed as a failure too, but under a name with no test in it.
    return run["counts"]["passed"] > 0 or any("::" in name for name in run["failed_tests"])


def main(clones: list[Path]) -> None:
    working = 0
    for clone in clones:
        print(clone.name, flush=True)
        (clone / "auditor.toml").unlink(missing_ok=True)
        subprocess.run([*AUDITOR, "init"], cwd=clone, capture_output=True, check=True)
        results = list(map(ran_tests, runs_of_gate(clone)))
        print(f"    {sum(results)} of {len(results)} checks ran tests", flush=True)
        working += any(results)
    print(f"tests ran in {working} of {len(clones)} projects")


if __name__ == "__main__":
    sys.exit(main(list(map(Path, sys.argv[1:]))) if sys.argv[1:] else __doc__)
