"""Work trees, processes and secrets, as people really have them."""

import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from hashlib import sha256
from pathlib import Path

import faults
import pytest
from sample import AUDITOR, LIST, LOG, Sample, is_running, writes_report

import auditor
from auditor.act import boxes

pytestmark = pytest.mark.slow

SECRET = "hunter2"
URL = f"postgres://app:{SECRET}@db/app"
SEAL = '[seal]\npaths = ["tests/**"]'


def with_check(project, script):
    project.configure(tests=["sh", "-c", script])
    project.tasks("- [ ] T1 One", "- [ ] T2 Two")


def start(project, *args, **options):
    return subprocess.Popen([*AUDITOR, *args], cwd=project.root, stdout=subprocess.DEVNULL, **options)


def wait_for(file):
    for _ in range(1200):
        if file.exists() and file.read_text():
            return file.read_text()
        time.sleep(0.05)
    raise AssertionError(f"{file} never came")


@pytest.mark.parametrize("box", ["[ ]", "[]", "[  ]"])
def test_a_list_stays_the_same_file(project, box):
    file = project.write(LIST, f"\ufeff- [ ] T0 零\r\n- {box} T1 One\r\n- [ ] T2 Two")
    file.chmod(0o664)
    if os.getuid() == 0:
        os.chown(file, 1234, 1234)
    before = file.stat()
    assert project.cli("finish", "T1").returncode == 0
    assert project.read(LIST) == "\ufeff- [ ] T0 零\r\n- [x] T1 One\r\n- [ ] T2 Two"
    assert file.stat()[:6] == before[:6]  # mode, inode, device, links, owner and group


KILLED_AT_A_CALL = """
import itertools, os, sys
from pathlib import Path
from auditor.act import boxes

calls = itertools.count()

def dying(real):
    def call(*args, **options):
        if next(calls) == int(sys.argv[1]):
            if real.__name__ == "write":  # a kill can end a write after any page
                real(args[0], args[1][:4096])
            os._exit(9)
        return real(*args, **options)
    return call

for name in ("write", "ftruncate", "fsync", "replace", "link", "unlink"):
    setattr(os, name, dying(getattr(os, name)))
[task] = boxes.parse_list(Path(sys.argv[2]).read_text(encoding="utf-8"), sys.argv[2])[0]
boxes.set_boxes(Path.cwd(), sys.argv[2], [task], ticked=not task.ticked)
"""


@pytest.mark.parametrize(("box", "new_box"), [("[]", "[x]"), ("[✓]", "[ ]"), ("[  ]", "[x]")])
def test_a_kill_at_any_step_leaves_a_list_as_it_was_or_as_it_should_be(project, box, new_box):
    text = f"- {box} T1 One\n\n" + "".join(f"Remark {number}\n" for number in range(2000))
    left = []
    for step in itertools.count():
        project.write(LIST, text)
        done = subprocess.run([sys.executable, "-c", KILLED_AT_A_CALL, str(step), LIST], cwd=project.root, check=False)
        left.append(project.read(LIST))
        if done.returncode != 9:
            break
    assert done.returncode == 0
    assert set(left) == {text, text.replace(box, new_box)}
    assert os.listdir((project.root / LIST).parent) == ["tasks.md"]


@pytest.mark.parametrize("box", ["[ ]", "[]"])
@pytest.mark.parametrize("moment", ["patch_file", "fsync", "write"])
def test_a_list_that_is_saved_by_rename_meanwhile_keeps_the_edit_and_gets_the_tick(project, monkeypatch, moment, box):
    project.tasks(f"- {box} T1 One")
    tasks = boxes.parse_list(project.read(LIST), LIST)[0]
    draft = project.write("draft", "# Plan\n- [ ] T1 One\n")
    module = boxes if moment == "patch_file" else os
    real = getattr(module, moment)

    def save_first(*args):
        if draft.exists():
            draft.replace(project.root / LIST)
        return real(*args)

    monkeypatch.setattr(module, moment, save_first)
    boxes.set_boxes(project.root, LIST, tasks, ticked=True)
    assert project.read(LIST) == "# Plan\n- [x] T1 One\n"


