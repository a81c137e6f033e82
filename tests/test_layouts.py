"""Lists that are not where the default looks, and projects that are not yet set up."""

import re
import shlex
import tomllib

import pytest
from sample import AUDITOR, LIST, LOG

STORY = "# Story\n\n## Tasks / Subtasks\n\n- [{box}] Task 1: Add the {name} form (AC: 1)\n"
TRACK = "# Plan\n\n## Phase 1\n\n- [{box}] Task: Add the {name} form\n"
FIX_PLAN = "# Fix Plan\n\n## High Priority\n- [{box}] Add the {name} form\n"
PLAN = "# Plan\n\n### Task 1: Forms\n\n- [{box}] **Step 1: Write the failing test**\n"
BACKLOG = "---\nid: {name}\n---\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [{box}] #1 It works\n<!-- AC:END -->\n"
ARTIFACTS = "_bmad-output/implementation-artifacts"
LAYOUTS = [
    ("BMAD", STORY, f"{ARTIFACTS}/1-1-login.md", f"{ARTIFACTS}/1-2-cart.md"),
    ("BMAD", STORY, "docs/stories/1.1.story.md", "docs/stories/1.2.story.md"),
    ("Conductor", TRACK, "conductor/archive/login_20260101/plan.md", "conductor/tracks/cart_20260102/plan.md"),
    ("Ralph", FIX_PLAN, "@fix_plan.md", ".ralph/fix_plan.md"),
    ("superpowers", PLAN, "docs/superpowers/plans/2026-01-01-login.md", "docs/superpowers/plans/2026-01-02-cart.md"),
    ("Backlog.md", BACKLOG, "backlog/tasks/task-1 - Login.md", "backlog/tasks/task-2 - Cart.md"),
]


def specs_of(project):
    return tomllib.loads(project.read("auditor.toml")).get("specs")


def first_fix(project, *paths):
    return next(result["fix"] for result in project.json("audit", *paths)["results"] if result["rule"] == "A-1")


@pytest.mark.parametrize(("tool", "text", "old", "new"), LAYOUTS, ids=[layout[3] for layout in LAYOUTS])
def test_another_tools_lists_from_first_audit_to_gate(project, tool, text, old, new):
    project.write(old, text.format(box="x", name="login"))
    project.write(new, text.format(box=" ", name="cart"))
    said = project.cli("audit").stdout
    assert tool in said
    assert new in said

    assert project.json("init")["adopted"] == 1
    assert project.findings() == []
    project.configure(f'require = ["tests"]\nspecs = {specs_of(project)}', tests="pass")
    project.commit()
    project.git("switch", "-qc", "work")
    project.edit(new, "[ ]", "[x]")
    project.commit()
    assert project.cli("gate", "--base", "main").returncode == 1

    assert project.cli(*shlex.split(first_fix(project))[1:]).returncode == 0
    project.commit()
    assert project.cli("gate", "--base", "main").returncode == 0
    assert {spec.path: spec.tasks[0].state for spec in project.audit().specs} == {old: "legacy", new: "closed"}


def test_init_keeps_the_default_glob_where_it_finds_a_list(project):
    project.tasks("- [ ] T1 A")
    project.tasks("- [ ] B", path=".ralph/fix_plan.md")
    project.write(".gitignore", ".ralph/\n")
    project.write("docs/stories/1-button.md", "A story with no task.\n")
    project.cli("init")
    assert specs_of(project) == ["**/tasks.md", ".ralph/fix_plan.md"]


def test_prove_names_another_tools_lists(project):
    project.tasks("- [x] B", path=".ralph/fix_plan.md")
    project.commit()
    done = project.cli("prove")
    assert done.returncode == 2
    assert ".ralph/fix_plan.md" in done.stderr
    assert "auditor init" in done.stderr


@pytest.mark.parametrize("path", ["docs/plan.md", "TODO", "vendor/x/tasks.md", "ignored/plan.md", "a [1]/plan.md"])
def test_the_fix_for_a_list_outside_specs_works(project, path):
    project.tasks("- [ ] T1 A")
    project.tasks("- [x] T1 B", path=path)
    project.write(".gitignore", "ignored/\n")
    project.configure(tests="pass")
    setting, command = re.fullmatch("set `(.*)` in auditor.toml; then: auditor (.*)", first_fix(project, path)).groups()
    project.configure(f'require = ["tests"]\n{setting}', tests="pass")
    assert project.cli(*shlex.split(command)).returncode == 0
    assert project.findings() == []


