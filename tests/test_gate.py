import shutil

import pytest
from sample import BAD_CODE, GOOD_CODE, LIGHT_RUNNER, LIST, LOG, NOW, Sample

import auditor

TASKS = ["- [ ] T1 Add numbers (test: test_add)", "", "", "- [ ] T2 Write docs", "", "", "- [x] T3 Somebody else's"]


@pytest.fixture
def change(project):
    """A branch off a main that passes its tests, and that has one old silent tick."""
    project.with_light_suite()
    project.tasks(*TASKS)
    project.write(".gitattributes", "tasks*.log merge=union\n")
    project.commit()
    project.git("switch", "-qc", "work")
    return project


def gate(sample, **options):
    sample.commit()
    return auditor.gate(sample.root, **{"base": "main", **options})


def blocked_by(sample, **options):
    return {finding.rule for finding in gate(sample, **options).blocking} - {"A-2"}


def tick(sample, task="T2"):
    sample.edit(LIST, f"[ ] {task}", f"[x] {task}")


def on_main(sample, edit):
    sample.commit()
    sample.git("switch", "-q", "main")
    edit()
    sample.commit()
    sample.git("switch", "-q", "work")


def bare_tick(sample):
    tick(sample)


def typed_finalize(sample):
    tick(sample)
    sample.log({"ts": NOW, "task": "T2", "finalize_ok": True})


def copied_log(sample):
    twin = Sample(shutil.copytree(sample.root, sample.root.parent / "twin"))
    assert twin.finish("T1").ok
    shutil.copy(twin.root / LOG, sample.root / LOG)
    tick(sample, "T1")


def close_then_break(sample):
    assert sample.finish("T1").ok


def check_swapped(sample):
    sample.configure(tests=["true"])
    assert sample.finish("T2").ok


def config_deleted(sample):
    (sample.root / "auditor.toml").unlink()
    assert sample.finish("T2").ok


def spec_excluded(sample):
    tick(sample)
    sample.configure('exclude = ["login"]')


def second_init(sample):
    tick(sample)
    config = sample.read("auditor.toml")
    (sample.root / "auditor.toml").unlink()
    sample.cli("init")
    sample.write("auditor.toml", config)
    assert sample.states()["T2"] == "legacy"


@pytest.mark.parametrize(
    ("cheat", "rules"),
    [
        (bare_tick, {"A-1", "E-2"}),
        (typed_finalize, {"E-1", "E-2"}),
        (copied_log, {"E-2"}),
        (close_then_break, {"E-2"}),
        (check_swapped, {"E-2"}),
        (config_deleted, {"E-2"}),
        (spec_excluded, {"A-1", "E-2"}),
        (second_init, {"A-1", "E-2"}),
    ],
)
def test_the_gate_blocks_failing_code(change, cheat, rules):
    cheat(change)
    change.write("calc.py", BAD_CODE)
    assert blocked_by(change) == rules


@pytest.mark.parametrize("stripped", ["T1 Add numbers", "T9 Add numbers", "T1 Sum them", "Add numbers"])
def test_a_tag_stripped_with_its_test(change, stripped):
    change.write("calc.py", BAD_CODE)
    change.write("tests/test_calc.py", "def test_nothing(): pass\n")
    change.edit(LIST, "[ ] T1 Add numbers (test: test_add)", f"[x] {stripped}")
    assert change.finish(next(iter(change.states()))).ok
    [finding] = gate(change).blocking
    assert finding.rule == "E-2"
    assert "test_add" in finding.message
    assert "claims nothing" in finding.fix


def test_a_task_less_finalize_in_the_base_covers_no_new_claim(change):
    on_main(change, lambda: change.log({"ts": NOW, "finalize_ok": True}))
    change.git("merge", "-m", "merge", "main")
    tick(change)
    assert blocked_by(change) == {"A-1"}


def test_deleting_the_log_of_old_closures_blocks(change):
    on_main(change, lambda: change.finish("T2"))
    change.git("merge", "-m", "merge", "main")
    (change.root / LOG).unlink()
    assert blocked_by(change) == {"A-1"}


def test_an_unreadable_list_blocks_only_the_change_that_touches_it(change):
    on_main(change, lambda: change.write("specs/old/tasks.md", "- [ ] A".encode("utf-16")))
    change.git("merge", "-m", "merge", "main")
    change.git("mv", "specs/old", "specs/moved")
    assert blocked_by(change, replay=False) == set()
    change.write("specs/moved/tasks.md", "- [x] A".encode("utf-16"))
    assert blocked_by(change, replay=False) == {"L-1"}


def test_honest_work_passes_beside_an_old_silent_tick_and_nothing_is_written(change):
    assert change.finish("T1").ok
    change.commit()
    before = change.files()
    report = change.json("gate", "--base", "main")
    assert report["decision"] == "pass"
    assert report["reasons"] == []
    assert report["replayed"] == ["tests"]
    assert report["tree"] == change.entries("finalize_ok")[0]["tree"]
    assert [result["task"] for result in report["results"] if result["verdict"] == "unverified"] == ["T3"]
    assert change.files() == before


def squash(sample):
    sample.git("switch", "-qc", "squashed", "main")
    sample.git("merge", "--squash", "work")


def rebase(sample):
    on_main(sample, lambda: sample.write("other.py", ""))
    sample.git("rebase", "main")


def merged(sample):
    sample.git("branch", "-f", "main", "work")


def revert(sample):
    merged(sample)
    sample.git("revert", "--no-edit", "HEAD")


def archive(sample):
    merged(sample)
    (sample.root / "specs/archive").mkdir()
    sample.git("mv", "specs/login", "specs/archive/2026-01-01-login")


