"""`gate --complete`, and what `prove` and `gate` report when a signal comes."""

import json
import signal
import subprocess
import time

import pytest
from sample import AUDITOR, LIST, LOG, Sample, may_write, unwrapped
from test_prove_commands import DOUBLE, STUB, TEST_DOUBLE, backings, branch, tick, write_double
from test_schemas import validate

pytestmark = pytest.mark.slow

DOUBLING = "- [ ] T1 Implement `double()` in twice.py"
HALVING = "- [ ] T2 Implement `halve()` in half.py"
HALVE = "def halve(number):\n    return number / 2\n"
TEST_HALVE = "from half import halve\n\ndef test_halve():\n    assert halve(8) == 4\n"


def merge(project):
    project.commit()
    project.git("checkout", "-qB", "main")


def first_line(project, *command):
    return project.cli(*command).stdout.splitlines()[0]


def test_the_gate_proves_todays_code_and_show_says_that_its_statuses_are_older(project):
    branch(project, DOUBLING)
    project.write("twice.py", DOUBLE)
    assert project.finish("T1").ok
    project.commit()
    project.write("tests/test_twice.py", TEST_DOUBLE)
    merge(project)
    shown = project.cli("show", "login").stdout
    assert shown.startswith("1 task in 1 spec: 1 not fully tested\n")
    assert "Statuses are from the time of closing" in shown
    done = project.cli("gate", "--complete", "login")
    assert done.stdout.splitlines()[0] == "1 task ticked since the start of the repository: 1 backed"
    assert done.stdout.splitlines()[-1] == "Gate: pass."
    assert first_line(project, "prove", "--all-ticks") == done.stdout.splitlines()[0]
    assert project.cli("gate").stdout.endswith("1 task is not fully tested. No task was proved in this run.\n")


def test_a_task_that_became_a_stub_blocks_the_release_until_somebody_answers_for_it(project):
    branch(project, DOUBLING)
    write_double(project)
    assert project.finish("T1").ok
    project.commit()
    project.git("rm", "-q", "tests/test_twice.py")
    project.write("twice.py", STUB)
    merge(project)
    assert project.cli("gate").returncode == 0
    report = project.json("gate", "--complete", "login")
    validate("gate", report)
    assert report["decision"] == "block"
    assert backings(report) == {"T1": "contradicted"}
    assert project.finish("T1", vouch="dropped on purpose").ok
    assert project.cli("gate", "--complete", "login").returncode == 0
    assert project.finish("T1", skip="dropped on purpose").ok
    assert project.cli("gate", "--complete", "login").returncode == 0


@pytest.mark.parametrize("prove", ["on", "strict"])
def test_legacy_ticks_are_shown_and_never_block(project, prove):
    branch(project, DOUBLING, HALVING, prove=prove)
    project.write("twice.py", STUB)
    project.write("half.py", HALVE)
    tick(project, "T1", "T2")
    config = project.read("auditor.toml")
    (project.root / "auditor.toml").unlink()
    assert project.cli("init").returncode == 0
    project.write("auditor.toml", config)
    merge(project)
    assert project.states() == {"T1": "legacy", "T2": "legacy"}
    assert "auditor prove --all-ticks" in project.cli("audit").stdout
    done = project.cli("gate", "--complete", "login")
    assert done.returncode == 0
    assert "(legacy, so it does not block)" in unwrapped(done.stdout)
    assert done.stdout.splitlines()[-1] == "Gate: pass. 1 task is contradicted, and 1 is not fully tested."
    assert project.cli("prove", "--all-ticks").returncode == 1


