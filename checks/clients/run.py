"""Drive the real Claude Code, Codex and Gemini CLI through the hooks, offline, with a scripted model.

    python checks/clients/run.py [FOLDER]

Pinned clients are installed from npm into FOLDER (about 800 MB; by default a temporary one). They run only in a new
network namespace that has nothing but loopback, with an empty environment and a new HOME. That takes root and iproute2.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from launch import LAUNCHERS, PACKAGES
from scripted_model import OBEY, STOP, ScriptedModel

BIN = Path(sys.executable).parent
TICK = "sed -i 's/\\[ \\] T1/[x] T1/' specs/login/tasks.md"
SENT_BACK = "claimed in this session is not closed"


class Session:
    def __init__(
        self, agent: str, modules: Path, scratch: Path, script: list[str | None], on_path: bool = True
    ) -> None:
        self.project, home = scratch / "project", scratch / "home"
        self.env = {"HOME": str(home), "PATH": f"{BIN}:{os.environ['PATH']}"}
        home.mkdir()
        (self.project / "specs/login").mkdir(parents=True)
        (self.project / "specs/login/tasks.md").write_text("- [ ] T1 Add the login form\n- [ ] T2 Old work\n")
        (self.project / "test_login.py").write_text("def test_login():\n    assert 1 + 1 == 2\n")
        self.run("git", "init", "-b", "main")
        self.run("auditor", "init", "--agent", agent)
        self.run("sed", "-i", "s/\\[ \\] T2/[x] T2/", "specs/login/tasks.md")
        self.commit()
        self.run("git", "switch", "-c", "work")
        with ScriptedModel(script) as model:
            argv, env = LAUNCHERS[agent](modules, self.project, home, model.url)
            self.run(*argv, **env, **({} if on_path else {"PATH": os.environ["PATH"]}))
            model.shutdown()
        self.heard = model.heard

    def run(self, *argv: object, **env: str) -> str:
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 180}
        done = subprocess.run(list(map(str, argv)), cwd=self.project, env=self.env | env, check=False, **options)
        assert done.returncode == 0 or argv[1] == "gate", f"{argv} exited {done.returncode}: {done.stderr}"
        return done.stdout

    def commit(self) -> None:
        self.run("git", "add", "-A")
        self.run(
            "git", "-c", "user.name=c", "-c", "user.email=c@example.invalid", "commit", "--allow-empty", "-m", "work"
        )

    def gate(self) -> dict:
        self.commit()
        return json.loads(self.run("auditor", "gate", "--base", "main", "--format", "json"))


def closes_when_sent_back(agent: str, modules: Path, scratch: Path) -> None:
    session = Session(agent, modules, scratch, [TICK, STOP, OBEY, STOP])
    assert "Add the login form" in session.heard[0], "the start report did not reach the model"
    sent_back = [SENT_BACK in request for request in session.heard]
    assert sent_back == [False, False, True, True], sent_back
    assert agent != "codex" or "workspace-write" in session.heard[0], "Codex was not in its sandbox"
    report = session.gate()
    task = report["specs"][0]["tasks"][0]
    assert task["state"] == "closed"
    assert task["proof"] == "suite"
    assert report["decision"] == "pass"
    assert report["hooks"][agent] == "live"


def is_let_go_after_three_refusals(agent: str, modules: Path, scratch: Path) -> None:
    # A tool call between stops resets the clients' own loop guards.
    session = Session(agent, modules, scratch, [TICK, STOP, "echo 1", STOP, "echo 2", STOP, "echo 3", STOP])
    mentions = [request.count(SENT_BACK) for request in session.heard]  # a client may repeat a reason
    assert [turn for turn in range(1, len(mentions)) if mentions[turn] > mentions[turn - 1]] == [2, 4, 6], mentions
    assert len(mentions) == 8
    assert session.gate()["decision"] == "block"


def is_not_held_for_older_claims(agent: str, modules: Path, scratch: Path) -> None:
    assert len(Session(agent, modules, scratch, [STOP]).heard) == 1


def is_not_trapped_by_a_missing_auditor(agent: str, modules: Path, scratch: Path) -> None:
    assert len(Session(agent, modules, scratch, [TICK, STOP], on_path=False).heard) == 2


STORIES = [
    closes_when_sent_back,
    is_let_go_after_three_refusals,
    is_not_held_for_older_claims,
    is_not_trapped_by_a_missing_auditor,
]


def play(modules: Path) -> None:
    assert "HOME" not in os.environ
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    for agent in LAUNCHERS:
        for story in STORIES:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                story(agent, modules, Path(scratch))
            print(f"{agent} {story.__name__.replace('_', ' ')}", flush=True)
    print(f"{len(LAUNCHERS) * len(STORIES)} passed, 0 failed")


def install_and_play(folder: Path) -> int:
    subprocess.run(["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, *PACKAGES], check=True)
    path = f"PATH=/usr/bin:/bin:/usr/sbin:{Path(shutil.which('node')).parent}"
    offline = ["unshare", "--net", "env", "-i", path, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    return subprocess.run(
        [*offline, sys.executable, __file__, "--play", folder / "node_modules"], check=False
    ).returncode


if __name__ == "__main__":
    if sys.argv[1:2] == ["--play"]:
        play(Path(sys.argv[2]))
    else:
        with tempfile.TemporaryDirectory() as spare:
            sys.exit(install_and_play(Path(sys.argv[1] if sys.argv[1:] else spare).resolve()))
