import getpass
import json
import shlex
import socket
import time

import pytest
from sample import BAD_CODE, GOOD_CODE, LIST, LOG, NOW, PYTEST, Sample, writes_report

import auditor


@pytest.fixture
def ready(project):
    project.configure(tests="pass")
    project.tasks("- [ ] T1 Add", "- [ ] T2 Subtract")
    return project


def test_the_fix_refuses_while_a_test_fails_and_closes_once_it_passes(project):
    project.with_pytest()
    project.write("calc.py", BAD_CODE)
    project.tasks("- [x] Task 1: Add numbers")
    fix = shlex.split(project.findings("A-1")[0].fix)[1:]
    refused = project.cli(*fix)
    assert refused.returncode == 1
    assert "assert 0 == 4" in refused.stdout
    assert refused.stderr == ""
    project.write("calc.py", GOOD_CODE)
    assert project.cli(*fix).returncode == 0
    assert project.cli("audit", "--strict").returncode == 0
    assert project.audit().specs[0].tasks[0].proof == "suite"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("line", ["- [ ] T1 登录 `[ ]`", "> 1. [~]* T1 登录", "## [] T1 登录", "| T1 | [ ] | [ ] |"])
def test_the_tick_changes_no_other_byte(folder, line, line_end):
    text = line_end.join(["\ufeff# 任务\x0c\u2028  ", "", line, "", "# More", "- [ ] T2 B"])
    folder.write(LIST, text).chmod(0o664)
    assert folder.finish("t1").ok
    box = line[line.index("[") : line.index("]") + 1]
    assert folder.read(LIST) == text.replace(box, "[x]", 1)
    assert (folder.root / LIST).stat().st_mode & 0o777 == 0o664
    assert sorted(path.name for path in folder.files()) == ["tasks.log", "tasks.md"]


def test_fifty_tasks_in_two_specs_run_each_check_once(project):
    project.configure('require = ["tests", "lint"]', tests="pass", lint="pass")
    for path in (LIST, "specs/other/tasks.md"):
        project.tasks(*(f"- [x] T{n} Do {n}" for n in range(25)), path=path)
    assert [task.outcome for task in project.finish(all=True).tasks] == ["closed"] * 50
    assert project.started() == ["tests", "lint"]
    assert project.findings() == []


def test_the_log_holds_no_output_path_or_name(ready):
    ready.write("check.sh", "#!/bin/sh\necho the-secret\n").chmod(0o755)
    ready.configure(tests=[str(ready.root / "check.sh"), f"--in={ready.root}/src"])
    ready.finish("T1")
    ready.finish("T2", skip=f"see {ready.root}/notes")
    log = ready.read(LOG)
    for private in ("the-secret", str(ready.root), f'"{socket.gethostname()}"', f'"{getpass.getuser()}"'):
        assert private not in log
    assert ready.entries("run")[0]["argv"] == ["./check.sh", "--in=./src"]


def test_names_are_logged_on_request(ready):
    ready.write("auditor.toml", 'identity = "plain"')
    ready.finish("T1")
    assert ready.entries()[0]["host"] == socket.gethostname()


def test_a_pass_is_reused_on_the_same_content_for_thirty_minutes(ready):
    ready.tasks(*(f"- [ ] T{n} Do {n}" for n in range(4)))
    ready.tasks("- [ ] O1 Other", path="specs/other/tasks.md")
    ready.finish("T0", now=NOW)
    ready.commit()
    assert ready.finish("O1", now=NOW + 1_800_000).runs[0].reused
    assert ready.verdicts("E-1") == {"T0": "verified", "O1": "verified"}
    assert not ready.finish("T1", now=NOW + 1_800_001).runs[0].reused
    ready.write("new.py", "")
    assert not ready.finish("T2", now=NOW + 1_800_002).runs[0].reused
    assert len(ready.started()) == 3


def test_a_later_failure_on_the_same_content_ends_the_reuse(ready, monkeypatch):
    ready.configure(tests="import os; assert not os.environ.get('FLAKE')")
    ready.finish("T1")
    monkeypatch.setenv("FLAKE", "1")
    auditor.run("tests", root=ready.root)
    assert "failed" in ready.refusal("T2")


def test_a_typed_run_is_not_reused(ready):
    ready.configure(tests="exit(1)")
    ready.finish("T1")
    ready.edit(LOG, '"outcome":"failed"', '"outcome":"passed"')
    assert "exited 1" in ready.refusal("T1")