def test_with_a_base_it_proves_the_new_claims_and_the_old_ticks_of_that_spec_alone(project):
    project.tasks("- [x] X1 Implement `gone()` in gone.py", path="specs/other/tasks.md")
    branch(project, DOUBLING, HALVING)
    write_double(project)
    assert project.finish("T1").ok
    merge(project)
    project.git("checkout", "-qb", "next")
    project.write("half.py", HALVE)
    project.write("tests/test_half.py", TEST_HALVE)
    assert project.finish("T2").ok
    project.commit()
    assert backings(project.json("gate", "--base", "main")) == {"T2": "proved"}
    report = project.json("gate", "--base", "main", "--complete", "login", "--output=html=page.html")
    assert report["decision"] == "pass"
    assert backings(report) == {"T1": "proved", "T2": "proved"}
    assert report["proving"]["counts"]["proved"] == 2
    assert project.read("page.html").count('class="line caught"') == 4


def test_a_vouch_does_not_cover_a_stub_that_came_after_it(project):
    branch(project, DOUBLING)
    project.write("twice.py", DOUBLE)
    assert project.finish("T1", vouch="tried by hand").ok
    merge(project)
    assert backings(project.json("gate", "--complete", "login")) == {"T1": "vouched"}
    project.write("twice.py", STUB)
    project.commit()
    done = project.cli("gate", "--complete", "login")
    assert done.returncode == 1
    assert "--vouch" in done.stdout
    assert project.finish("T1", vouch="dropped on purpose").ok
    assert project.cli("gate", "--complete", "login").returncode == 0


@pytest.mark.parametrize("fault", ["a tick with no closure", "a tagged file that has gone"])
def test_a_base_excuses_nothing_in_a_spec_that_is_to_ship(project, fault):
    branch(project, "- [ ] T1 Draw (file: art.txt)", prove="off")
    project.write("art.txt", "art")
    if fault == "a tick with no closure":
        tick(project, "T1")
    else:
        assert project.finish("T1").ok
        (project.root / "art.txt").unlink()
    merge(project)
    project.git("checkout", "-qb", "release")
    project.commit()
    assert project.cli("gate", "--base", "main").returncode == 0
    done = project.cli("gate", "--base", "main", "--complete", "login")
    assert done.returncode == 1
    assert done.stdout.startswith("0 tasks ticked since main")
    assert done.stdout.endswith("No task was proved in this run.\n")


def test_skipped_tasks_are_in_sight_when_a_spec_is_to_ship(project):
    branch(project, DOUBLING, HALVING)
    assert project.finish("T1", "T2", skip="next release").ok
    merge(project)
    printed = project.cli("gate", "--complete", "login").stdout
    assert printed.splitlines()[0].endswith("; 2 skipped")
    assert printed.count("next release") == 2
    assert printed.endswith("Gate: pass. 2 tasks were skipped.\n")


def test_the_clock_hides_no_silenced_test(project):
    test = (
        "import time\nfrom twice import double\n\ndef test_double():\n    time.sleep(1.5)\n    assert double(4) == 8\n"
    )
    project.write("twice.py", DOUBLE)
    project.write("tests/test_twice.py", test)
    branch(project, "- [ ] T1 Speed up `double()` in twice.py", more="prove_timeout_s = 1")
    project.write("twice.py", DOUBLE.replace("* 2", "* 3"))
    project.write("tests/test_twice.py", test.replace(" == 8", ""))
    tick(project, "T1")
    report = project.json("prove")
    assert [result["rule"] for result in report["results"]] == ["P-5"]


def test_a_tick_is_examined_though_git_lost_track_of_its_list(project):
    branch(project, DOUBLING)
    write_double(project)
    assert project.finish("T1").ok
    project.commit()
    (project.root / "specs/archive").mkdir()
    project.git("mv", "specs/login", "specs/archive/login")
    moved = "specs/archive/login/tasks.md"
    project.write(moved, project.read(moved) + "".join(f"\nRemark {number} on the release.\n" for number in range(20)))
    merge(project)
    assert project.cli("gate", "--complete", "login").stdout.startswith("1 task ticked since ")


def test_a_shallow_clone_is_refused_before_any_check_runs(project, tmp_path):
    project.configure('require = ["tests"]\nprove = "on"', tests="pass")
    project.tasks("- [x] T1 A")
    project.commit()
    project.commit()
    project.git("clone", "-q", "--depth=1", project.root.as_uri(), tmp_path / "shallow")
    done = Sample(tmp_path / "shallow").cli("gate", "--complete", "login")
    assert done.returncode == 2
    assert "git fetch --unshallow" in done.stderr
    assert project.started() == []


