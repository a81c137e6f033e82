"""What a closure covers, and what it survives."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sample import LIST, LOG, NOW

import auditor


@pytest.fixture
def closed(project):
    project.configure(tests="pass")
    project.tasks("- [ ] T1 Add login", "- [ ] T2 Add logout")
    project.write(".gitattributes", "tasks*.log merge=union\n")
    project.commit()
    project.git("switch", "-qc", "work")
    project.log({"ts": NOW, "task": "T1", "done": True})
    assert project.finish("T1").ok
    return project


def test_renumbering_reordering_moving_and_cosmetic_edits(closed):
    closed.tasks("- [ ] T1 Add logout", "* [X] **T2**  Add **login** ✅")
    (closed.root / "specs/login").rename(closed.root / "specs/archived")
    assert closed.states() == {"T1": "open", "T2": "closed"}
    assert closed.findings() == []


def test_a_reworded_task_is_not_covered(closed):
    closed.edit(LIST, "Add login", "Add login with SSO")
    assert closed.states()["T1"] == "claimed"


def test_removing_a_closed_task_leaves_no_claim_behind(closed):
    closed.tasks("- [ ] T1 Add logout")
    assert closed.findings() == []


def test_a_copy_of_a_closed_task_is_not_covered(closed):
    closed.tasks("- [x] T0 Add login", "- [x] T1 Add login")
    assert closed.states() == {"T0": "claimed", "T1": "closed"}


def test_two_tasks_with_one_id_close_one_at_a_time(folder):
    folder.tasks("- [x] T7 One", "- [x] T7 Two")
    with pytest.raises(auditor.UsageError, match="several"):
        folder.finish("T7")
    folder.finish(next(iter(folder.states())))
    assert list(folder.states().values()) == ["closed", "claimed"]


def test_twins_survive_renumbering_together(folder):
    folder.tasks("- [x] T1 Run tests", "- [x] T2 Run tests", "- [x] T3 Run tests")
    folder.finish("T1", "T2")
    folder.tasks("- [x] T2 Run tests", "- [x] T3 Run tests", "- [x] T4 Run tests")
    assert list(folder.states().values()) == ["closed", "closed", "claimed"]


@pytest.mark.parametrize("labels", [("T1 ", "T2 "), ("", "")])
@pytest.mark.parametrize(("kept", "state"), [(0, "closed"), (1, "claimed")])
def test_removing_a_twin_hands_its_closure_to_no_other(folder, labels, kept, state):
    sections = [f"## Part {n}\n- [x] {label}Run tests" for n, label in enumerate(labels)]
    folder.tasks(*sections)
    folder.finish(next(iter(folder.states())))
    folder.tasks(sections[kept])
    assert list(folder.states().values()) == [state]


LINES = st.lists(st.tuples(st.sampled_from(["", "T1 ", "T2 ", "T3 "]), st.sampled_from("AB")), min_size=1, max_size=5)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(before=LINES, after=LINES, data=st.data())
def test_closures_cover_just_their_tasks_and_no_edit_multiplies_them(folder, before, after, data):
    folder.write(LOG, "")
    folder.tasks(*(f"- [x] {label}{title}" for label, title in before))
    chosen = data.draw(st.sets(st.sampled_from(list(folder.states())), min_size=1))
    folder.finish(*chosen)
    assert {task for task, state in folder.states().items() if state == "closed"} == chosen
    folder.tasks(*(f"- [x] {label}{title}" for label, title in after))
    assert list(folder.states().values()).count("closed") <= len(chosen)


def test_commit_rebase_and_squash(closed):
    closed.commit()
    closed.git("switch", "-q", "main")
    closed.write("other.py", "")
    closed.commit()
    closed.git("rebase", "main", "work")
    closed.git("switch", "-q", "main")
    closed.git("merge", "--squash", "work")
    closed.commit()
    assert closed.states()["T1"] == "closed"
    assert closed.findings() == []


@pytest.mark.parametrize(("into", "other"), [("work", "second"), ("second", "work")])
def test_two_branches_append_to_one_log(closed, into, other):
    closed.tasks("- [x] T1 Add login", "", "", "- [ ] T2 Add logout")
    closed.commit()
    closed.git("switch", "-qc", "second", "main")
    closed.tasks("- [ ] T1 Add login", "", "", "- [ ] T2 Add logout")
    closed.finish("T2")
    closed.commit()
    closed.git("switch", "-q", into)
    closed.git("merge", "-X", "ours", "-m", "merge", other)
    closed.tasks("- [x] T1 Add login", "- [x] T2 Add logout")
    assert closed.verdicts("E-1") == {"T1": "verified", "T2": "verified"}


def test_a_bare_finalize_is_a_trace_and_no_evidence(project):
    project.configure(tests="pass")
    project.tasks("- [x] T1 A")
    project.log({"ts": NOW, "task": "T1", "finalize_ok": True})
    assert project.verdicts("A-1") == {"T1": "verified"}
    assert project.verdicts("E-1") == {"T1": "unverified"}
    assert project.audit().specs[0].tasks[0].proof == "trace"
    assert project.finish(all=True).tasks[0].proof == "suite"


def test_a_typed_skip_does_not_excuse_a_tick(project):
    project.configure(tests="pass")
    project.tasks("- [x] T1 A")
    project.log({"ts": NOW, "task": "T1", "finalize_skipped": True})
    assert project.verdicts("E-1") == {"T1": "unverified"}


def test_a_closure_whose_run_is_gone_is_unproved(closed):
    closed.write(LOG, "".join(line for line in closed.read(LOG).splitlines(True) if '"event":"run"' not in line))
    assert closed.verdicts("E-1") == {"T1": "unverified"}


def test_adding_to_require_reopens_nothing(closed):
    closed.configure('require = ["tests", "lint"]', tests="pass", lint="pass")
    assert closed.findings() == []


def test_min_proof_demands_a_tag_of_the_tasks_own(closed):
    closed.configure('require = ["tests"]\nmin_proof = "task"', tests="pass")
    assert closed.verdicts("E-1") == {"T1": "unverified"}
    assert "tag of its own" in closed.refusal("T1")
    closed.edit(LIST, "Add login", "Add login (file: auditor.toml)")
    assert closed.finish("T1").ok
    assert closed.findings() == []
