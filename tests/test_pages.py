"""What reviewers and newcomers read, on real repositories with real pytest."""

import json
import re

import pytest
from sample import LIST, Sample, unwrapped
from test_prove_commands import STUB, branch, tick, write_double
from test_schemas import validate

import auditor
from auditor.model.lead import Lead
from auditor.model.phrases import shorten_title
from auditor.render.leads import lead_lines
from auditor.render.terminal import Screen

pytestmark = pytest.mark.slow

HONEST = {"cents": "* 100", "negate": "* -1", "halve": "/ 2", "square": "** 2"}
FEATURE = [
    "T001 Create the package in ledger/__init__.py",
    "T002 [P] [US1] Implement `cents()` in ledger/cents.py",
    "T003 [P] [US1] Implement `negate()` in ledger/negate.py",
    "T004 [P] [US1] Implement `halve()` in ledger/halve.py",
    "T005 [P] [US1] Implement `square()` in ledger/square.py",
    "T006 [P] [US1] Write unit tests for cents in tests/test_cents.py",
    "T007 [P] [US1] Write unit tests for negate in tests/test_negate.py",
    "T008 [P] [US1] Write unit tests for halve in tests/test_halve.py",
    "T009 [US2] Implement `export_ofx()`, which writes a statement for the bank, in ledger/export.py",
    "T010 [US2] Write a test for large amounts in tests/test_large.py",
    "T011 [US2] Write an integration test for the import in tests/integration/test_import.py",
    "T012 [P] Document the amounts in docs/amounts.md",
    "T013 Add a release note to CHANGELOG.md",
    "T014 Manually verify the export on a real phone",
]


def rows(text):
    """Each task's label, by the ID that starts its row."""
    found = re.findall(r"^(\w[a-z ]+?)  +(T\d+(?:, T\d+)*)", text.split("\n\n")[1], re.MULTILINE)
    return {task: label for label, tasks in found for task in tasks.split(", ")}


def test_a_feature_with_five_false_ticks_shows_each_once_and_blames_no_other(project, tmp_path):
    branch(project, *(f"- [ ] {task}" for task in FEATURE))
    project.tasks(*(f"- [x] {task}" for task in FEATURE))
    project.write("ledger/__init__.py", "")
    for name, sum_ in HONEST.items():
        project.write(f"ledger/{name}.py", f"def {name}(amount):\n    return amount {sum_}\n")
        test = f"from ledger.{name} import {name}\n\ndef test_{name}():\n    assert {name}(6) == 6 {sum_}\n"
        project.write(f"tests/test_{name}.py", test)
    project.write("ledger/export.py", "def export_ofx(entries):\n    raise NotImplementedError\n")
    skipped = "import pytest\n\n@pytest.mark.skip('later')\ndef test_large():\n    assert 10**9 > 0\n"
    project.write("tests/test_large.py", skipped)
    project.write("docs/amounts.md", "Amounts are in cents.\n")
    project.commit()
    done = project.cli("gate", "--base", "main", f"--output=markdown={tmp_path / 'page'}")
    assert done.returncode == 1
    assert done.stdout.startswith("14 tasks ticked since main: ")
    assert len(done.stdout.splitlines()) <= 36
    labels = rows(done.stdout)
    doubted = {task for task, label in labels.items() if label not in ("proved", "present")}
    assert len(labels) == 14
    assert doubted == {"T009", "T010", "T011", "T013", "T014"}
    assert "which writes a statement for the bank, in ledger/export.py" in unwrapped(done.stdout)
    assert "That does not show that the code is right" in unwrapped(done.stdout)
    assert max(map(len, done.stdout.split("\n\n")[1].splitlines())) <= 80
    assert "Plugins" not in done.stdout
    assert "A-2" not in done.stdout
    page = (tmp_path / "page").read_text()
    assert page.startswith("### 14 tasks ticked since main: ")
    assert "which writes a statement for the bank, in ` ledger/export.py `" in page
    assert "[P]" not in done.stdout
    unclosed = len(labels) - list(labels.values()).count("contradicted")
    assert f"{unclosed} not closed, besides the contradicted" in done.stdout
    assert f"A-1 silent closure ({unclosed} tasks)" in done.stdout
    for task in ("T009", "T010"):
        assert done.stdout.count(task) == 1
    for task in doubted:
        assert re.search(rf"^\| {labels[task]} \| {task} ", page, re.MULTILINE)