def test_a_proved_task_is_left_alone(ready):
    ready.finish("T1")
    ready.write("new.py", "")
    before = ready.files()
    assert ready.finish("T1").tasks[0].outcome == "already_closed"
    assert ready.files() == before
    assert ready.started() == ["tests"]


def test_each_task_stands_alone_and_a_missing_file_is_named(ready):
    ready.tasks(
        "- [x] T1 Add it (file: src/tax.py)", "- [ ] T2 Page (file: app/[id]/page.tsx, docs/**) and lib/gone.py"
    )
    ready.write("app/[id]/page.tsx", "")
    ready.write("docs/a/b.md", "")
    first, second = ready.finish("T1", "T2").tasks
    assert first.outcome == "refused"
    assert "src/tax.py" in first.reasons[0]
    assert second.outcome == "closed"
    assert second.proof == "task"
    assert second.notes == ["it names lib/gone.py, which the tree lacks"]


def test_a_parent_closes_with_its_children_and_not_before(ready):
    ready.tasks("- [x] 1 API", "  - [ ] 1.1 Auth (file: auth.py)", "  - [ ]* 1.2 Extra")
    assert "1.1" in ready.refusal("1")
    assert ready.started() == []
    assert "subtasks" in ready.refusal("1", "1.1")
    ready.write("auth.py", "")
    assert ready.finish("1", "1.1").ok


def test_a_tagged_test_must_pass_itself(project):
    project.with_pytest()
    tests = "import pytest\n@pytest.mark.skip\ndef test_lockout(): pass\ndef test_lockout_text(): pass\n"
    project.write("tests/test_login.py", tests)
    project.tasks(
        "- [ ] T1 A (test: test_lockout)",
        "- [ ] T2 B (test: test_adds)",
        "- [ ] T3 C (test: tests/test_calc.py::test_add)",
    )
    first, second, third = project.finish("T1", "T2", "T3").tasks
    assert "was skipped" in first.reasons[0]
    assert 'did you mean "test_add"' in second.reasons[0]
    assert third.outcome == "closed"
    assert third.proof == "task"


def test_a_test_tag_finds_a_check_though_none_is_required(project):
    project.configure("", tests=writes_report('<testcase name="test_a"/>'))
    project.tasks("- [ ] T1 A (test: test_a)")
    assert project.finish("T1").tasks[0].proof == "task"


def test_a_misspelt_check_gets_both_names(ready):
    ready.tasks("- [x] T1 A (check: test)")
    assert 'unknown check "test" (did you mean "tests"?)' in ready.refusal("T1")
    assert ready.verdicts("E-1") == {"T1": "not_applicable"}


@pytest.mark.parametrize(
    ("args", "names"),
    [
        ("finish T9", "T1, T2"),
        ("finish nope:T1", "login"),
        ("run test", "tests"),
        ("show T9", "T1, T2"),
        ("finish", "--all"),
    ],
)
def test_an_unknown_name_is_exit_2_with_the_names_that_exist(ready, args, names):
    done = ready.cli(*args.split())
    assert done.returncode == 2
    assert names in done.stderr


def test_a_bare_id_in_two_specs_is_ambiguous(ready):
    ready.tasks("- [ ] T1 Other", path="specs/other/tasks.md")
    with pytest.raises(auditor.UsageError, match="login:T1, other:T1"):
        ready.finish("T1")
    assert ready.finish("T1", spec="specs/other").ok


def test_a_skip_withdraws_the_claim_until_the_box_is_ticked_again(ready):
    ready.finish("T1")
    ready.finish("T1", skip="needs hardware")
    assert ready.read(LIST).startswith("- [ ] T1")
    assert ready.states()["T1"] == "skipped"
    assert ready.findings() == []
    ready.edit(LIST, "[ ] T1", "[x] T1")
    assert ready.verdicts("A-1") == {"T1": "unverified"}


def test_a_skip_withdraws_a_claim_that_the_list_lacks(ready):
    ready.log({"ts": NOW, "task": "T9", "done": True})
    assert "no such task" in ready.refusal(all=True)
    assert ready.cli(*shlex.split(ready.findings("A-1")[0].fix)[1:]).returncode == 0
    assert ready.findings() == []


def test_a_closure_is_never_stamped_before_its_claim(ready):
    ready.log({"ts": int(time.time() * 1000) + 3_600_000, "task": "T1", "done": True})
    ready.finish("T1")
    assert ready.states()["T1"] == "closed"