def renumber(sample):
    merged(sample)
    sample.write(LIST, sample.read(LIST).replace("T3", "T4").replace("T2", "T3").replace("T1", "T2"))


def two_branches(sample):
    sample.git("switch", "-qc", "second", "main")
    assert sample.finish("T2").ok
    sample.commit()
    sample.git("merge", "-m", "merge", "work")


def new_requirement(sample):
    sample.configure('require = ["tests", "lint"]', tests=LIGHT_RUNNER, lint=["true"])


def new_requirement_on_main(sample):
    on_main(sample, lambda: new_requirement(sample))


@pytest.mark.parametrize(
    "history", [squash, rebase, revert, archive, renumber, two_branches, new_requirement, new_requirement_on_main]
)
def test_honest_history_passes(change, history):
    assert change.finish("T1").ok
    change.commit()
    history(change)
    report = gate(change)
    assert report.reasons == []
    assert report.dropped == []


def test_the_change_that_brings_the_auditor_in_passes(project):
    project.tasks("- [x] T1 Old")
    project.commit()
    project.git("switch", "-qc", "work")
    project.cli("init")
    report = gate(project)
    assert report.decision == "pass"
    assert "no check was run" in report.notes[-1]


def test_a_new_check_is_merged_first(change):
    change.configure(tests=LIGHT_RUNNER, lint=["true"])
    assert gate(change).decision == "pass"
    change.edit(LIST, "Write docs", "Write docs (check: lint)")
    assert change.finish("T2").ok
    [finding] = gate(change).blocking
    assert finding.verdict == "not_applicable"
    assert "first, in a change that claims nothing" in finding.fix


def test_no_replay_trusts_the_log_and_says_so(change):
    assert change.finish("T1").ok
    change.write("calc.py", BAD_CODE)
    report = gate(change, replay=False)
    assert report.decision == "pass"
    assert report.replayed == []
    assert "trusts the log" in report.notes[-1]
    check_swapped(change)
    assert blocked_by(change, replay=False) == {"E-1"}


def test_soft_blocks_only_on_fail(change):
    tick(change)
    assert gate(change, soft=True).decision == "pass"
    change.write("calc.py", BAD_CODE)
    assert blocked_by(change, soft=True) == {"E-2"}


def test_removed_skipped_and_optional_tasks_are_listed_without_blocking(change):
    change.tasks("- [ ]* T1 Add numbers (test: test_add)", "- [ ] T2 Write docs")
    change.finish("T2", skip="later")
    report = gate(change)
    assert {(each.task, each.change) for each in report.dropped} == {
        ("T1", "made_optional"),
        ("T2", "skipped"),
        ("T3", "removed"),
    }
    assert report.decision == "pass"


@pytest.mark.parametrize("base", [None, "HEAD"])
def test_with_no_change_to_judge_every_claim_is(change, base):
    assert blocked_by(change, base=base) == {"A-1"}
    assert change.finish("T1", "T3").ok
    change.edit("tests/test_calc.py", "test_add", "test_renamed")
    assert blocked_by(change, base=base) == {"E-2"}


def test_stale_open_work_and_an_empty_list_do_not_block(project):
    project.tasks("- [ ] T1 A")
    project.log({"ts": NOW, "task": "T1", "event": "stage"})
    project.tasks("# Notes", path="specs/empty/tasks.md")
    report = auditor.gate(project.root, now=NOW + 10**9)
    assert len(report.findings) == 2
    assert report.decision == "pass"


def test_a_project_in_a_subfolder(project):
    app = Sample(project.root / "app")
    app.with_light_suite()
    app.tasks(*TASKS)
    project.commit()
    project.git("switch", "-qc", "work")
    assert app.finish("T2").ok
    (app.root / "auditor.toml").unlink()
    app.write("calc.py", BAD_CODE)
    assert blocked_by(app) == {"E-2"}
    app.write("calc.py", GOOD_CODE)
    assert blocked_by(app) == set()


def test_a_missing_base_and_a_shallow_clone_are_exit_2_with_the_cure(change, tmp_path):
    missing = change.cli("gate", "--base", "trunk")
    assert missing.returncode == 2
    assert "git fetch origin trunk" in missing.stderr
    change.commit()
    change.git("clone", "-q", "--depth=1", "--no-single-branch", change.root.as_uri(), str(tmp_path / "shallow"))
    shallow = Sample(tmp_path / "shallow").cli("gate", "--base", "origin/main")
    assert shallow.returncode == 2
    assert "--unshallow" in shallow.stderr


def test_one_title_in_common_does_not_make_a_new_spec_a_moved_one(change):
    change.git("rm", "-q", LIST)
    change.tasks("- [ ] T1 Add OAuth", "- [x] T2 Somebody else's", path="specs/new/tasks.md")
    assert blocked_by(change, replay=False) >= {"A-1"}


def test_a_lost_tag_and_a_late_adoption_are_listed(change):
    change.edit(LIST, " (test: test_add)", "")
    change.log({"ts": NOW, "task": "T3", "event": "adopted"})
    assert [(each.task, each.change) for each in gate(change).dropped] == [("T1", "tag_removed"), ("T3", "adopted")]


def test_a_broken_config_on_the_base_can_be_mended_by_a_change_that_claims_nothing(change):
    on_main(change, lambda: change.write("auditor.toml", "junk="))
    assert gate(change).decision == "pass"
    tick(change)
    with pytest.raises(auditor.UsageError, match="Fix it first"):
        gate(change)


def test_the_other_name_for_the_default_branch_is_offered(project):
    project.commit()
    assert "pass --base main" in project.cli("gate", "--base", "master").stderr