@pytest.mark.parametrize("prove", ["on", "off"])
def test_forty_tasks_fit_one_screen(project, prove):
    branch(project, *(f"- [ ] T{n} Document topic {n} in docs/topic{n}.md" for n in range(40)), prove=prove)
    for n in range(40):
        project.write(f"docs/topic{n}.md", f"Topic {n}.\n")
    assert project.finish(*(f"T{n}" for n in range(40))).ok
    project.commit()
    printed = project.cli("gate", "--base", "main").stdout
    assert printed.startswith("40 tasks ticked since main: 40 ")
    assert len(printed.splitlines()) <= 24
    assert "docs/topic39.md" in project.cli("gate", "--base", "main", "-v").stdout


def test_untested_code_is_annotated_where_it_is_and_does_not_block(project):
    branch(project)
    project.write("twice.py", "\n\ndef double(number):\n    return number * 2\n")
    assert project.finish("T1").ok
    done = project.cli("gate", "--base", "main", "--format", "github")
    assert done.returncode == 0
    assert done.stdout.startswith("::warning file=twice.py,line=3,title=P-4 untested")
    [result] = json.loads(project.cli("prove", "--format", "sarif").stdout)["runs"][0]["results"]
    assert result["level"] == "warning"
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "twice.py"


def test_a_blocked_row_names_its_rule_and_a_way_out(project):
    branch(project)
    project.write("twice.py", STUB)
    tick(project, "T1")
    printed = project.cli("gate", "--base", "main").stdout
    assert printed.count("T1") == 1
    assert "(blocks: P-2 placeholder)" in printed
    assert "--skip REASON" in printed


def test_rewordings_skips_and_undone_tasks_are_listed_and_do_not_block(project):
    branch(project, "- [ ] T1 Implement `double()` in twice.py", "- [ ] T2 Export all", "- [ ] T3 Print")
    write_double(project)
    assert project.finish("T1").ok
    project.commit()
    project.git("branch", "-f", "main")
    project.git("rm", "-q", "twice.py", "tests/test_twice.py")
    project.edit(LIST, "Export all", "Export some")
    project.finish("T3", skip="no printer")
    project.commit()
    report = project.json("gate", "--base", "main")
    validate("gate", report)
    assert report["decision"] == "pass"
    assert report["reworded"] == [{"path": LIST, "task": "T2", "before": "Export all", "after": "Export some"}]
    assert [task["task"] for task in report["undone"]] == ["T1"]
    assert "twice.py" in report["undone"][0]["files"]
    printed = project.cli("gate", "--base", "main").stdout
    assert "1 skipped; 1 reworded; 1 undone" in printed.splitlines()[0]
    assert 'was "Export all", is now "Export some"' in printed
    assert "no printer" in printed


def test_a_tagged_glob_is_undone_only_with_its_last_file(project):
    branch(project, "- [ ] T1 Draw (file: art/*.txt)", prove="off")
    project.write("art/a.txt", "a")
    project.write("art/b.txt", "b")
    assert project.finish("T1").ok
    project.commit()
    project.git("branch", "-f", "main")
    project.git("rm", "-q", "art/a.txt")
    assert auditor.gate(project.root, base="main", replay=False).undone == []
    project.git("rm", "-q", "art/b.txt")
    [undone] = auditor.gate(project.root, base="main", replay=False).undone
    assert undone.files == ["art/a.txt", "art/b.txt"]


def test_the_gate_says_which_test_stood_in(project):
    branch(project, "- [ ] T1 Add (test: add)", prove="off")
    assert project.finish("T1").ok
    assert "test_add stood in for it" in project.cli("gate").stdout


