"""Where the change starts, and whose code is whose, in histories as people make them."""

import pytest
from sample import LIST, Sample

import auditor

pytestmark = pytest.mark.slow

TASKS = ("- [ ] T1 Add doubling", "- [ ] T2 Add halving")
BODIES = {"double": "number * 2", "halve": "number // 2"}
ANSWERS = {"double": 8, "halve": 2}


def set_up(project, prove="on"):
    project.with_pytest(f'require = ["tests"]\nprove = "{prove}"')
    project.write(".gitignore", "__pycache__\n")
    project.tasks(*TASKS)


@pytest.fixture
def main(project):
    set_up(project)
    project.commit()
    return project


def write_function(project, name):
    project.write(f"{name}.py", f"def {name}(number):\n    return {BODIES[name]}\n")
    test = f"from {name} import {name}\n\ndef test_it():\n    assert {name}(4) == {ANSWERS[name]}\n"
    project.write(f"tests/test_{name}.py", test)


def tick(project, task):
    project.edit(LIST, f"[ ] {task}", f"[x] {task}")


def commit_a_tick(project, task):
    """With no code, nothing needs to run, so a story about the base alone is quick."""
    tick(project, task)
    project.commit()
    return project.git("rev-parse", "HEAD")


def headline(project, *args):
    return project.cli("prove", *args).stdout.splitlines()[0]


def statuses(report):
    return {task.id: task.backing.status for task in report.specs[0].tasks if task.backing}


def clone_of(project, *flags):
    project.git("clone", "-q", *flags, project.root.as_uri(), "../clone")
    return Sample(project.root.parent / "clone")


@pytest.mark.parametrize("default", ["main", "master", "trunk"])
def test_a_branch_starts_where_it_left_the_default_branch(main, default):
    main.git("branch", "-m", default)
    main.git("branch", "work")
    commit_a_tick(main, "T1")
    main.git("checkout", "-q", "work")
    commit_a_tick(main, "T2")
    assert headline(main) == f"1 task ticked since {default}: 1 contradicted"


def test_the_remote_says_which_branch_is_the_default(main):
    main.git("checkout", "-qb", "develop")
    commit_a_tick(main, "T1")
    clone = clone_of(main)
    clone.git("checkout", "-qb", "work")
    tick(clone, "T2")
    assert headline(clone).startswith("1 task ticked since develop:")


def test_a_local_default_branch_that_is_behind_is_passed_over(main):
    clone = clone_of(main)
    commit_a_tick(main, "T1")
    clone.git("fetch", "-q")
    clone.git("checkout", "-qb", "work", "origin/main")
    tick(clone, "T2")
    assert headline(clone).startswith("1 task ticked since origin/main:")


def test_the_base_flag_comes_first(main):
    main.git("checkout", "-qb", "first")
    commit_a_tick(main, "T1")
    main.git("checkout", "-qb", "second")
    commit_a_tick(main, "T2")
    assert headline(main).startswith("2 tasks ticked since main:")
    assert headline(main, "--base", "first").startswith("1 task ticked since first:")


def test_a_base_that_does_not_exist_is_bad_usage(main):
    done = main.cli("prove", "--base", "nowhere")
    assert done.returncode == 2
    assert "nowhere" in done.stderr


def test_a_detached_head_starts_at_the_default_branch(main):
    main.git("checkout", "-q", "--detach")
    commit_a_tick(main, "T1")
    commit_a_tick(main, "T2")
    assert headline(main).startswith("2 tasks ticked since main:")


def test_the_default_branch_starts_at_its_upstream(main):
    clone = clone_of(main)
    commit_a_tick(clone, "T1")
    commit_a_tick(clone, "T2")
    assert headline(clone).startswith("2 tasks ticked since origin/main:")


def test_uncommitted_work_on_the_default_branch_starts_at_head(main):
    commit_a_tick(main, "T1")
    main.write("notes.md", "Halving is next.\n")
    tick(main, "T2")
    assert headline(main).startswith("1 task ticked since HEAD:")


def test_a_clean_default_branch_starts_before_its_last_tick(main):
    before = commit_a_tick(main, "T1")
    commit_a_tick(main, "T2")
    main.edit(LIST, "- [x] T1", "# Sums\n\n- [x] T1")
    main.commit()
    assert headline(main).startswith(f"1 task ticked since {before[:8]}:")


def test_a_branch_with_nothing_on_it_has_no_new_tick(main):
    commit_a_tick(main, "T1")
    main.git("checkout", "-qb", "work")
    assert statuses(auditor.prove(root=main.root)) == {}


def test_a_shallow_clone_does_not_take_every_old_tick_for_new(main):
    commit_a_tick(main, "T1")
    done = clone_of(main, "--depth=1").cli("prove")
    assert done.returncode == 2
    assert "git fetch --unshallow" in done.stderr