CASES = {
    "pytest": ("tests/test_db.py", f'classname="tests.test_db" name="test_db[{URL}]"'),
    "go": ("tests/db_test.go", f'classname="example.com/m/tests" name="TestDb/{URL}"'),
    "vitest": ("tests/db.test.ts", f'classname="tests/db.test.ts" name="{SECRET}"'),
    "jest": ("tests/db.test.js", f'classname="db {URL}" name="db {URL}" file="tests/db.test.js"'),
    "junit": ("tests/DbTest.java", f'classname="tests.DbTest" name="[1] {URL}"'),
}


@pytest.mark.parametrize("runner", CASES)
def test_no_line_holds_a_tests_data(project, runner):
    path, attributes = CASES[runner]
    failing = f"<testsuite><testcase {attributes}><failure message='no route'/></testcase></testsuite>"
    passing = f"<testsuite><testcase {attributes}/></testsuite>"
    project.write(path, "")
    project.configure(more=SEAL, tests=["sh", "-c", 'cp report "$0"; ! grep -q failure report', "{junit}"])
    project.tasks("- [ ] T1 One (repro: tests)", "- [ ] T2 Two")
    project.write("report", failing)
    project.commit()
    assert project.json("seal")["counts"]["tests"] == 1
    assert project.cli("finish", "T2").returncode == 1
    project.write("report", passing)
    assert project.cli("repro", "tests", "--before", "HEAD", "--expect", "no route", "--task", "T1").returncode == 0
    assert project.cli("finish", "T1").returncode == 0
    assert SECRET not in project.read(LOG)
    project.write("report", passing.replace(SECRET, "other"))
    assert "1 sealed test did not run" in project.cli("finish", "T2").stdout


def test_a_seal_and_a_repro_with_whole_names_still_verify(project):
    path, attributes = CASES["go"]
    project.write(path, "")
    project.configure(more=SEAL, tests=writes_report(f"<testcase {attributes}/>"))
    project.tasks("- [ ] T1 One (repro: tests)")
    project.cli("seal")
    names = [f"example.com/m/tests::TestDb/{URL}"]
    [seal] = project.entries("seal")
    repro = {"v": 1, "id": "r", "ts": seal["ts"], "event": "repro", "task": "T1", "wording": seal["wordings"]["T1"]}
    project.write(LOG, "")
    project.log({**seal, "sealed_tests": {"tests": names}})
    project.log({**repro, "check": "tests", "verdict": "verified", "reproduced": names})
    assert project.cli("finish", "T1").returncode == 0


def test_a_refusal_leaves_out_what_a_test_said(project):
    project.with_pytest('prove = "on"')
    project.tasks("- [ ] T1 Write tests for add in tests/test_db.py")
    project.edit("calc.py", "a + b", "a + b  # sum")
    project.commit()
    project.write(
        "tests/test_db.py",
        f"import pytest\nfrom calc import add\n\n@pytest.mark.parametrize('url', [{URL!r}])\n"
        "def test_db(url):\n    raise ValueError(add(url, ''))\n",
    )
    assert SECRET not in project.process("finish", "T1").stdout
    assert "test_db" in project.read(LOG)
    assert SECRET not in project.read(LOG)


def test_a_seal_whose_names_would_not_fit_on_a_line(project):
    faults.many_tests_are_sealed(project, 1000, name_length=5000)


REWRITE = "cp data copy && cat copy > data && rm copy"


