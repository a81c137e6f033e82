"""`prove`, and proving in `finish`, `gate` and the hooks, on real repositories with real pytest."""

import json
import subprocess
import sys

import pytest
from sample import LIST, LOG
from test_hooks import start, stop
from test_schemas import validate

import auditor

pytestmark = pytest.mark.slow

DOUBLE = "def double(number):\n    return number * 2\n"
STUB = "def double(number):\n    raise NotImplementedError\n"
TEST_DOUBLE = "from twice import double\n\ndef test_double():\n    assert double(4) == 8\n"
TASKS = ("- [ ] T1 Implement `double()` in twice.py", "- [ ] T2 Try it by hand on a real phone", "- [ ] T3 Add halving")


def branch(project, *tasks, prove="on", more=""):
    project.with_pytest(f'require = ["tests"]\nprove = "{prove}"\n{more}')
    project.write(".gitignore", "__pycache__\n")
    project.tasks(*(tasks or TASKS))
    project.commit()
    project.git("checkout", "-qb", "work")
    return project


@pytest.fixture
def work(project):
    return branch(project)


def tick(project, *tasks):
    for task in tasks:
        project.edit(LIST, f"[ ] {task}", f"[x] {task}")


def write_double(project):
    project.write("twice.py", DOUBLE)
    project.write("tests/test_twice.py", TEST_DOUBLE)


def backings(report):
    tasks = report["specs"][0]["tasks"]
    return {task["id"]: task["backing"]["status"] for task in tasks if task["backing"]}


def test_prove_needs_no_config_and_writes_nothing(work):
    (work.root / "auditor.toml").unlink()
    work.write(".git/info/exclude", ".venv\n")
    work.write(".venv/bin/python", f'#!/bin/sh\nexec {sys.executable} "$@"\n').chmod(0o755)
    write_double(work)
    tick(work, "T1")
    before = work.files()
    done = work.cli("prove")
    assert done.returncode == 0
    assert done.stdout.splitlines()[0] == "1 task ticked since main: 1 backed"
    assert "twice.py:1" in done.stdout
    assert "the checks that `auditor init` would write" in done.stdout
    assert work.files() == before


def test_a_stub_is_reported_at_its_place_in_every_format(work, tmp_path):
    work.write("twice.py", STUB)
    tick(work, "T1")
    outputs = [f"--output={name}={tmp_path / name}" for name in ("json", "markdown", "sarif", "github")]
    done = work.cli("prove", *outputs)
    assert done.returncode == 1
    assert done.stdout.splitlines()[2].startswith("contradicted  T1 ")
    report = json.loads((tmp_path / "json").read_text())
    validate("prove", report)
    assert backings(report) == {"T1": "contradicted"}
    assert [(result["rule"], result["path"], result["task"]) for result in report["results"]] == [
        ("P-2", "twice.py", "T1")
    ]
    assert "| contradicted |" in (tmp_path / "markdown").read_text()
    assert json.loads((tmp_path / "sarif").read_text())["runs"][0]["results"][0]["level"] == "error"
    assert (tmp_path / "github").read_text().startswith("::error file=twice.py")


def test_prove_exits_1_when_the_tests_are_red(work):
    write_double(work)
    work.write("twice.py", DOUBLE.replace("* 2", "* 3"))
    tick(work, "T1")
    report = auditor.prove(root=work.root)
    assert report.exit_code() == 1
    assert {finding.rule for finding in report.blocking} == {"E-2"}


def test_a_named_task_is_examined_before_it_is_ticked(work):
    write_double(work)
    assert backings(work.json("prove", "T1")) == {"T1": "proved"}


def test_a_list_that_cannot_be_read_is_no_success(work):
    work.write(LIST, b"- [x] T1 \xff\x00\xfe")
    done = work.cli("prove")
    assert done.returncode == 1
    assert "L-1" in done.stdout


def test_a_proved_task_has_proof_task_in_finish_audit_show_and_gate(work):
    write_double(work)
    assert "  proved: " in work.cli("finish", "T1").stdout
    [closure] = work.entries("finalize_ok")
    validate("log", closure)
    assert "twice.py::double" in closure["links"]["own"]
    assert work.json("show", "T1")["backing"]["status"] == "proved"
    gate = work.json("gate", "--base", "main")
    validate("gate", gate)
    assert gate["decision"] == "pass"
    for report in (work.json("audit"), gate):
        assert backings(report) == {"T1": "proved"}
        assert report["specs"][0]["tasks"][0]["proof"] == "task"


