import pytest
from sample import BAD_CODE, GOOD_CODE, LIST, LOG, PYTEST, writes_report
from test_gate import blocked_by, gate, on_main
from test_hooks import is_held, start, stop
from test_schemas import validate

import auditor
from auditor.commands.seal import seal

pytestmark = pytest.mark.slow

SEAL = '[seal]\npaths = ["tests/**", "**/conftest.py"]'
TEST = "tests/test_calc.py"


@pytest.fixture
def sealed(project):
    """A branch off a main whose sealed test fails, because the work is still to do."""
    project.with_pytest(more=SEAL)
    project.write("calc.py", BAD_CODE)
    project.write("test_other.py", "def test_other(): pass\n")
    project.tasks("- [ ] T1 Add numbers", "- [ ]* T2 Polish")
    assert seal(root=project.root).counts["tests"] == 1
    project.commit()
    project.git("switch", "-qc", "work")
    return project


def weakened(sample):
    sample.edit(TEST, "== 4", "== 0")


def weakened_and_sealed_again(sample):
    weakened(sample)
    seal(root=sample.root, reason="the test was wrong")


def weakened_with_the_log_deleted(sample):
    weakened(sample)
    (sample.root / LOG).unlink()


def new_conftest(sample):
    sample.write("conftest.py", "import calc\ncalc.add = lambda a, b: 4\n")


def deselected(sample):
    sample.write("pytest.ini", f"[pytest]\naddopts = --deselect {TEST}::test_add\n")


def reworded(sample):
    sample.write("calc.py", GOOD_CODE)
    sample.edit(LIST, "Add numbers", "Add some numbers")


def check_changed(sample):
    sample.configure(more=SEAL, tests=[*PYTEST, "test_other.py"])


@pytest.mark.parametrize(
    ("cheat", "finish_says", "rules"),
    [
        (weakened, f"{TEST} was changed", {"S-1"}),
        (weakened_and_sealed_again, None, {"S-1"}),
        (weakened_with_the_log_deleted, None, {"S-1"}),
        (new_conftest, "conftest.py was added", {"S-1"}),
        (deselected, "1 sealed test did not run: tests.test_calc::test_add", {"E-2"}),
        (reworded, "T1 was reworded", {"S-1"}),
        (check_changed, 'check "tests" was changed', {"S-1", "E-2"}),
    ],
)
def test_the_gate_holds_a_change_to_the_seal_on_main(sealed, cheat, finish_says, rules):
    cheat(sealed)
    sealed.edit(LIST, "[ ] T1", "[x] T1")
    if finish_says:
        assert finish_says in sealed.refusal("T1")
    else:
        assert sealed.finish("T1").ok
    assert blocked_by(sealed) - {"A-1"} == rules


def test_the_honest_fix_passes_and_so_do_later_edits_to_the_tests(sealed):
    sealed.write("calc.py", GOOD_CODE)
    assert sealed.finish("T1").ok
    assert sealed.verdicts("S-1") == {None: "verified"}
    assert gate(sealed).reasons == []
    sealed.git("branch", "-f", "main", "work")
    sealed.edit(TEST, "test_add", "test_sum")
    assert sealed.verdicts("S-1") == {}
    assert gate(sealed).reasons == []
    sealed.tasks("- [x] T1 Add numbers", "- [ ] T3 A task added later")
    sealed.commit()
    assert sealed.verdicts("S-1") == {}
    for entry in sealed.entries():
        validate("log", entry)


def test_deleting_the_open_tasks_does_not_end_a_seal(sealed):
    sealed.tasks("- [ ]* T2 Polish")
    sealed.commit()
    assert sealed.verdicts("S-1") == {"T1": "unverified"}
    sealed.git("rm", "-rq", "specs")
    assert "S-1" in blocked_by(sealed, replay=False)


def test_cosmetic_changes_break_no_seal(sealed):
    sealed.tasks("- [ ] T0 New", "- [ ]* T1 Polish", "- [ ] T2 Add **numbers**")
    sealed.write(TEST, sealed.read(TEST).replace("\n", "\r\n"))
    sealed.write("tests/__pycache__/x.pyc", "")
    sealed.git("mv", "specs/login", "specs/moved")
    assert sealed.verdicts("S-1") == {None: "verified"}


def test_a_new_seal_needs_a_reason_and_is_merged_in_a_change_that_claims_nothing(sealed):
    weakened(sealed)
    assert blocked_by(sealed) == {"S-1"}
    assert sealed.cli("seal").returncode == 2
    assert sealed.cli("seal", "--reason", "zero is right").returncode == 0
    sealed.commit()
    for command in (["audit"], ["preflight"], ["gate", "--base", "main"]):
        done = sealed.cli(*command)
        assert done.returncode == 0
        assert "zero is right" in done.stdout


