"""See whether the checks that `init` writes run the tests of real projects.

    python checks/first_setup.py CLONE...

Each clone has its dependencies installed. `init` changes it, and its tests run with no network and a throwaway home,
which takes Linux, `unshare` and `ip`. They can still write your files, so use a throwaway machine.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

AUDITOR = [sys.executable, "-m", "auditor"]
OFFLINE = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
TIMEOUT_S = 300


def ran_tests(clone: Path, name: str) -> bool:
    """A check with no report counts if it exits 0. A test may well fail here, for lack of a network."""
    with tempfile.TemporaryDirectory() as home:
        argv = [*OFFLINE, *AUDITOR, "run", name, "--format", "json"]
        env = os.environ | {"HOME": home}
        done = subprocess.run(argv, cwd=clone, env=env, capture_output=True, text=True, check=False)
    run = json.loads(done.stdout or "{}")
    counts = run.get("counts")
    print(f"    {name}: {counts} {run.get('message', done.stderr)[:150]}", flush=True)
    return counts["passed"] > 0 if counts else done.returncode == 0


def main(clones: list[Path]) -> None:
    working = 0
    for clone in clones:
        print(clone.name, flush=True)
        config = clone / "auditor.toml"
        config.unlink(missing_ok=True)
        subprocess.run([*AUDITOR, "init"], cwd=clone, capture_output=True, check=True)
        config.write_text(re.sub(r"(?m)^\[checks\..*", rf"\g<0>\ntimeout_s = {TIMEOUT_S}", config.read_text()))
        results = [ran_tests(clone, name) for name in tomllib.loads(config.read_text()).get("checks", {})]
        print(f"    {sum(results)} of {len(results)} checks ran tests", flush=True)
        working += any(results)
    print(f"tests ran in {working} of {len(clones)} projects")


if __name__ == "__main__":
    sys.exit(main(list(map(Path, sys.argv[1:]))) if sys.argv[1:] else __doc__)