def test_the_gate_does_not_believe_a_logged_backing(project):
    work = branch(project, more='min_proof = "task"')
    write_double(work)
    assert work.finish("T1").ok
    (work.root / "tests/test_twice.py").unlink()
    gate = work.json("gate", "--base", "main")
    assert backings(gate) == {"T1": "untested"}
    assert gate["specs"][0]["tasks"][0]["proof"] == "suite"
    assert gate["decision"] == "block"


def test_a_change_cannot_switch_proving_off(work):
    work.edit("auditor.toml", '"on"', '"off"')
    work.write("twice.py", STUB)
    assert work.finish("T1").ok
    assert [finding.rule for finding in auditor.gate(work.root, base="main").blocking] == ["P-2"]


@pytest.mark.parametrize("flags", [[], ["--base", "main", "--no-replay"]])
def test_a_gate_that_proves_nothing_says_so_only_when_prove_is_on(work, flags):
    assert "proving needs" in work.cli("gate", *flags).stdout
    work.edit("auditor.toml", '"on"', '"off"')
    assert "no task was proved" not in work.cli("gate", *flags).stdout


def test_a_refusal_is_logged_and_outlives_a_rewording(work):
    work.write("twice.py", STUB)
    done = work.cli("finish", "T1")
    assert done.returncode == 1
    assert "--skip" in done.stdout
    assert "--vouch" not in done.stdout
    assert work.states()["T1"] == "open"
    work.write("twice.py", DOUBLE)
    work.edit(LIST, "Implement `double()`", "Sketch `double()`")
    assert work.finish("T1").ok
    gate = work.cli("gate", "--base", "main")
    assert gate.returncode == 0
    assert 'as "Implement `double()` in twice.py"' in gate.stdout
    work.write("tests/test_twice.py", TEST_DOUBLE)
    assert work.json("gate", "--base", "main")["refusals"] == []


def test_an_untested_task_is_proved_again_once_it_has_a_test(work):
    work.write("twice.py", DOUBLE)
    assert work.finish("T1").tasks[0].backing.status == "untested"
    assert work.finish("T1").tasks[0].outcome == "already_closed"
    work.write("tests/test_twice.py", TEST_DOUBLE)
    assert work.finish("T1").tasks[0].backing.status == "proved"


def test_strict_refuses_untested_code_and_a_manual_step_until_it_is_vouched_for(project):
    work = branch(project, prove="strict")
    work.write("twice.py", DOUBLE)
    tick(work, "T1", "T2")
    results = work.json("prove")["results"]
    assert {result["task"]: result["verdict"] for result in results} == {"T1": "unverified", "T2": "not_applicable"}
    assert "--vouch" in work.cli("finish", "T2").stdout
    finished = work.finish("T1", "T2", vouch="saw it")
    assert [task.outcome for task in finished.tasks] == ["refused", "closed"]


def test_a_vouch_that_overrides_a_finding_is_counted_in_the_first_line(work):
    assert not work.finish("T3").ok
    assert work.finish("T3", vouch=f"done last week in {work.root}/calc.py").ok
    assert str(work.root) not in work.read(LOG)
    gate = work.cli("gate", "--base", "main")
    assert gate.returncode == 0
    assert "1 overrode a finding" in gate.stdout.splitlines()[0]


def test_a_pointer_is_logged_from_the_root(work):
    write_double(work)
    assert work.cli("-C", "tests", "finish", "T3", "--code", "../twice.py::double").returncode == 0
    assert work.entries("finalize_ok")[0]["links"]["pointed"] == ["twice.py::double"]


@pytest.mark.parametrize(
    "args",
    [
        "T1 --code absent.py",
        "T1 --code calc.py::absent",
        "T1 --code calc.py::",
        "T1 --code tests::add",
        "T1 --code ..",
        "T1 T3 --code calc.py",
        "T1 --base absent",
        "T1 --vouch=",
        "T1 --vouch seen --skip later",
        "--all --vouch seen",
    ],
)
def test_bad_usage_is_exit_2_and_closes_nothing(work, args):
    assert work.cli("finish", *args.split()).returncode == 2
    assert work.entries("finalize_ok") == []


