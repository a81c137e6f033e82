"""Install each runner and package manager for real, and prove two tasks with it, with no config.

    python checks/runners/run.py [TEXT]

TEXT picks the projects whose name holds it. It needs npm, and the environment that `make test` makes.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from projects import PROJECTS, Project

GIT = "git -c user.name=check -c user.email=check@example.invalid"
IGNORED = "node_modules\n.venv\n__pycache__\n.yarn\n.pnp.*\n.next\n.swc\n"
MANAGERS = {"pnpm": "pnpm@12", "yarn 1": "yarn@1", "yarn 4": "@yarnpkg/cli-dist@4"}


def write(folder: Path, files: dict[str, str]) -> None:
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


def why_it_fails(name: str, project: Project, scratch: Path) -> str | None:
    folder = scratch / "project"
    programs = [scratch / "tools/node_modules/.bin", Path(sys.executable).parent, os.environ["PATH"]]
    registry = subprocess.check_output(["npm", "config", "get", "registry"], text=True).strip()
    env = os.environ | {"PATH": os.pathsep.join(map(str, programs)), "YARN_NPM_REGISTRY_SERVER": registry}
    env |= {"POETRY_VIRTUALENVS_PATH": str(scratch / "environments"), "YARN_GLOBAL_FOLDER": str(scratch / "yarn")}

    def shell(command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, shell=True, cwd=folder, env=env, capture_output=True, text=True, check=False)

    unticked = project.tasks.replace("[x]", "[ ]")
    write(folder, {".gitignore": IGNORED, "specs/shop/tasks.md": unticked, **project.base})
    tools = [f"npm install --prefix {scratch}/tools {MANAGERS[name]}"] if name in MANAGERS else []
    start = ["git init -b main", "git add -A", f"{GIT} commit -m base", "git switch -c work"]
    for command in [*tools, *project.install, *start]:
        if (done := shell(command)).returncode:
            return f"`{command}` failed: {done.stdout[-1000:]}{done.stderr[-1000:]}"
    write(folder, {"specs/shop/tasks.md": project.tasks, **project.work})
    report = json.loads(shell("auditor prove --format json").stdout)
    backings = [task["backing"] for task in report["specs"][0]["tasks"]]
    if [backing["status"] for backing in backings] != ["proved", "untested"]:
        return "; ".join(f"{backing['status']}: {backing['reason']}" for backing in backings)
    if f"({project.starts}" not in report["notes"][0]:
        return report["notes"][0]
    shell("auditor init")
    done = shell("auditor run tests")
    return done.stdout + done.stderr if done.returncode else None


def main(only: str = "") -> int:
    faults = []
    for name, project in PROJECTS.items():
        if only in name:
            with tempfile.TemporaryDirectory() as scratch:
                faults.append(why_it_fails(name, project, Path(scratch)))
            print(f"FAIL {name}: {faults[-1]}" if faults[-1] else f"ok   {name}", flush=True)
    print(f"{faults.count(None)} passed, {len(faults) - faults.count(None)} failed")
    return 1 if any(faults) or not faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:2]))