def test_finishing_everything_is_no_success_while_a_list_is_unreadable(ready):
    ready.write("specs/other/tasks.md", "- [x] T1 A".encode("utf-16"))
    assert not ready.finish(all=True).ok


def test_a_task_reworded_while_its_check_runs_is_not_closed(ready):
    ready.configure(tests=f"open({LIST!r}, 'w').write('- [ ] T1 Something else')")
    assert "changed" in ready.refusal("T1")
    assert ready.entries("finalize_ok") == []


def test_a_missing_final_newline_is_added_before_appending(ready):
    ready.write(LOG, json.dumps({"ts": NOW, "task": "T1", "done": True}))
    ready.finish("T1")
    assert ready.findings() == []


@pytest.mark.parametrize("path", [LOG, LIST])
def test_no_write_follows_a_link_out_of_the_project(ready, tmp_path, path):
    outside = tmp_path / "outside"
    outside.write_text(ready.read(LIST) if path == LIST else "")
    before = outside.read_text()
    (ready.root / path).unlink(missing_ok=True)
    (ready.root / path).symlink_to(outside)
    assert "leads out" in ready.refusal("T1")
    assert outside.read_text() == before


def test_it_works_outside_git(folder):
    folder.with_pytest()
    folder.tasks("- [ ] T1 A", "- [ ] T2 B")
    assert folder.finish("T1").ok
    assert folder.finish("T2").runs[0].reused


def test_it_works_in_a_linked_worktree_with_a_log_for_the_branch(ready, tmp_path):
    ready.configure('require = ["tests"]\nlog_per_branch = true', tests="pass")
    ready.commit()
    ready.git("worktree", "add", "-qb", "feature/登录", str(tmp_path / "linked"))
    linked = Sample(tmp_path / "linked")
    assert linked.finish("T1").ok
    assert linked.entries("finalize_ok", "specs/login/tasks.feature-登录.log")[0]["commit"] == ready.git(
        "rev-parse", "HEAD"
    )


def test_it_works_with_git_and_home_read_only(ready, tmp_path, bubblewrap):
    ready.configure(tests=PYTEST)
    ready.write("test_a.py", "def test_a(): pass\n")
    ready.commit()
    ready.write("new.py", "")
    walls = ["bwrap", "--dev-bind", "/", "/", "--setenv", "TMPDIR", str(tmp_path)]
    for path in (ready.root / ".git", tmp_path / "home"):
        walls += ["--ro-bind", str(path), str(path)]
    for args in ("record T1 --done", "handoff T1", "run tests", "finish T1"):
        assert ready.cli(*args.split(), under=walls).returncode == 0
    assert ready.states()["T1"] == "closed"
    assert len(ready.entries("run")) == 1


def test_tags_find_tests_inside_a_group(project):
    cases = '<testcase file="a.test.js" name="auth locks"><skipped/></testcase>'
    cases += '<testcase file="a.test.js" name="auth locks not"/>'
    project.configure(tests=writes_report(cases))
    project.tasks(
        "- [ ] T1 A (test: locks)", "- [ ] T2 B (test: a.test.js::locks not)", "- [ ] T3 C (test: b.test.js::locks not)"
    )
    assert [task.outcome for task in project.finish("T1", "T2", "T3").tasks] == ["refused", "closed", "refused"]


def test_brackets_in_a_file_tag_are_literal_and_a_near_tag_gets_a_note(ready):
    ready.write("app/s/x.tsx", "")
    ready.tasks("- [ ] T1 A (file: app/[slug]/x.tsx)", "- [ ] T2 B (tests: nope)")
    first, second = ready.finish("T1", "T2").tasks
    assert first.outcome == "refused"
    assert "not a tag" in second.notes[0]


@pytest.mark.parametrize(
    "words", ["写文档(file: docs/无.md)", "A (file: docs/缺失（一）.md)", "A (file: app/((a))/b.tsx)"]
)
def test_no_way_of_writing_a_file_tag_lets_it_drop(project, words):
    project.tasks(f"- [ ] T1 {words}")
    assert "no file in the project matches" in project.refusal("T1")


