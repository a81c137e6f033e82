import os
import shutil
import signal
import socket
import subprocess

import pytest
from sample import AUDITOR, BAD_CODE, PYTEST

import auditor

pytestmark = pytest.mark.slow


@pytest.fixture
def walled(project):
    project.with_pytest(more='[seal]\npaths = ["tests/**", "**/conftest.py"]\nhidden = ["held/back"]')
    project.write("lib/conftest.py", "")
    project.write("held/back/check_more.py", "from calc import add\n\ndef test_secret():\n    assert add(3, 4) == 7\n")
    project.write(".gitignore", "held/\n")
    (project.root / "link").symlink_to("held/back")
    project.tasks("- [ ] T1 Add numbers")
    project.commit()
    return project


def inside(sample, script):
    return sample.cli("sandbox", "--", "sh", "-c", script)


@pytest.mark.parametrize("path", ["held/back", "$PWD/held/back", "link", "tests/../held/back"])
def test_a_hidden_folder_cannot_be_read(walled, bubblewrap, path):
    done = inside(walled, f"cat calc.py {path}/check_more.py; ls {path}")
    assert "def add" in done.stdout
    assert "test_secret" not in done.stdout
    assert "check_more" not in done.stdout


@pytest.mark.parametrize(
    "script",
    [
        "echo > tests/test_calc.py",
        "rm lib/conftest.py",
        "mv lib aside",
        "mv held aside",
        "touch tests/new.py",
        "echo >> auditor.toml",
    ],
)
def test_a_sealed_file_cannot_be_changed(walled, bubblewrap, script):
    before = walled.files()
    assert inside(walled, script).returncode != 0
    assert walled.files() == before


def test_preflight_refuses_outside_and_agrees_inside(walled, bubblewrap):
    assert "can be read from here" in walled.cli("preflight").stdout
    assert walled.cli("sandbox", "--", *AUDITOR, "preflight").returncode == 0
    walled.git("add", "-f", "held")
    assert "git tracks" in walled.cli("sandbox", "--", *AUDITOR, "preflight").stdout


def test_a_closure_says_whether_it_was_isolated_and_the_fix_works(walled, bubblewrap):
    assert "S-2" in walled.finish("T1").tasks[0].notes[0]
    [finding] = walled.findings()
    assert finding.rule == "S-2"
    assert finding.verdict == "unverified"
    assert finding.fix == "auditor sandbox -- auditor finish login:T1"
    assert walled.cli("sandbox", "--", *AUDITOR, "finish", "login:T1").returncode == 0
    assert walled.verdicts("S-2") == {"T1": "verified"}


def test_a_closure_that_does_not_say(walled):
    walled.tasks("- [x] T1 Add numbers")
    walled.log("task=T1 finalize_ok=true")
    assert walled.verdicts("S-2") == {"T1": "not_applicable"}


def test_a_hidden_check_is_the_gates_alone_and_its_output_is_withheld(walled, tmp_path):
    walled.configure(
        more='hidden = true\n[seal]\nhidden = ["held/back"]',
        tests=PYTEST,
        more_tests=[*PYTEST, "held/back/check_more.py"],
    )
    assert walled.cli("run", "more_tests").returncode == 2
    assert auditor.gate(walled.root).replayed == ["tests", "more_tests"]
    walled.write("calc.py", BAD_CODE.replace("a - b", "4"))
    done = walled.process("gate", "--format", "json")
    assert done.returncode == 1
    assert "withheld" in done.stdout
    assert "test_secret" not in done.stdout
    assert not any(b"test_secret" in file.read_bytes() for file in (tmp_path / "home").rglob("*") if file.is_file())
    shutil.rmtree(walled.root / "held")
    assert [each.verdict for each in auditor.gate(walled.root).blocking] == ["not_applicable"]


@pytest.mark.parametrize(
    ("code", "outcome"),
    [
        ("import tempfile; open('new', 'w'); tempfile.TemporaryFile()", "passed"),
        ("open('../outside', 'w')", "failed"),
        ("open('.git/planted', 'w')", "failed"),
        ("import socket; socket.create_connection(('127.0.0.1', PORT), 5)", "failed"),
    ],
)
def test_a_sandboxed_check_has_no_network_and_writes_only_at_home(project, bubblewrap, code, outcome):
    project.tasks("- [ ] T1 A")
    with socket.create_server(("127.0.0.1", 0)) as server:
        argv = [AUDITOR[0], "-c", code.replace("PORT", str(server.getsockname()[1]))]
        project.configure(more="sandbox = true", bare=argv, tests=argv)
        assert [auditor.run(name, root=project.root).outcome for name in ("tests", "bare")] == [outcome, "passed"]


def test_with_no_bubblewrap_nothing_runs_bare(project, tmp_path, monkeypatch):
    project.tasks("- [ ] T1 A")
    project.configure(more="sandbox = true", tests="pass")
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", os.fspath(tmp_path))
    assert auditor.run("tests", root=project.root).verdict == "not_applicable"
    assert project.started() == []
    assert "bubblewrap is not installed" in auditor.preflight(project.root).reasons[0]
    done = project.cli("sandbox", "--", AUDITOR[0], "-c", "print('ran')")
    assert done.returncode == 1
    assert done.stdout == ""
    assert "not_applicable" in done.stderr


@pytest.mark.parametrize(
    ("hidden", "code", "said"),
    [("held_back", 0, "is not on this machine"), ("held/**", 2, "not a glob"), ("..", 2, "project is inside")],
)
def test_a_hidden_folder_that_hides_nothing_is_named(walled, bubblewrap, hidden, code, said):
    walled.edit("auditor.toml", "held/back", hidden)
    done = inside(walled, "true")
    assert done.returncode == code
    assert said in done.stderr


def test_ctrl_c_is_the_agents_to_handle(walled, bubblewrap):
    script = "trap 'exit 7' INT; echo ready; while :; do sleep 0.1; done"
    argv = [*AUDITOR, "sandbox", "--", "sh", "-c", script]
    with subprocess.Popen(argv, cwd=walled.root, stdout=subprocess.PIPE, start_new_session=True) as agent:
        agent.stdout.readline()
        os.killpg(agent.pid, signal.SIGINT)
        assert agent.wait(30) == 7