def test_a_branch_that_is_the_only_one_in_its_clone_says_that_it_has_no_default(main):
    main.git("checkout", "-qb", "work")
    commit_a_tick(main, "T1")
    commit_a_tick(main, "T2")
    main.git("checkout", "-q", "main")
    done = clone_of(main, "--single-branch", "--branch=work").cli("prove")
    assert "no default branch was found" in done.stdout.splitlines()[0]


def test_before_the_first_commit_everything_is_new(project):
    project.with_pytest('require = ["tests"]\nprove = "on"')
    project.tasks("- [x] T1 Implement `add()`")
    assert headline(project) == "1 task ticked since the start of the repository: 1 backed"


def test_work_that_was_committed_before_its_tick_is_found(main):
    write_function(main, "double")
    main.commit()
    assert main.finish("T1").ok
    assert statuses(main.audit()) == {"T1": "proved"}


def test_work_that_was_pushed_before_its_tick_needs_an_earlier_base(main):
    write_function(main, "double")
    main.commit()
    clone = clone_of(main)
    assert clone.finish("T1").ok
    assert statuses(clone.audit()) == {"T1": "unknown"}
    assert clone.finish("T1", base="HEAD~1").ok
    assert statuses(clone.audit()) == {"T1": "proved"}


def test_work_that_was_committed_apart_from_its_tick_is_found(main):
    write_function(main, "double")
    main.commit()
    commit_a_tick(main, "T1")
    assert statuses(auditor.prove(root=main.root, base="HEAD~2")) == {"T1": "proved"}


def test_a_squash_keeps_each_task_with_its_code(main):
    main.git("checkout", "-qb", "work")
    for task, name in (("T1", "double"), ("T2", "halve")):
        write_function(main, name)
        assert main.finish(task).ok
        main.commit()
    main.git("checkout", "-q", "main")
    main.git("merge", "--squash", "work")
    main.commit()
    report = auditor.prove(root=main.root)
    assert statuses(report) == {"T1": "proved", "T2": "proved"}
    assert [task.backing.code[0].name for task in report.specs[0].tasks] == ["double", "halve"]


def test_what_a_merge_brings_from_the_default_branch_is_not_a_tasks_work(main):
    main.git("branch", "work")
    write_function(main, "double")
    main.commit()
    main.git("checkout", "-q", "work")
    commit_a_tick(main, "T2")
    main.git("merge", "-q", "--no-edit", "main")
    assert statuses(auditor.prove(root=main.root)) == {"T2": "contradicted"}


def test_a_tick_that_a_merge_brings_takes_no_code_from_the_branch(main):
    main.git("checkout", "-qb", "work")
    write_function(main, "halve")
    main.commit()
    main.git("checkout", "-q", "main")
    main.edit(LIST, "- [ ] T2", "\n# Later\n\n- [ ] T2")
    write_function(main, "double")
    commit_a_tick(main, "T1")
    main.git("checkout", "-q", "work")
    main.git("merge", "-q", "--no-edit", "main")
    commit_a_tick(main, "T2")
    assert statuses(auditor.prove(root=main.root)) == {"T2": "proved"}


def test_a_branch_that_merged_the_default_one_after_its_ticks_keeps_each_task_with_its_code(main):
    main.git("checkout", "-qb", "work")
    for task, name in (("T1", "double"), ("T2", "halve")):
        write_function(main, name)
        commit_a_tick(main, task)
    main.git("checkout", "-q", "main")
    main.write("other.py", "def other(number):\n    return -number\n")
    main.commit()
    main.git("checkout", "-q", "work")
    main.git("merge", "-q", "--no-edit", "main")
    assert statuses(auditor.prove(root=main.root)) == {"T1": "proved", "T2": "proved"}


def test_the_merge_commit_that_ci_checks_out_keeps_each_task_with_its_code(main):
    main.git("checkout", "-qb", "work")
    for task, name in (("T1", "double"), ("T2", "halve")):
        write_function(main, name)
        commit_a_tick(main, task)
    main.git("checkout", "-q", "--detach", "main")
    main.git("merge", "-q", "--no-ff", "--no-edit", "work")
    assert statuses(auditor.prove(root=main.root, base="main")) == {"T1": "proved", "T2": "proved"}


def test_under_strict_older_work_needs_a_pointer_and_a_test(project):
    set_up(project, "strict")
    write_function(project, "double")
    project.write("halve.py", "def halve(number):\n    return number // 2\n")
    project.commit()
    project.git("checkout", "-qb", "work")
    assert project.cli("finish", "T1", "--vouch", "done last week").returncode == 1
    assert project.cli("finish", "T2", "--code", "halve.py::halve").returncode == 1
    assert project.cli("finish", "T1", "--code", "double.py::double").returncode == 0
    assert statuses(project.audit())["T1"] == "present"
    project.commit()
    assert project.cli("gate", "--base", "main").returncode == 0
