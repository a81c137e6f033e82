"""Install the auditor outside the checkout, from a wheel and from a git URL. Each install must audit a project,
prove a task, and write the page.

    python checks/install.py [PROJECT]

The git URL installs what is committed. PROJECT is any folder with task lists; the default is fixtures/.
It needs git, and a package index for the dependencies and pytest.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent

BEFORE = {
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "specs/sums/tasks.md": "- [ ] T001 Implement `double()` in sums.py\n",
}
AFTER = {
    "specs/sums/tasks.md": "- [x] T001 Implement `double()` in sums.py\n",
    "sums.py": "def double(number):\n    return number * 2\n",
    "tests/test_sums.py": "from sums import double\n\n\ndef test_double():\n    assert double(4) == 8\n",
}


def run(*argv: object, env: dict[str, str] | None = None) -> str:
    done = subprocess.run(list(map(str, argv)), env=env, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{argv} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def git(project: Path, *args: str) -> None:
    settings = ["-c", "user.name=install", "-c", "user.email=install@example.invalid", "-c", "commit.gpgsign=false"]
    run("git", "-C", project, *settings, *args)


def commit(project: Path, files: dict[str, str]) -> None:
    for path, text in files.items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_text(text, encoding="utf-8")
    git(project, "add", "-A")
    git(project, "commit", "-q", "-m", "Work")


def make_branch(project: Path) -> None:
    """A repository whose branch ticks one task, with its code and its test."""
    project.mkdir()
    git(project, "init", "-q", "-b", "main")
    commit(project, BEFORE)
    git(project, "switch", "-q", "-c", "work")
    commit(project, AFTER)


def report_of(venv: Path, project: Path, *command: str) -> dict:
    env = {**os.environ, "PATH": f"{venv / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    env.pop("PYTHONPATH", None)  # it could lead back to the checkout
    return json.loads(run(venv / "bin/auditor", "-C", project, *command, "--format", "json", env=env))


def main(source: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        project = shutil.copytree(source, scratch / "project")
        branch = scratch / "branch"
        make_branch(branch)
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", scratch, REPOSITORY)
        [wheel] = scratch.glob("*.whl")
        packages = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
        assert packages == {"auditor"}, packages
        for name, requirement in (("wheel", wheel), ("git", f"git+{REPOSITORY.as_uri()}")):
            venv = scratch / name
            run(sys.executable, "-m", "venv", venv)
            run(venv / "bin/pip", "install", requirement, "pytest")

            report = report_of(venv, project, "audit")
            assert report["specs"], "no spec was found"
            print(f"{name}: {len(report['specs'])} specs, {report['summary']}")

            page = scratch / f"{name}.html"
            [task] = report_of(venv, branch, "prove", f"--output=html={page}")["specs"][0]["tasks"]
            if task["backing"]["status"] != "proved":
                sys.exit(f"{name}: {task['id']} was not proved: {task['backing']}")
            print(f"{name}: {task['id']} is proved")
            if 'class="line caught"' not in page.read_text(encoding="utf-8"):
                sys.exit(f"{name}: the page has no line that a test caught")
            print(f"{name}: the page is written")
    print("2 passed, 0 failed")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", nargs="?", type=Path, default=REPOSITORY / "fixtures", metavar="PROJECT")
    args = parser.parse_args()
    if not args.project.is_dir():
        parser.error(f"{args.project} is not a folder")
    main(args.project)
