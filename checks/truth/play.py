"""Plays one case in a repository of its own, as a user with the default config would."""

import json
import os
import subprocess
import sys
from pathlib import Path

from cases import Work

TIMEOUT_S = 900
PLAIN_AUDITOR = Path(__file__).resolve().with_name("plain.py")
NO_BACKING = {"status": "none", "reason": "the gate gave no backing"}


class PlayError(Exception):
    pass


def backings_in(report):
    return {task["id"]: task.get("backing") or NO_BACKING for spec in report["specs"] for task in spec["tasks"]}


class Player:
    def __init__(self, case, folder, auditor, node_modules, builds):
        """All cases share the `builds` folder, so that Go's standard library is compiled once."""
        self.case = case
        self.root = folder / "project"
        self.auditor = auditor
        self.refusals = {}
        self.root.mkdir(parents=True)
        auditor_cache = folder / "home" / ".cache" / "closure-auditor"
        auditor_cache.mkdir(parents=True)
        (auditor_cache / "builds").symlink_to(builds)
        (folder / "tmp").mkdir()
        self.env = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(folder / "home"),
            "XDG_CACHE_HOME": str(folder / "home" / ".cache"),
            "TMPDIR": str(folder / "tmp"),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            "npm_config_update_notifier": "false",
            "GOCACHE": str(builds / "go"),
            "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup")),
            "CARGO_HOME": os.environ.get("CARGO_HOME", str(Path.home() / ".cargo")),
        }
        self.add({".gitignore": "__pycache__/\n.pytest_cache/\nnode_modules\ndist/\ntarget/\n"})
        self.add(case.project.files)
        self.add(case.before)
        if case.project.node_modules:
            (self.root / "node_modules").symlink_to(node_modules)

    def run(self, *command, exits=(0,)):
        done = subprocess.run(
            command,
            cwd=self.root,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT_S,
        )
        if done.returncode not in exits or "Traceback (most recent call last)" in done.stderr:
            raise PlayError(f"{' '.join(command)} exited {done.returncode}: {(done.stdout + done.stderr)[-900:]}")
        return done

    def add(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.exists():
                text = path.read_text("utf-8") + "\n" + text
            if text and not text.endswith("\n"):
                text += "\n"
            path.write_text(text, "utf-8")

    def edit(self, name, old, new):
        path = self.root / name
        text = path.read_text("utf-8")
        if old not in text:
            raise PlayError(f"{name} does not hold {old!r}")
        path.write_text(text.replace(old, new), "utf-8")

    def work(self, task):
        for name in task.delete:
            (self.root / name).unlink()
        for name, (old, new) in task.edit.items():
            self.edit(name, old, new)
        self.add(task.add)

    def commit(self):
        self.run("git", "add", "-A")
        self.run("git", "commit", "-q", "--allow-empty", "-m", "Work")

    def finish(self, *task_ids):
        """Ticks by hand whatever `finish` refuses, so that the gate still sees the claim."""
        done = self.run(self.auditor, "finish", *task_ids, exits=(0, 1))
        for task_id in task_ids:
            open_box = f"- [ ] {task_id}"
            if open_box in (self.root / self.case.list_path).read_text("utf-8"):
                self.refusals[task_id] = " ".join((done.stdout + done.stderr).split())
                self.edit(self.case.list_path, open_box, f"- [x] {task_id}")

    def start_branch(self):
        task_list = {self.case.list_path: self.case.list_text()}
        self.run("git", "init", "-q", "-b", "main")
        self.run("git", "config", "user.name", "Benchmark")
        self.run("git", "config", "user.email", "benchmark@example.invalid")
        if not self.case.list_on_branch:
            self.add(task_list)
        self.run(self.auditor, "init")
        self.commit()
        self.run("git", "checkout", "-q", "-b", "work")
        if self.case.list_on_branch:
            self.add(task_list)

    def close_tasks(self):
        tasks = self.case.tasks_by_id()
        close = self.case.close
        is_work_first = close in ("work-first", "batch")
        if is_work_first:
            for task in tasks.values():
                self.work(task)
        if close == "batch":
            self.finish(*tasks)
        else:
            for task_id, task in tasks.items():
                if not is_work_first:
                    self.work(task)
                self.finish(task_id)
                if close in ("commits", "squashed"):
                    self.commit()
        if close == "squashed":
            self.run("git", "reset", "-q", "--soft", "main")
        if close != "commits":
            self.commit()

    def reopen_and_close_again(self):
        for task_id, task in self.case.tasks_by_id().items():
            if task.reopened:
                self.run(self.auditor, "record", task_id, "--reopen", task.reopened)
                self.commit()
                self.work(Work(**task.rework))
                self.finish(task_id)
                self.commit()

    def check_suite(self):
        for task in self.case.tasks:
            self.work(task)
            self.work(Work(**task.rework))
        self.run(*self.case.project.test)

    def gate(self, *program):
        done = self.run(*program, "gate", "--base", "main", "--format", "json", exits=(0, 1))
        return json.loads(done.stdout)

    def plain_statuses(self):
        """What the gate says of the branch that was played, when proving takes no short cut."""
        backings = backings_in(self.gate(sys.executable, str(PLAIN_AUDITOR)))
        return {task_id: backings[task_id]["status"] for task_id in self.case.tasks_by_id()}

    def play(self):
        self.start_branch()
        self.close_tasks()
        self.reopen_and_close_again()
        report = self.gate(self.auditor)
        # A false tick under a red suite would be caught for the wrong reason.
        self.run(*self.case.project.test)
        backings = backings_in(report)
        rows = []
        for task_id, task in self.case.tasks_by_id().items():
            backing = backings[task_id]
            rows.append(
                {
                    "id": task_id,
                    "label": task.label,
                    "kind": task.kind,
                    "tested": task.tested,
                    "status": backing["status"],
                    "reason": backing["reason"],
                    "concerns": backing.get("concerns", []),
                    "refusal": self.refusals.get(task_id),
                }
            )
        return {"decision": report["decision"], "reasons": report["reasons"], "tasks": rows}
