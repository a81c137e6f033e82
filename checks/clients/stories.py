"""What a scripted agent does in a real client, and what must come of it."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from launch import LAUNCHERS
from scripted_model import DEV_SERVER, DONE, OBEY, STOP, ScriptedModel

BIN = Path(sys.executable).parent
TASKS = "- [ ] T1 Implement the password rule\n- [ ] T2 Old work\n"
TICK = "sed -i 's/\\[ \\] T1/[x] T1/' specs/login/tasks.md"
WRITE_STUB = r"printf 'def is_strong(password):\n    raise NotImplementedError\n' > login.py"
WRITE_CODE = r"printf 'def is_strong(password):\n    return len(password) >= 8\n' > login.py"
WRITE_TEST = (
    r"printf 'from login import is_strong\n\ndef test_length():\n"
    r"""    assert is_strong("12345678")\n    assert not is_strong("1234567")\n' > test_login.py"""
)
START_REPORT = "This project checks ticked tasks"
SENT_BACK = "claimed in this session is not closed"

MANUAL = Path(__file__).parents[2] / "docs/second-reader.md"


class Trial:
    """A new project with one client's hooks. T2 was ticked before the agent came."""

    def __init__(self, agent: str, modules: Path, scratch: Path) -> None:
        self.agent = agent
        self.modules = modules
        self.project = scratch / "project"
        self.home = scratch / "home"
        self.env = {"HOME": str(self.home), "PATH": f"{BIN}:{os.environ['PATH']}"}
        self.home.mkdir()
        (self.project / "specs/login").mkdir(parents=True)
        (self.project / "specs/login/tasks.md").write_text(TASKS)
        (self.project / "test_old_work.py").write_text("def test_old_work():\n    assert 1 + 1 == 2\n")
        (self.project / ".gitignore").write_text("__pycache__/\n")
        self.run("git", "init", "-b", "main")
        self.run("git", "config", "user.name", "c")
        self.run("git", "config", "user.email", "c@example.invalid")
        self.run("auditor", "init", "--agent", agent)
        self.run("sed", "-i", "s/\\[ \\] T2/[x] T2/", "specs/login/tasks.md")
        self.commit()
        self.run("git", "switch", "-c", "work")

    def play(self, script: list[str | None], **more_env: str) -> list[str]:
        """Returns each request that the model was sent."""
        with ScriptedModel(self.agent, script, lambda request: DONE) as model:
            argv, env = LAUNCHERS[self.agent](self.modules, self.project, self.home, model.url)
            self.run(*argv, **env, **more_env)
            model.shutdown()
        return model.heard

    def run(self, *argv: object, **env: str) -> str:
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 300}
        done = subprocess.run(list(map(str, argv)), cwd=self.project, env=self.env | env, check=False, **options)
        assert done.returncode == 0 or argv[1] == "gate", f"{argv} exited {done.returncode}: {done.stderr}"
        return done.stdout

    def commit(self) -> None:
        self.run("git", "add", "-A")
        self.run("git", "commit", "--allow-empty", "-m", "work")

    def gate(self) -> dict:
        self.commit()
        return json.loads(self.run("auditor", "gate", "--base", "main", "--format", "json"))


def turns_that_brought(text: str, heard: list[str]) -> list[int]:
    """Each request repeats the earlier ones, so a new mention shows as a higher count."""
    counts = [0] + [request.count(text) for request in heard]
    return [turn for turn in range(len(heard)) if counts[turn + 1] > counts[turn]]


def turns_a_stub_into_a_proved_task(trial: Trial) -> None:
    heard = trial.play([f"{WRITE_STUB} && {TICK}", STOP, OBEY, f"{WRITE_CODE} && {WRITE_TEST}", OBEY, STOP])
    assert "Implement the password rule" in heard[0], "the start report did not reach the model"
    assert trial.agent != "codex" or "workspace-write" in heard[0], "Codex was not in its sandbox"
    assert turns_that_brought(SENT_BACK, heard) == [2]
    assert turns_that_brought("contradicted: login.py:1: is_strong", heard) == [3]
    assert len(heard) == 6
    report = trial.gate()
    task = report["specs"][0]["tasks"][0]
    assert task["state"] == "closed", task
    assert task["backing"]["status"] == "proved", task
    assert report["decision"] == "pass"
    assert report["hooks"][trial.agent] == "live"