@pytest.mark.parametrize(
    ("words", "notes"),
    [
        ("(file: never closed", ['"(file:" is not a tag, so it was not checked']),
        ("( test: a) (check: ,)", [f'"{text}" is not a tag, so it was not checked' for text in ("( test:", "(check:")]),
        ("(file: dist/o.js)", ["git ignores dist/o.js, so the gate blocks in a fresh clone unless a check makes it"]),
        ("hash(file: x) ` (file:` (file: my docs/a b/c.md)", []),
    ],
)
def test_finish_notes_a_tag_that_will_not_do_what_was_meant(project, words, notes):
    for path, text in {".gitignore": "dist", "dist/o.js": "", "my docs/a b/c.md": ""}.items():
        project.write(path, text)
    project.tasks(f"- [ ] T1 A {words}")
    assert project.finish("T1").tasks[0].notes == notes


def proofs(project):
    """The first task's proof, as each report gives it."""
    return {command: project.json(command)["specs"][0]["tasks"][0]["proof"] for command in ("audit", "gate")}


@pytest.mark.parametrize(
    ("tags", "proof"),
    [
        ("(check: tests)", "suite"),
        ("(check: lint)", "task"),
        ("(check: tests, lint)", "task"),
        ("(check: secret)", "suite"),
        ("(check: secret) (file: auditor.toml)", "task"),
    ],
)
def test_finish_audit_and_gate_agree_on_the_proof(project, tags, proof):
    project.configure(more="hidden = true", tests="pass", lint="pass", secret="pass")
    project.tasks(f"- [ ] T1 Add {tags}")
    assert project.json("finish", "T1")["tasks"][0]["proof"] == proof
    assert proofs(project) == {"audit": proof, "gate": proof}
    assert project.findings() == []


@pytest.mark.parametrize("check", ["tests", "secret"])
def test_a_required_or_hidden_check_does_not_meet_min_proof(project, check):
    project.configure('require = ["tests"]\nmin_proof = "task"', "hidden = true", tests="pass", secret="pass")
    project.tasks(f"- [ ] T1 Add (check: {check})")
    refused = project.cli("finish", "T1")
    assert refused.returncode == 1
    assert "a check that is in `require`, or is hidden, does not count" in refused.stdout
    assert project.states() == {"T1": "open"}
    project.edit(LIST, "Add", "Add (file: auditor.toml)")
    assert project.cli("finish", "T1").returncode == 0
    assert project.cli("audit", "--strict").returncode == 0
    assert project.started() == ["tests"]


def test_naming_a_closed_task_runs_the_checks_that_were_required_since(project):
    project.tasks("- [ ] T001 Add")
    assert project.json("finish", "T001")["tasks"][0]["proof"] == "trace"
    project.configure(tests="raise SystemExit(1)")
    assert project.json("finish", "--all")["tasks"] == []
    assert project.cli("finish", "T001").returncode == 1
    project.configure(tests="pass")
    assert project.json("finish", "T001")["tasks"][0]["outcome"] == "closed"
    assert proofs(project) == {"audit": "suite", "gate": "suite"}
    assert project.json("finish", "T001")["tasks"][0]["outcome"] == "already_closed"


def test_finish_names_the_test_that_stood_in_for_a_tag(project):
    project.configure(tests=writes_report('<testcase name="test_login_page"/>'))
    project.tasks("- [ ] T1 Log in (test: test_login)", "- [ ] T2 Show it (test: test_login_page)")
    inexact, exact = project.json("finish", "T1", "T2")["tasks"]
    assert inexact["notes"] == ["(test: test_login): no test has exactly that name, so test_login_page stood in for it"]
    assert exact["notes"] == []


def test_a_password_in_a_checks_url_stays_out_of_the_log(ready):
    ready.configure(tests=["true", "postgres://app:hunter2@db/shop"])
    assert ready.finish("T1").ok
    assert ready.entries("run")[0]["argv"] == ["true", "postgres://app:***@db/shop"]


def test_the_gate_says_when_git_ignores_the_log_that_it_read(ready):
    ready.write(".gitignore", "*.log\n")
    assert ready.finish("T1").ok
    assert any("git ignores" in note for note in auditor.gate(ready.root).notes)


def test_a_test_finds_the_other_programs_of_its_virtual_environment(project):
    project.write(".gitignore", ".venv\n")
    project.write(".venv/pyvenv.cfg", "")
    project.write(".venv/bin/python", "#!/bin/sh\nexec neighbour\n").chmod(0o755)
    project.write(".venv/bin/neighbour", "#!/bin/sh\n").chmod(0o755)
    project.configure(tests=[".venv/bin/python"])
    project.tasks("- [ ] T1 A")
    assert project.finish("T1").ok