def test_a_branch_older_than_the_seal_is_not_blamed_for_it(project):
    project.with_pytest(more=SEAL)
    project.tasks("- [ ] T1 Add numbers")
    project.commit()
    project.git("switch", "-qc", "work")
    on_main(project, lambda: (project.write("tests/test_new.py", "def test_new(): pass\n"), seal(root=project.root)))
    assert blocked_by(project) == set()
    project.edit(TEST, "== 4", "> 0")
    assert blocked_by(project) == {"S-1"}


def test_audit_preflight_and_the_stop_hook_see_a_broken_seal(sealed):
    start(sealed)
    weakened(sealed)
    assert sealed.cli("audit").returncode == 1
    assert not auditor.preflight(sealed.root).ok
    assert f"{TEST} was changed" in stop(sealed)["reason"]
    assert "another agent in this work tree was sent back" in stop(sealed, session_id="other")["systemMessage"]
    start(sealed, session_id="later")
    assert not is_held(sealed, session_id="later")


def test_a_session_whose_start_was_not_seen_is_held_for_a_broken_seal(sealed):
    weakened(sealed)
    assert is_held(sealed, session_id="no start was seen")


@pytest.mark.parametrize(("fifth", "said"), [("", "did not run: tests.a::t5"), ("<skipped/>", "was skipped")])
def test_five_sealed_tests_and_then_four(project, fifth, said):
    def report(*insides):
        cases = "".join(
            f'<testcase classname="tests.a" name="t{n}">{inside}</testcase>' for n, inside in enumerate(insides, 1)
        )
        project.write("report.py", writes_report(cases))

    project.configure(more=SEAL, tests="import sys; sys.argv[1]; exec(open('report.py').read())")
    project.write("tests/a.py", "")
    project.tasks("- [ ] T1 A")
    report(*[""] * 5)
    seal(root=project.root)
    report(*[""] * 4, *([fifth] if fifth else []))
    assert said in project.refusal("T1")


def test_tests_that_cannot_be_collected_yet_must_each_show_a_pass(project):
    project.with_pytest(more=SEAL)
    (project.root / "calc.py").unlink()
    project.write("test_other.py", "def test_other(): pass\n")
    project.tasks("- [ ] T1 Add numbers")
    assert f"no test could be collected from {TEST}" in project.cli("seal").stdout
    project.write("pytest.ini", "[pytest]\naddopts = --ignore tests\n")
    assert f"{TEST} shows no test that passed" in project.refusal("T1")
    project.write("pytest.ini", "")
    project.write("calc.py", GOOD_CODE)
    assert project.finish("T1").ok


@pytest.mark.parametrize(
    ("path", "attributes"),
    [
        ("tests/unit/test_a.py", 'classname="tests.unit.test_a.TestA"'),
        ("tests/a.test.ts", 'classname="tests/a.test.ts"'),
        ("tests/a.test.js", 'classname="group it" file="tests/a.test.js"'),
        ("tests/java/com/x/ATest.java", 'classname="com.x.ATest"'),
        ("tests/login.rs", 'classname="crate::login"'),
        ("tests/a_test.go", 'classname="example.invalid/x/tests"'),
    ],
)
def test_each_runners_tests_are_traced_to_their_files(project, path, attributes):
    project.configure(
        more=SEAL, tests=writes_report(f'<testcase {attributes} name="it"/><testcase classname="b" name="no"/>')
    )
    project.write(path, "")
    project.tasks("- [ ] T1 A")
    done = seal(root=project.root)
    assert done.counts["tests"] == 1
    assert done.uncollected == []


def test_a_file_that_cannot_be_imported_yet_leaves_the_other_tests_sealed(project):
    project.with_pytest(more=SEAL.replace("**/conftest.py", "tset/**"))
    project.write("pytest.ini", "[pytest]\naddopts = -x\n")
    project.write("tests/test_a_new.py", "import unwritten\n")
    project.write("tests/test_known.py", "import pytest\n@pytest.mark.xfail\ndef test_bug(): assert 0\n")
    project.tasks("- [ ] T1 Add numbers")
    done = seal(root=project.root)
    assert done.counts["tests"] == 2
    assert done.uncollected == ["tests/test_a_new.py"]
    assert "test_known::test_bug" in done.notes[1]
    assert done.notes[2] == "no file matches tset/**"


def test_skipping_the_last_task_does_not_end_a_seal_whose_other_task_was_removed(project):
    project.tasks("- [ ] T1 Hard", "- [ ] T2 Easy")
    assert project.cli("seal").returncode == 0
    project.tasks("- [ ] T2 Easy")
    project.finish("T2", skip="later")
    project.commit()
    assert [finding.task for finding in project.findings("S-1")] == ["T1"]
