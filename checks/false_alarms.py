"""Counts the alarms on a mature library's latest code commits. Each is one task, with its subject as the title.

Usage: python checks/false_alarms.py CLONE [--commits N] [--run]

CLONE is a throwaway clone: its work tree is overwritten. Without --run, nothing is run, so P-5 cannot fire. With it, a
commit whose old tests are worth a run is proved in full, and CLONE needs its dependencies.
Exits 1 if over 5% of the commits are doubtful, or if any is blocked.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from real_commits import LIST, git, lay_out

from auditor.knockout.change.files import Files
from auditor.knockout.change.pieces import read_change
from auditor.knockout.languages.file_kinds import kind_of
from auditor.knockout.plan.old_tests import files_that_may_hide_a_failure


def code_commits(clone, tip):
    """Newest first. A merge counts as one commit, and so does the branch that it brings."""
    for commit in git(clone, "rev-list", "--first-parent", "--min-parents=1", tip).split():
        paths = git(clone, "diff", "--name-only", f"{commit}^", commit).splitlines()
        if any(kind_of(path) == "source" for path in paths):
            yield commit


def title_of(clone, commit):
    subject, *body = filter(None, git(clone, "log", "-1", "--format=%B", commit).splitlines())
    return body[0] if subject.startswith("Merge pull request") and body else subject


def old_tests_are_worth_a_run(clone):
    change = read_change(Files(clone), [LIST], git(clone, "rev-parse", "HEAD"), [], [])
    return bool(change.harness_edits or files_that_may_hide_a_failure(change))


def backing_of(clone, commit, may_run):
    lay_out(clone, commit, with_tests=True)
    (clone / LIST).write_text(f"- [x] T1 {title_of(clone, commit)}\n", encoding="utf-8")
    runs = may_run and old_tests_are_worth_a_run(clone)
    argv = [sys.executable, "-m", "auditor", "prove", "one-commit:T1", "--base", "HEAD", "--format", "json"]
    done = subprocess.run([*argv, *([] if runs else ["--no-run"])], cwd=clone, capture_output=True, text=True)
    if not done.stdout:
        sys.exit(f"{commit}: {done.stderr}")
    report = json.loads(done.stdout)
    [backing] = [spec["tasks"][0]["backing"] for spec in report["specs"] if spec["path"] == LIST]
    untried = [note for note in report["notes"] if "old tests" in note]
    return backing, runs, untried


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--commits", type=int, default=100)
    parser.add_argument("--run", action="store_true")
    options = parser.parse_args()
    clone = options.clone.resolve()
    tried = doubtful = blocked = run = 0
    for commit in code_commits(clone, "origin/HEAD"):
        backing, runs, untried = backing_of(clone, commit, options.run)
        tried += 1
        run += runs
        is_blocked = backing["status"] == "contradicted"
        blocked += is_blocked
        doubtful += bool(backing["concerns"]) and not is_blocked
        said = [f"{concern['kind']}: {concern['message']}" for concern in backing["concerns"]]
        for line in [*([f"blocked: {backing['reason']}"] if is_blocked else said), *untried]:
            print(f"{commit[:8]} {title_of(clone, commit)[:60]} | {line}", flush=True)
        if tried == options.commits:
            break
    print(f"Of {tried} commits, {doubtful} are doubtful and {blocked} blocked. {run} were run.")
    return int(20 * doubtful > tried or blocked > 0)


if __name__ == "__main__":
    sys.exit(main())
