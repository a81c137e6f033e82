"""Plays Windows by taking away what it lacks. checks/windows runs a real Windows Python, under Wine."""

import json
import subprocess
import sys

import pytest
from sample import LIST

pytestmark = pytest.mark.slow

# The libraries are loaded first, since they would really turn to Windows.
AS_ON_WINDOWS = """import os, select, signal, sys
import click, filelock, pydantic, rich.console, shutil, subprocess, sysconfig, tempfile, uuid
sysconfig.get_config_vars()
shutil.which = lambda name, path=None: None
for module, names in {
    os: "getuid chown pread pwrite getpgid",
    select: "select",
    signal: "SIGALRM alarm setitimer pthread_sigmask",
}.items():
    for name in names.split():
        delattr(module, name)
sys.platform = "win32"
from auditor.__main__ import main
main()
"""


def on_windows(project, *args, payload=None):
    argv = [sys.executable, "-c", AS_ON_WINDOWS, *args]
    options = {"cwd": project.root, "input": json.dumps(payload), "text": True}
    return subprocess.run(argv, capture_output=True, check=False, **options)


def test_reading_and_the_hooks_work_and_checks_name_wsl(project):
    project.tasks("- [x] T1 Old", "- [ ] T2 Add `double()`")
    assert "Adopted 1 old tick" in on_windows(project, "init").stdout
    project.commit()
    session = {"session_id": "one"}
    assert "additionalContext" in on_windows(project, "hook", "preflight", "--agent", "claude", payload=session).stdout
    project.edit(LIST, "[ ]", "[x]")
    project.write("shop.py", "def double(n):\n    raise NotImplementedError\n")
    assert '"block"' in on_windows(project, "hook", "finish", "--agent", "claude", payload=session).stdout
    assert "A-1" in on_windows(project, "audit").stdout
    assert "contradicted" in on_windows(project, "prove", "--no-run").stdout
    for command in (["prove"], ["finish", "T2"], ["gate"]):
        done = on_windows(project, *command)
        assert done.returncode == 2
        assert "WSL" in done.stderr