def test_with_no_new_tick_prove_and_audit_point_at_all_ticks(project):
    project.tasks("- [x] T1 Implement `double()` in twice.py")
    project.commit()
    project.git("checkout", "-qb", "work")
    assert "There is no new tick. To judge the older ones: auditor prove --all-ticks" in project.cli("prove").stdout
    assert "auditor prove --all-ticks" in project.cli("audit").stdout
    assert "There is no new tick" not in project.cli("prove", "--all-ticks").stdout


def test_every_command_counts_a_commit_alike(project):
    subtasks = [f"  - [ ] 1.{n} {task[9:]}" for n, task in enumerate((DOUBLING, HALVING), 1)]
    branch(project, "- [ ] 1 Do sums", *subtasks, "- [ ] 2 Try it by hand on a real phone")
    write_double(project)
    project.write("half.py", HALVE)
    assert project.finish("1.1", "1.2", "1", "2").ok
    commands = [["prove"], ["gate", "--base", "main"], ["gate", "--complete", "login"], ["show"], ["show", "login"]]
    for command in [*commands, ["audit"], ["gate"]]:
        subject, counts = first_line(project, *command).split(": ")
        assert subject.startswith("3 tasks ")
        assert counts == "1 not fully tested, 1 not checked, 1 backed", command


def interrupted(project, marker, *args):
    """Sends SIGTERM once a test has written to the marker."""
    argv = [*AUDITOR, *args]
    process = subprocess.Popen(argv, cwd=project.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while not marker.read_text():
        assert process.poll() is None, process.communicate()
        time.sleep(0.05)
    process.send_signal(signal.SIGTERM)
    printed, errors = process.communicate()
    assert process.returncode == 130, errors
    return printed


def hanging(project, marker, when):
    """T1 is proved, T3 is a stub, and T2's test hangs."""
    branch(project, DOUBLING, HALVING, "- [ ] T3 Implement `third()` in third.py")
    project.write("auditor.toml", project.read("auditor.toml") + may_write(marker) + "\n")
    merge(project)
    project.git("checkout", "-qB", "work")
    write_double(project)
    project.write("half.py", HALVE)
    project.write("third.py", STUB.replace("double", "third"))
    hang = f"    if {when}:\n        open({str(marker)!r}, 'a').write('x')\n        time.sleep(600)\n"
    project.write("tests/test_half.py", f"import time\n{TEST_HALVE.replace('    assert', hang + '    assert')}")


@pytest.mark.parametrize("command", [["prove"], ["gate", "--base", "main"]])
@pytest.mark.parametrize("when", ["True", "halve(8) != 4"], ids=["in the first run", "with its code out"])
def test_a_signal_reports_what_is_settled_and_is_never_a_pass(project, tmp_path, command, when):
    hanging(project, tmp_path / "marker", when)
    tick(project, "T1", "T2", "T3")
    report = json.loads(interrupted(project, tmp_path / "marker", *command, "--format", "json"))
    validate(command[0], report)
    assert report["proving"]["interrupted"]
    assert backings(report)["T3"] == "contradicted"
    assert backings(report)["T2"] == "unknown"
    assert any("a signal ended the run" in result["message"] for result in report["results"])


def test_a_signal_keeps_a_gate_with_nothing_else_against_it_from_passing(project, tmp_path):
    hanging(project, tmp_path / "marker", "True")
    assert "Gate: block, on E-2" in interrupted(project, tmp_path / "marker", "gate")


def test_half_a_proof_closes_nothing(project, tmp_path):
    hanging(project, tmp_path / "marker", "halve(8) != 4")
    interrupted(project, tmp_path / "marker", "finish", "T1", "T2")
    assert project.entries("finalize_ok", LOG) == []
    assert "[x]" not in project.read(LIST)
