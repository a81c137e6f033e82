"""Gives each commit a checkout of its own, which keeps its dependencies between measurements."""

import os
import sys

from real_ticks.commands import git, run

# What we add to a checkout must be no part of the change that is measured.
OUR_FILES = "/.venv\nnode_modules\n/auditor.toml\n"


def checkout_of(change, clones):
    checkout = clones / "checkouts" / change.name.replace("/", "+")
    if not checkout.exists():
        git(clones, "clone", "--no-checkout", change.repo, checkout)
    (checkout / ".git/info").mkdir(exist_ok=True)
    (checkout / ".git/info/exclude").write_text(OUR_FILES, encoding="utf-8")
    (checkout / "auditor.toml").unlink(missing_ok=True)
    leave_out_absent_files(checkout, change.commit)
    restore(checkout, change.commit)
    return checkout


def leave_out_absent_files(checkout, commit):
    """A mirror may lack its largest files. A sparse checkout does without them, and does not show them as deleted."""
    objects = git(checkout, "rev-list", "--objects", "--no-walk", "--missing=print", commit).splitlines()
    absent = {line.removeprefix("?") for line in objects if line.startswith("?")}
    if not absent:
        return
    entries = git(checkout, "ls-tree", "-r", "-z", commit).split("\0")[:-1]
    patterns = ["/*"]
    for entry in entries:
        mode_type_and_hash, path = entry.split("\t", maxsplit=1)
        if mode_type_and_hash.split()[-1] in absent:
            print(f"  the clone lacks {path}, so it is left out", file=sys.stderr)
            patterns.append(f"!/{path}")
    git(checkout, "sparse-checkout", "set", "--no-cone", *patterns)


def restore(checkout, commit):
    """Undoes what an install or a test did to the commit's files. Ignored files stay."""
    git(checkout, "checkout", "--force", "--detach", commit)
    git(checkout, "clean", "--force", "-d")


def install_once(checkout, command):
    installed = checkout / ".git/installed"
    if installed.exists() and installed.read_text(encoding="utf-8") == command:
        return
    env = dict(os.environ)
    if runner_of(command) == "pytest":
        run([sys.executable, "-m", "venv", "--clear", ".venv"], checkout)
        env["PATH"] = f"{checkout}/.venv/bin{os.pathsep}{env['PATH']}"
    run(["sh", "-c", command], checkout, env)
    installed.write_text(command, encoding="utf-8")


def runner_of(install_command):
    return "pytest" if install_command.startswith("pip ") else "vitest"