def test_complete_blocks_while_a_required_task_is_open(project):
    project.configure(tests="pass")
    project.tasks("- [ ] T1 A", "- [ ]* T2 B")
    project.tasks("- [ ] T1 Elsewhere", path="specs/other/tasks.md")
    assert project.cli("gate").returncode == 0
    assert project.cli("gate", "--complete", "nowhere").returncode == 2
    assert project.cli("gate", "--complete", "login", "--soft").returncode == 1
    assert [finding.task for finding in auditor.gate(project.root, complete="login").blocking] == ["T1"]
    assert project.finish("login:T1").ok
    assert project.cli("gate", "--complete", "login").returncode == 0
    project.tasks("No task is left.")
    assert project.cli("gate", "--complete", "login").returncode == 1


def test_show_gives_a_row_for_each_spec_or_for_each_task_of_one(project):
    project.configure(tests="pass")
    project.tasks("- [ ] T1 A", "- [x] T2 B", "- [ ] T3 C")
    project.tasks("- [ ] X1 D", path="specs/other/tasks.md")
    assert project.finish("T1", "X1").ok
    worst, *_, best = project.cli("show").stdout.split("\n\n")[1].splitlines()
    assert worst.startswith("in doubt  login")
    assert best.startswith("closed    other")
    assert rows(project.cli("show", "login").stdout) == {"T2": "claimed", "T3": "open", "T1": "closed"}
    assert auditor.show("other", root=project.root).spec == "specs/other/tasks.md"
    validate("report", project.json("show"))
    assert "candidate" not in project.cli("show", "T1").stdout
    assert project.json("show", "T1")["checks"][0]["status"] == "candidate"


def test_first_contact_shows_leads_and_open_subtasks_and_never_advises_finish(project):
    project.tasks("- [x] 1 Whole", "  - [ ] 1.1 Part", "- [x] 2 Add caching (SKIPPED - no time)")
    for format_name in ("text", "markdown", "github"):
        printed = project.cli("audit", "--format", format_name).stdout
        assert "auditor finish" not in printed
        assert "auditor prove" in printed
        assert "auditor init" in printed
        assert "1 open subtask: 1.1" in printed
        assert "says skipped" in printed
        assert "A-2" not in printed
    assert [lead["task"] for lead in project.json("audit")["leads"]] == ["2"]


def test_init_says_what_it_adopts_and_show_keeps_the_leads(project):
    project.tasks("- [x] 1 Whole", "  - [ ] 1.1 Part", "- [x] 2 Add caching (SKIPPED - no time)")
    printed = project.cli("init").stdout
    assert f"2 in {LIST}" in printed
    assert f"A-3 open subtask, on 1 ticked parent: {LIST} 1" in printed
    assert "says skipped" in printed
    assert project.git("check-attr", "linguist-generated", "specs/login/tasks.log").endswith(": set")
    assert project.json("audit")["leads"] == []
    assert [lead["task"] for lead in project.json("show")["leads"]] == ["2"]


def test_no_leads_does_not_read_as_all_done(project):
    project.tasks("- [x] T1 A")
    assert "No leads. That does not show that the work is done" in project.cli("audit").stdout


def test_init_does_not_adopt_the_ticks_of_a_project_in_a_subfolder(project):
    app = Sample(project.root / "app")
    app.configure(tests="pass")
    app.tasks("- [x] T1 A")
    done = project.cli("init")
    assert done.returncode == 2
    assert "-C app" in done.stderr
    project.tasks("- [x] T1 Ours")
    assert "-C app" in project.cli("init").stdout
    assert app.states() == {"T1": "claimed"}


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("[P] [US1] Write the parser in a/b.py", "Write the parser in a/b.py"),
        ("Short in a/b.py", "Short in a/b.py"),
        ("Implement the whole of the parser in `src/parser.py`.", "Implement the whole… src/parser.py"),
        ("Implement the whole of the parser in src/parser.py (after T1)", "Implement the whole… src/parser.py"),
        ("Implement the whole of the parser and then rest", "Implement the whole of the…"),
    ],
)
def test_a_long_title_keeps_the_path_at_its_end(title, shown):
    assert shorten_title(title, 30) == shown


