"""Kiro cannot be run offline, so its installed commands are given payloads of the shape that it documents."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sample import LIST

import auditor

CONFIG = ".kiro/hooks/auditor.json"
WITH_AUDITOR = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture
def kiro(project):
    project.configure(tests="")
    project.tasks("- [ ] T1 Add login")
    project.cli("init", "--agent", "kiro")
    project.commit()
    return project


def fire(sample, trigger, **env):
    [hook] = [hook for hook in json.loads(sample.read(CONFIG))["hooks"] if hook["trigger"] == trigger]
    payload = json.dumps({"session_id": "sess_1", "hook_event_name": trigger, "cwd": str(sample.root)})
    argv = [shutil.which("sh"), "-c", hook["action"]["command"]]
    env = {**os.environ, "PATH": WITH_AUDITOR, **env}
    # Any exit code but 0 is a fault, and 1 would start another turn.
    return subprocess.run(argv, cwd=sample.root, env=env, input=payload, capture_output=True, text=True, check=True)


def test_kiro_gets_plain_text_at_the_start_and_three_refusals(kiro):
    assert fire(kiro, "SessionStart").stdout.startswith("This project checks ticked tasks")
    assert auditor.health(kiro.root).hooks["kiro"] == "live"
    assert fire(kiro, "Stop").stdout == ""
    kiro.edit(LIST, "[ ]", "[x]")
    for _ in range(3):
        assert json.loads(fire(kiro, "Stop").stdout)["decision"] == "block"
    let_go = fire(kiro, "Stop")
    assert let_go.stdout == ""
    assert "login:T1" in let_go.stderr


@pytest.mark.parametrize("crash", ["raise RuntimeError", "raise SystemExit(1)", "import os; os.kill(os.getpid(), 9)"])
def test_no_crash_starts_another_turn(kiro, tmp_path, crash):
    kiro.edit(LIST, "[ ]", "[x]")
    (tmp_path / "tomli.py").write_text(crash)
    done = fire(kiro, "Stop", PYTHONPATH=str(tmp_path))
    assert done.stdout == ""
    assert "could not" in done.stderr


def test_a_missing_auditor_starts_no_other_turn(kiro):
    done = fire(kiro, "Stop", PATH=os.devnull)
    assert done.stdout == ""
    assert "Is auditor on PATH?" in done.stderr


def test_the_hooks_install_once_and_undo_keeps_other_hooks(kiro):
    assert kiro.json("init", "--agent", "kiro")["changed"] == []
    assert json.loads(kiro.read(CONFIG))["version"] == "v1"
    kiro.cli("init", "--agent", "kiro", "--undo")
    assert not (kiro.root / CONFIG).exists()
    theirs = {"version": "v1", "hooks": [{"name": "lint", "trigger": "Stop", "action": {"command": "lint"}}]}
    kiro.write(CONFIG, json.dumps(theirs))
    kiro.cli("init", "--agent", "kiro")
    assert len(json.loads(kiro.read(CONFIG))["hooks"]) == 3
    kiro.cli("init", "--agent", "kiro", "--undo")
    assert json.loads(kiro.read(CONFIG)) == theirs
