import hashlib
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from sample import AUDITOR, LIST, PYTEST, is_running, writes_report

import auditor
from auditor.model.config import Check, Config
from auditor.read.tree import read_tree

pytestmark = pytest.mark.slow

PASSED = '<testcase classname="a" name="ok"/>'


def run(project, check, more=""):
    project.tasks("- [ ] T1 A")
    project.configure(more=more, tests=check)
    return auditor.run("tests", root=project.root)


def test_a_run_records_what_was_seen(project):
    done = run(project, "import sys; print('out'); print('err', file=sys.stderr)\n" + writes_report(PASSED))
    [entry] = project.entries("run")
    assert entry["outcome"] == "passed"
    assert entry["exit_code"] == 0
    assert entry["counts"] == {"passed": 1, "failed": 0, "skipped": 0}
    assert [entry["stdout"], entry["stderr"]] == [hashlib.sha256(text).hexdigest() for text in (b"out\n", b"err\n")]
    assert sorted(Path(done.output).read_text().split()) == ["err", "out"]


@pytest.mark.parametrize(
    ("check", "outcome", "said"),
    [
        ("exit(3)", "failed", "exited 3"),
        ("import os; os.abort()", "failed", "signal 6"),
        (["no-such-program"], "unstartable", "could not start"),
        (["./auditor.toml"], "unstartable", "not runnable"),
        (["true", "{junit}"], "failed", "no fresh report"),
        (writes_report(""), "failed", "no test ran"),
        (writes_report("<"), "failed", "not JUnit XML"),
        (
            writes_report('<testcase name="x"><skipped type="pytest.xfail"/></testcase>'),
            "failed",
            "every test was skipped",
        ),
        (writes_report(PASSED + '<testcase name="x"><failure/></testcase>'), "failed", "1 test did not pass: x"),
        (writes_report('<testcase name="x"/><testcase name="x"><error/></testcase>'), "failed", "1 test did not pass"),
        (writes_report('<testcase name="x"><flakyFailure/></testcase>'), "passed", "passed"),
        (writes_report(f"<testsuite>{PASSED}</testsuite>"), "passed", "passed"),
    ],
    ids=range(12),
)
def test_only_a_real_pass_ticks_the_box(project, check, outcome, said):
    done = run(project, check)
    assert done.outcome == outcome
    assert said in done.message
    assert project.finish("T1").ok is ("[x]" in project.read(LIST)) is (outcome == "passed")


def test_yesterdays_report_is_no_pass(project):
    project.write("reports/old.xml", f"<testsuite>{PASSED}</testsuite>")
    assert "no fresh" in run(project, "pass", more='junit = "reports/*.xml"').message


def test_a_stale_failure_beside_a_fresh_report_does_not_count(project):
    project.write("reports/old.xml", '<testsuite><testcase name="x"><failure/></testcase></testsuite>')
    project.write("reports/new.xml", "")
    project.commit()
    check = writes_report(PASSED).replace("sys.argv[1]", "'reports/new.xml'")
    assert run(project, check, more='junit = "reports/*.xml"').outcome == "passed"


def test_a_check_may_leave_new_files_but_not_change_tracked_ones(project):
    project.write("code.py", "")
    project.commit()
    assert run(project, "open('coverage.txt', 'w')").outcome == "passed"
    assert "code.py" in run(project, "open('code.py', 'w').write('x')").message


def test_no_shell_sees_the_arguments(project):
    done = run(project, ["echo", "$HOME; touch hacked"])
    assert Path(done.output).read_text() == "$HOME; touch hacked\n"


LEAVES_A_CHILD = "import subprocess, time; open('pid', 'w').write(str(subprocess.Popen(['sleep', '600']).pid))\n"


@pytest.mark.parametrize(("rest", "limit", "outcome"), [("time.sleep(600)", 2, "timed_out"), ("", 600, "passed")])
def test_no_child_outlives_its_check(project, rest, limit, outcome):
    assert run(project, LEAVES_A_CHILD + rest, more=f"timeout_s = {limit}").outcome == outcome
    assert not is_running(project.read("pid"))


def test_ending_the_auditor_ends_the_check(project):
    project.tasks("- [ ] T1 A")
    project.configure(tests=LEAVES_A_CHILD + "time.sleep(600)")
    pid = project.write("pid", "")
    process = subprocess.Popen([*AUDITOR, "finish", "T1"], cwd=project.root)
    while not pid.read_text() and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(signal.SIGTERM)
    assert process.wait(30) == 130
    assert not is_running(pid.read_text())


def test_checks_run_one_at_a_time(project):
    project.tasks("- [ ] T1 A")
    project.configure(tests="import os, time; os.mkdir('busy'); time.sleep(0.3); os.rmdir('busy')")
    processes = [subprocess.Popen([*AUDITOR, "run", "tests"], cwd=project.root) for _ in range(3)]
    assert [process.wait(60) for process in processes] == [0, 0, 0]


def test_the_tree_hash_follows_content_alone(project):
    def tree():
        return read_tree(project.root, Config()).hash

    project.write("a.py", "one")
    project.write(".gitignore", "build/\n")
    first = tree()
    project.commit()
    project.tasks("- [x] T1 A")
    project.log("task=T1 done=true")
    project.write("build/out", "")
    os.utime(project.root / "a.py", (1, 1))
    assert tree() == first
    project.git("update-index", "--assume-unchanged", "a.py")
    project.write("a.py", "two")
    second = tree()
    project.git("init", "-q", "nested")
    project.write("nested/b.py", "")
    third = tree()
    project.write("nested/b.py", "changed")
    assert len({first, second, third, tree()}) == 4


def test_hashing_the_tree_runs_no_filter_and_writes_nothing(project):
    project.write("a.py", "one")
    project.write(".gitattributes", "*.py filter=spy\n")
    project.commit()
    project.git("config", "filter.spy.clean", "touch ran; cat")
    project.git("config", "filter.spy.required", "true")
    before = project.files()
    assert "a.py" in read_tree(project.root, Config()).files
    assert project.files() == before


def test_the_definition_hash_is_fixed_because_logs_hold_it():
    assert Check(["true"], timeout_s=1).definition == hashlib.sha256(b'[["true"], null, {}, false, false]').hexdigest()


def test_a_fixture_that_ends_pytest_with_exit_code_0_is_no_pass(project):
    fixture = "@pytest.fixture\ndef leave(): pytest.exit('bye', returncode=0)\n"
    project.write("test_a.py", f"import pytest\n{fixture}def test_a(): pass\ndef test_b(leave): assert 0\n")
    assert run(project, PYTEST).outcome == "failed"