@pytest.mark.parametrize(("mode", "outcome"), [("on", "closed"), ("strict", "refused")])
def test_outside_git_a_task_is_unknown(folder, mode, outcome):
    folder.with_pytest(f'require = ["tests"]\nprove = "{mode}"')
    folder.tasks(*TASKS)
    [task] = folder.finish("T1").tasks
    assert task.outcome == outcome
    assert task.backing.status == "unknown"
    assert "git" in task.backing.reason


def test_a_test_parameter_stays_out_of_the_log(work):
    work.write("twice.py", DOUBLE)
    marked = "import pytest\n@pytest.mark.parametrize('key', ['s3cret'])\ndef test_double(key)"
    work.write("tests/test_twice.py", TEST_DOUBLE.replace("def test_double()", marked))
    assert work.finish("T1").tasks[0].proof == "task"
    assert "s3cret" not in work.read(LOG)


@pytest.fixture
def first(project):
    """The tests are written, and cannot load, since their code is not."""
    work = branch(project, "- [ ] T0 Write tests for doubling in tests/test_twice.py", *TASKS)
    work.write("tests/test_twice.py", TEST_DOUBLE)
    return work


def test_tests_close_before_their_code_but_the_gate_excuses_none(first):
    assert first.finish("T0").tasks[0].backing.status == "present"
    [run] = first.entries("run")
    assert run["outcome"] == "passed"
    assert run["red"] == first.entries("finalize_ok")[0]["red"]
    later = first.finish("T2", vouch="saw it")
    assert later.ok
    assert not later.runs[0].reused
    assert first.cli("gate", "--base", "main").returncode == 1
    first.write("twice.py", DOUBLE.replace("* 2", "* 3"))
    assert not first.finish("T1").ok
    first.write("twice.py", DOUBLE)
    assert first.finish("T1").tasks[0].backing.status == "proved"
    assert first.cli("gate", "--base", "main").returncode == 0


def test_a_failure_behind_one_that_is_excused_still_counts(first):
    first.write("calc.py", "def add(a, b):\n    return 0\n")
    assert "test_add" in first.refusal("T0")


def test_a_code_task_does_not_close_on_its_own_failing_test(work):
    write_double(work)
    work.write("twice.py", DOUBLE.replace("* 2", "* 3"))
    assert "test_double" in work.refusal("T1")
    assert [run["outcome"] for run in work.entries("run")] == ["failed"]


def test_with_prove_off_no_failure_is_excused(first):
    first.edit("auditor.toml", '"on"', '"off"')
    assert not first.finish("T0", vouch="written first").ok


def test_a_reopened_task_is_open_and_the_next_agent_is_told_why(project):
    work = branch(project, prove="off")
    assert work.finish("T1").ok
    assert work.cli("record", "T1", "--reopen", "it triples").returncode == 0
    validate("log", work.entries("finalize_skipped")[0])
    assert work.states()["T1"] == "open"
    assert "[ ] T1" in work.read(LIST)
    context = start(work)["hookSpecificOutput"]["additionalContext"]
    assert 'was reopened: "it triples"' in context
    assert "--code" not in context
    tick(work, "T1")
    assert work.states()["T1"] == "claimed"
    assert 'was reopened: "it triples"' in stop(work)["reason"]
    assert work.finish("T1").ok
    assert work.states()["T1"] == "closed"


def test_the_hooks_teach_pointing_and_say_why_a_task_was_refused(work):
    assert "--code" in start(work)["hookSpecificOutput"]["additionalContext"]
    work.write("twice.py", STUB)
    tick(work, "T1")
    assert not work.finish("T1").ok
    reason = stop(work)["reason"]
    assert 'was refused: "twice.py:' in reason
    assert "--vouch" not in reason


def test_nothing_loads_a_parser_until_it_proves():
    modules = "auditor.hooks.main, auditor.cli.audit, auditor.cli.finish, auditor.cli.gate, auditor.cli.prove"
    code = (
        f"import sys, {modules}; print([name for name in sys.modules if 'tree_sitter' in name or 'knockout' in name])"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


def test_init_turns_proving_on_and_only_suggests_it_for_an_old_config(project):
    project.cli("init")
    assert 'prove = "on"' in project.read("auditor.toml")
    project.write("auditor.toml", "require = []\n")
    assert 'prove = "on"' in project.cli("init").stdout
    assert project.read("auditor.toml") == "require = []\n"