def test_the_fix_for_an_excluded_list_names_exclude(project):
    project.tasks("- [x] T1 A")
    project.configure('exclude = ["login"]')
    assert first_fix(project, LIST).startswith(f"take {LIST} out of `exclude`")


def test_archived_changes_and_template_lines_are_not_next(project):
    project.tasks("- [ ] T1 Old", path="openspec/changes/archive/2026-01-01-old/tasks.md")
    assert project.json("preflight")["next"] == []
    assert len(project.json("preflight", "--spec", "2026-01-01-old")["next"]) == 1
    project.tasks("- [ ] T1 Older", path="specs/_Archived/older/tasks.md")
    project.tasks(
        "- [ ] T2 {{task_description}}",
        "- [ ] T3 Create the {{ENTITY_NAME}} model",
        "- [ ] T4 Fill in `{{USER}}` in mails",
        "- [ ] T5 Escape {{name}} in pages",
        path="specs/archive/tasks.md",
    )
    assert [task["task"] for task in project.json("preflight")["next"]] == ["T4", "T5"]


def test_audit_warns_of_a_log_that_git_ignores_until_the_fix_is_made(project):
    project.tasks("- [ ] T1 A")
    project.write(".gitignore", "*.log\n")
    project.finish("T1")
    done = project.cli("audit")
    assert done.returncode == 0
    assert "git ignores this log" in done.stdout
    assert LOG in done.stdout
    project.write(".gitignore", "*.log\n!tasks*.log\n")
    assert project.findings() == []


@pytest.mark.parametrize("args", [["finish", "T1"], ["record", "T1", "--done"], ["record", "T1", "--reopen", "no"]])
def test_writing_to_a_log_that_git_ignores_gets_a_warning(project, args):
    project.tasks("- [ ] T1 A")
    project.write(".gitignore", "*.log\n")
    done = project.cli(*args)
    assert done.returncode == 0
    assert f"git ignores {LOG}" in done.stdout


def test_a_log_that_is_ignored_with_its_list_gets_no_warning(project):
    project.tasks("- [ ] T1 A")
    project.write(".gitignore", "specs/\n")
    project.configure('specs = ["specs/*/tasks.md"]')
    assert project.finish("T1").ok
    assert project.findings() == []


def test_a_project_with_no_list_yet_passes_only_with_a_base(project):
    project.commit()
    project.git("switch", "-qc", "set-up")
    project.cli("init")
    project.commit()
    done = project.cli("gate", "--base", "main")
    assert done.returncode == 0
    assert "no task list yet" in done.stdout
    assert project.cli("gate").returncode == 1


@pytest.mark.parametrize("path", [LIST, ".ralph/fix_plan.md"])
def test_lists_that_specs_misses_still_block(project, path):
    project.configure('specs = ["spces/*/tasks.md"]')
    project.commit()
    project.git("switch", "-qc", "work")
    project.tasks("- [x] T1 A", path=path)
    project.commit()
    assert project.cli("gate", "--base", "main").returncode == 1


def test_the_gate_says_when_files_are_uncommitted(project):
    project.tasks("- [ ] T1 A")
    project.write("gone.py", "")
    project.commit()
    project.git("switch", "-qc", "work")
    project.commit()
    assert "uncommitted" not in project.cli("gate", "--base", "main").stdout
    project.write("new.py", "")
    (project.root / "gone.py").unlink()
    project.tasks("- [ ] T1 A", "- [ ] T2 B")
    done = project.cli("gate", "--base", "main")
    assert done.returncode == 0
    assert f"3 uncommitted files (gone.py, new.py, {LIST})" in done.stdout


def test_a_check_may_call_the_gate_with_no_replay(project):
    project.tasks("- [ ] T1 A")
    project.configure(more="timeout_s = 30", tests=[*AUDITOR, "gate", "--no-replay"])
    assert project.cli("finish", "T1").returncode == 0