@pytest.mark.parametrize(
    ("attributes", "settings"),
    [
        ("data eol=crlf", {}),
        ("", {"core.autocrlf": "true"}),
        ("data filter=rot", {"filter.rot.clean": "tr a-z n-za-m", "filter.rot.smudge": "tr a-z n-za-m"}),
        ("", {"core.fileMode": "false"}),
    ],
)
def test_the_same_bytes_written_again_are_no_change(project, attributes, settings):
    for key, value in settings.items():
        project.git("config", key, value)
    project.write(".gitattributes", attributes)
    data = project.write("data", "one\r\ntwo\r\n")
    data.chmod(0o755)
    os.utime(data, (1, 1))  # so that git trusts its index
    with_check(project, f"{REWRITE}; if test -e grow; then echo more >> data; fi")
    project.commit()
    assert project.cli("finish", "T1").returncode == 0
    project.write("grow", "")
    assert "tracked files changed while it ran: data" in project.cli("finish", "T2").stdout


def test_an_lfs_file_is_known_without_running_the_filter(project, tmp_path):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{sha256(b'big').hexdigest()}\nsize 3\n"
    (tmp_path / "pointer").write_text(pointer)
    project.git("config", "filter.lfs.clean", f"cat > {tmp_path}/ran; cat {tmp_path}/pointer")
    project.write(".gitattributes", "data filter=lfs")
    project.write("data", "big")
    with_check(project, f"{REWRITE}; false")
    project.commit()
    assert "void" not in project.cli("finish", "T1").stdout
    (tmp_path / "ran").unlink()
    assert "on this content was red" in project.cli("preflight").stdout
    project.cli("audit")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("script", "ignore", "exit_code"),
    [("touch lib/new", "none", 0), ("echo 2 > lib/code", "none", 1), ("echo 2 > lib/code", "dirty", 0)],
)
def test_a_submodule_changes_as_git_sees_it(project, script, ignore, exit_code):
    library = type(project)(project.root / "lib")
    library.git("init", "-q")
    library.write("code", "1")
    library.commit()
    project.write(".gitmodules", f'[submodule "a.b"]\npath = lib\nurl = ./lib\nignore = {ignore}\n')
    with_check(project, script)
    project.commit()
    assert project.cli("finish", "T1").returncode == exit_code


@pytest.mark.parametrize(
    ("edit", "stash"), [("echo bad > code", ""), ("echo bad > code", "-- code"), ("rm code", ""), ("touch new", "-u")]
)
def test_a_stash_and_pop_during_a_check_void_the_run(project, edit, stash):
    project.write("code", "good")
    with_check(project, f"git stash push -q {stash} && grep -q good code && ! test -e new && git stash pop -q")
    project.commit()
    subprocess.run(edit, shell=True, cwd=project.root, check=True)
    assert "was void, since git changed files and put them back" in project.cli("finish", "T1").stdout
    assert project.entries("finalize_ok") == []


def test_a_commit_during_a_check_voids_nothing(project):
    with_check(project, "git add -A && git commit -qm work")
    assert project.cli("finish", "T1").returncode == 0