def test_a_closed_task_that_is_unknown_is_in_sight_wherever_the_spec_is_called_done(project):
    branch(project, "- [ ] T1 Try it by hand on a real phone")
    project.write("notes.md", "Notes.\n")
    assert project.finish("T1").ok
    first, _, row, *_, last = project.cli("show").stdout.splitlines()
    assert first == "1 task in 1 spec: 1 not checked"
    assert row.startswith("closed, with gaps  login  not checked: T1;")
    assert last == "1 task could not be checked."
    done = project.cli("gate", "--complete", "login", "--no-replay")
    assert done.returncode == 0
    assert done.stdout.splitlines()[0] == first
    assert rows(done.stdout) == {"T1": "not checked"}
    [result] = json.loads(project.cli("gate", "--base", "main", "--format", "sarif").stdout)["runs"][0]["results"]
    assert result["level"] == "warning"
    assert result["properties"] == {"verdict": "not_applicable", "task": "T1"}
    project.commit()
    project.git("branch", "-f", "main")
    project.commit()
    printed = project.cli("gate", "--base", "main", "--complete", "login", "--no-replay").stdout
    assert printed.splitlines()[0].endswith("; 1 closed earlier but not checked")
    assert rows(printed) == {"T1": "not checked"}


def test_a_refused_task_has_one_cause_and_keeps_it_in_sight(project):
    branch(project, "- [ ] T1 Implement doubling in twice.py")
    project.write("twice.py", STUB)
    tick(project, "T1")
    assert not project.finish("T1").ok
    printed = project.cli("show", "login").stdout
    assert re.search(r"refused T1 .*not implemented", unwrapped(printed))
    assert "No leads" not in printed
    printed = project.cli("show", "T1").stdout
    assert printed.splitlines()[2].startswith("refused: twice.py:1")
    assert "agree" not in printed
    printed = project.cli("gate", "--base", "main", "--format", "github").stdout
    assert printed.count("::error") == 1
    assert "A-1" not in printed
    assert "once refused" not in printed


def test_a_reopened_task_shows_why(project):
    project.configure(tests="pass")
    project.tasks("- [ ] T1 A")
    assert project.finish("T1").ok
    project.cli("record", "T1", "--reopen", "it never ends")
    assert re.search(r"reopened T1 .*it never ends", unwrapped(project.cli("show", "login").stdout))
    assert 'it was reopened: "it never ends"' in project.cli("gate", "--complete", "login").stdout
    printed = project.cli("show", "T1").stdout
    assert "reopened: it never ends" in printed
    assert "finalize_skipped" not in printed


def test_show_says_once_that_many_ticks_have_no_closure(project):
    project.tasks(*(f"- [x] T{n} Do {n}" for n in range(43)))
    assert project.cli("show", "login").stdout.count("no closure") == 1
    assert project.cli("show", "login", "-v").stdout.count("no closure") == 43


def test_several_specs_get_a_heading_each_and_an_empty_change_its_own_hint(project):
    project.tasks("- [ ] X1 Implement export", path="specs/other/tasks.md")
    branch(project, "- [ ] T1 Implement import")
    tick(project, "T1")
    project.edit("specs/other/tasks.md", "[ ]", "[x]")
    lines = project.cli("prove").stdout.split("\n\n")[1].splitlines()
    assert [line for line in lines if line.endswith(":")] == ["login:", "other:"]
    assert lines[1].startswith("contradicted  T1 ")
    assert lines[-1].strip() == 'auditor finish other:X1 --vouch "which change did it"'


def test_the_grounds_that_leads_share_are_said_once(tmp_path):
    message = 'no test has "Property 1: A; b"; 7 of 9 ticked properties have one'
    leads = [Lead(LIST, line, "1", "missing_property_test", message) for line in (1, 2)]
    printed = "\n".join(lead_lines(leads, tmp_path, Screen(tmp_path)))
    assert printed.count("7 of 9") == 1
    assert printed.count('"Property 1: A; b"') == 2


def test_very_many_tasks_that_were_not_checked_fit_a_screen(project):
    branch(project, *(f"- [ ] T{n} **Implement** `step{n}()` in part{n}.py" for n in range(30)))
    for n in range(30):
        project.write(f"part{n}.py", f"def step{n}(number):\n    return number * {n}\n")
    project.edit(LIST, "[ ]", "[x]")
    printed = project.cli("prove", "--no-run").stdout
    assert len(printed.splitlines()) <= 24
    assert "T0 Implement `step0()`" in printed
    assert "and 15 more" in printed
    assert "part29.py:1" in project.cli("prove", "--no-run", "-v").stdout
