"""Proves real commits, each as one task, and again as a control with its parent's tests.

Usage: python checks/real_commits.py CLONE COMMIT... [--prepare COMMAND]

CLONE is a throwaway clone with its dependencies installed: its work tree is overwritten. COMMAND runs there after each
checkout, to make generated files. Exits 1 if under 90% of the commits are proved, or if any control is.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

from auditor.knockout.languages import language_of

LIST = "specs/one-commit/tasks.md"
IS_TEST = re.compile(r"(?:^|/)(?:tests?|__tests__|testdata)/|[._](?:test|spec)\.|(?:^|/)test_|[/_]tests\.rs$")
IS_SPEC = re.compile(r"^(?:openspec|specs|\.kiro|\.specify)/")


def git(clone, *args):
    return subprocess.run(["git", *args], cwd=clone, check=True, capture_output=True, text=True).stdout.strip()


def put_back_tests_in_source(clone, path):
    """Rust keeps tests beside the code, so a control needs the commit's code and the parent's tests in one file."""
    language = language_of(path)
    if language and language.with_tests_of and (clone / path).exists():
        # It prints nothing for a file that the parent does not have.
        parents = subprocess.run(["git", "show", f"HEAD:{path}"], cwd=clone, check=False, capture_output=True).stdout
        (clone / path).write_bytes(language.with_tests_of((clone / path).read_bytes(), parents))


def lay_out(clone, commit, with_tests):
    """The parent is checked out, and the commit's work lies on it uncommitted."""
    git(clone, "checkout", "--force", "--detach", f"{commit}^")
    git(clone, "clean", "-fd", "--exclude=.venv", "--exclude=node_modules")
    changed = git(clone, "diff", "--name-only", "-z", "--no-renames", "HEAD", commit).split("\0")[:-1]
    paths = [path for path in changed if not IS_SPEC.search(path) and (with_tests or not IS_TEST.search(path))]
    git(clone, "restore", f"--source={commit}", "--staged", "--worktree", "--", *paths)
    for path in [] if with_tests else paths:
        put_back_tests_in_source(clone, path)
    (clone / LIST).parent.mkdir(parents=True, exist_ok=True)
    (clone / LIST).write_text("- [x] T1 Implement the change\n", encoding="utf-8")


def prepare(clone, command, commit):
    done = subprocess.run(shlex.split(command), cwd=clone, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"The --prepare command failed at {commit}:\n{done.stdout}{done.stderr}")


def prove(options, commit, with_tests):
    clone = options.clone
    lay_out(clone, commit, with_tests)
    if options.prepare:
        prepare(clone, options.prepare, commit)
    if options.seconds:
        subprocess.run([sys.executable, "-m", "auditor", "init"], cwd=clone, check=True, capture_output=True)
        config = clone / "auditor.toml"
        config.write_text(f"prove_timeout_s = {options.seconds}\n{config.read_text()}")
    started_at = time.monotonic()
    argv = [sys.executable, "-m", "auditor", "prove", "one-commit:T1", "--base", "HEAD", "--format", "json"]
    done = subprocess.run(argv, cwd=clone, capture_output=True, text=True, check=False)
    if not done.stdout:
        sys.exit(done.stderr)
    [backing] = [spec["tasks"][0]["backing"] for spec in json.loads(done.stdout)["specs"] if spec["path"] == LIST]
    side = "commit " if with_tests else "control"
    seconds = time.monotonic() - started_at
    print(f"{commit} {side} {backing['status']:<12} {seconds:5.1f} s  {backing['reason']}", flush=True)
    return backing["status"] == "proved"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("commits", nargs="+")
    parser.add_argument("--prepare")
    parser.add_argument("--seconds", type=int, help="the time limit for each proof")
    parser.add_argument("--no-controls", action="store_true")
    options = parser.parse_args()
    proved = sum(prove(options, commit, True) for commit in options.commits)
    controls = [] if options.no_controls else options.commits
    wrongly_proved = sum(prove(options, commit, False) for commit in controls)
    print(f"Proved: {proved} of {len(options.commits)} commits, and {wrongly_proved} of {len(controls)} controls.")
    return int(proved < 0.9 * len(options.commits) or wrongly_proved > 0)


if __name__ == "__main__":
    sys.exit(main())