@pytest.mark.parametrize(
    ("number", "wrapper"),
    [
        (signal.SIGHUP, ""),
        (signal.SIGQUIT, "timeout 600"),
        (signal.SIGTERM, "setsid"),
        (signal.SIGUSR1, "setsid env -i"),
    ],
)
def test_nothing_outlives_a_signal(project, number, wrapper):
    with_check(project, f"{wrapper} sh -c 'trap \"\" TERM; echo $$ > pid; exec sleep 600' & wait")
    with start(project, "finish", "T1", preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        pid = int(wait_for(project.root / "pid"))
        process.send_signal(number)
        assert process.wait(30) == 130
    assert not is_running(pid)


def test_a_signal_that_comes_during_a_finalizer_is_not_lost():
    code = """
import signal, time
from auditor.system.signals import interrupt_on_signals
class Thing:
    def __del__(self): signal.raise_signal(signal.SIGTERM)
interrupt_on_signals()
try:
    Thing()
    time.sleep(20)
except KeyboardInterrupt:
    print("ended")"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout == b"ended\n"


def test_the_lock_outlasts_a_config_that_is_saved_by_rename(project, tmp_path):
    log = tmp_path / "order"
    with_check(project, f"echo in >> {log}; until test -e {tmp_path}/go; do sleep 0.05; done; echo out >> {log}")
    with start(project, "finish", "T1") as first:
        try:
            wait_for(log)
            project.write("draft", project.read("auditor.toml")).replace(project.root / "auditor.toml")
            second = start(project, "run", "tests", stderr=subprocess.PIPE)
            said = second.stderr.readline()
        finally:
            (tmp_path / "go").touch()
    second.communicate()
    assert b"waiting for another check" in said
    assert log.read_text().split() == ["in", "out", "in", "out"]
    assert first.returncode == 0


@pytest.mark.parametrize("inner", ["gate", "run tests", "finish T2"])
def test_a_check_that_would_wait_for_itself_fails_with_the_cause(project, inner):
    # The limit turns a deadlock into a failure of this test's own assertion.
    project.configure(tests=[*AUDITOR, *inner.split()], more="timeout_s = 20")
    project.tasks("- [ ] T1 One", "- [ ] T2 Two")
    done = project.cli("finish", "T1")
    assert done.returncode == 1
    assert "each would wait for the other" in done.stdout + done.stderr
    assert project.states() == {"T1": "open", "T2": "open"}


def test_a_check_may_run_the_checks_of_another_project(project, tmp_path):
    other = Sample(tmp_path / "other")
    with_check(other, "true")
    project.configure(tests=[*AUDITOR, "-C", str(other.root), "finish", "T1"])
    project.tasks("- [ ] T1 One")
    assert project.cli("finish", "T1").returncode == 0
    assert other.states()["T1"] == "closed"


@pytest.mark.parametrize("value", [[1], {"entry": {"outcome": "passed"}}])
def test_a_cache_entry_of_another_shape_is_a_miss(project, value):
    project.configure(tests="pass")
    project.tasks("- [ ] T1 One", "- [ ] T2 Two")
    project.cli("finish", "T1")
    [entry] = (Path.home() / ".cache/closure-auditor/runs").iterdir()
    entry.write_text(json.dumps(value))
    assert project.cli("finish", "T2").returncode == 0
    assert project.started() == ["tests", "tests"]


@pytest.mark.parametrize("args", ["audit", "audit --format json", "finish T1"])
def test_a_closed_stdout_is_a_quiet_end(project, args):
    project.tasks("- [ ] T1 One")
    done = project.cli(*args.split(), under=["sh", "-c", 'exec "$@" >&-', "sh"])
    assert done.returncode == 0
    assert done.stderr == ""


def test_a_pipe_with_no_reader_is_a_quiet_end(project):
    project.tasks("- [ ] T1 One")
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*AUDITOR, "audit"], cwd=project.root, stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert done.returncode == 1
    assert done.stderr == b""


@pytest.mark.parametrize("entry", ["", ".", "bin"])
def test_the_repositorys_own_git_is_never_run(project, tmp_path, entry):
    project.tasks("- [ ] T1 One")
    for path in ("git", "bin/git"):
        project.write(path, f'#!/bin/sh\n: > {tmp_path}/ran\nexec {shutil.which("git")} "$@"').chmod(0o755)
    assert project.cli("audit", env={**os.environ, "PATH": f"{entry}:{os.environ['PATH']}"}).returncode == 0
    assert not (tmp_path / "ran").exists()


def test_the_sandbox_states_that_it_shares_the_terminal(project):
    assert "TIOCSTI" in project.cli("sandbox", "--help").stdout


def test_a_list_that_git_only_checked_out_with_crlf_is_not_the_changes_fault(project):
    project.write(".gitattributes", "*.md text eol=crlf\n")
    project.write(LIST, "- [ ] T1 One\r\n\r\n```\r\n- [x] T2 In a fence that never closes\r\n")
    project.commit()
    project.git("checkout", "-qb", "work")
    project.write("other.txt", "")
    project.commit()
    assert auditor.gate(project.root, base="main").decision == "pass"