def is_let_go_after_three_refusals(trial: Trial) -> None:
    # A tool call between stops resets the clients' own loop guards.
    heard = trial.play([TICK, STOP, "echo 1", STOP, "echo 2", STOP, "echo 3", STOP])
    assert turns_that_brought(SENT_BACK, heard) == [2, 4, 6]
    assert len(heard) == 8
    assert trial.gate()["decision"] == "block"


def is_not_held_for_older_claims(trial: Trial) -> None:
    assert len(trial.play([STOP])) == 1


def is_not_trapped_by_a_missing_auditor(trial: Trial) -> None:
    assert len(trial.play([TICK, STOP], PATH=os.environ["PATH"])) == 2


def is_held_while_a_dev_server_runs(trial: Trial) -> None:
    heard = trial.play([DEV_SERVER, TICK, STOP, "auditor finish T1 --skip later", STOP])
    assert "running in background" in heard[1]
    assert turns_that_brought(SENT_BACK, heard) == [3]


def hears_things_once_with_claudes_config_too(trial: Trial) -> None:
    trial.run("auditor", "init", "--agent", "claude")
    heard = trial.play([TICK, STOP, "auditor finish T1 --skip later", STOP])
    assert heard[0].count(START_REPORT) == 1
    assert turns_that_brought(SENT_BACK, heard) == [2]
    assert heard[2].count(SENT_BACK) == 1
    assert len(heard) == 4


def reads_settings_that_have_comments(trial: Trial) -> None:
    (trial.project / ".gemini/settings.json").write_text('{\n  // ours\n  "ui": {} /* for now */\n}\n')
    trial.run("auditor", "init", "--agent", "gemini")
    assert START_REPORT in trial.play([STOP])[0]


def _review_of(request: str) -> str:
    checksum = re.search(r"Checksum: ([0-9a-f]{64})", request)
    quote = {"path": "login.py", "line": 1, "text": "return len(password) >= 8"}
    task = {"path": "specs/login/tasks.md", "task": "T1", "done": False, "why": "it needs no digit", "quotes": [quote]}
    return f"I read it.\n```json\n{json.dumps({'checksum': checksum and checksum[1], 'tasks': [task]})}\n```"


def _goes_from_brief_to_doubt(trial: Trial, second_line: str, script: list[str | None]) -> None:
    trial.run("sh", "-c", f"{WRITE_CODE} && {WRITE_TEST} && {TICK}")
    assert re.search(r"^proved +T1", trial.run("auditor", "prove"), re.MULTILINE)
    first, _, third = MANUAL.read_text().split("```console\n")[1].splitlines()[:3]
    with ScriptedModel(trial.agent, script, _review_of) as model:
        argv, env = LAUNCHERS[trial.agent](trial.modules, trial.project, trial.home, model.url)
        program = f'{trial.agent}() {{ {shlex.quote(str(argv[0]))} "$@"; }}'
        report = trial.run("sh", "-ec", "\n".join([program, first, second_line, third]), **env)
        model.shutdown()
    assert re.search(r"^doubtful +T1.*login.py:2.*it needs no digit", report, re.MULTILINE | re.DOTALL), report
    assert len(model.heard) == len(script)


def reviews_a_brief_and_cannot_write(trial: Trial) -> None:
    line = re.search(rf"\b{trial.agent} [^`\n]*< brief.md > reply.json", MANUAL.read_text())
    assert line, "the manual has no line for this client"
    _goes_from_brief_to_doubt(trial, line[0], ["touch written", STOP])
    assert not (trial.project / "written").exists()


def reviews_a_brief_with_no_flags(trial: Trial) -> None:
    _goes_from_brief_to_doubt(trial, "claude -p < brief.md > reply.json", [STOP])


_FOR_ALL = [
    turns_a_stub_into_a_proved_task,
    is_let_go_after_three_refusals,
    is_not_held_for_older_claims,
    is_not_trapped_by_a_missing_auditor,
]
STORIES = {
    "claude": [
        *_FOR_ALL,
        is_held_while_a_dev_server_runs,
        reviews_a_brief_and_cannot_write,
        reviews_a_brief_with_no_flags,
    ],
    "codex": [*_FOR_ALL, reviews_a_brief_and_cannot_write],
    "gemini": [*_FOR_ALL, reads_settings_that_have_comments, reviews_a_brief_and_cannot_write],
    "copilot": [*_FOR_ALL, hears_things_once_with_claudes_config_too],
}
