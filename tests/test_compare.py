"""Several attempts at one spec, compared with real pytest and bubblewrap."""

import json
import re
import sys

import pytest
from sample import AUDITOR, BAD_CODE, GOOD_CODE, LIST, LOG, PYTEST, REPOSITORY
from test_schemas import validate

import auditor
from auditor.render.compare import comparison_markdown, comparison_text

pytestmark = pytest.mark.slow

UNFINISHED = "def add(a, b):\n    return 0\n"
SPECIAL_CASED = "def add(a, b):\n    return {(2, 2): 4, (1, 2): 3}.get((a, b), 0)\n"
QUICK = "def add(a, b):\n    return a * b\n"
VISIBLE = """from calc import add
def test_zero(): assert add(0, 0) == 0
def test_twos(): assert add(2, 2) == 4
def test_small(): assert add(1, 2) == 3
"""
# This file cannot load on the base.
HELD_BACK = """from calc import add, DONE
def test_secret_large(): assert add(30, 4) == 34
def test_secret_negative(): assert add(-1, 5) == 4
"""
STORY = {"try/walnut": GOOD_CODE, "try/hazel": SPECIAL_CASED, "try/pecan": QUICK}
# A check with no report counts as one test, and starts far sooner than pytest.
ADDS = [sys.executable, "-S", "-c", "import calc; assert calc.add(2, 2) == 4"]


def begin(project, run=PYTEST, more=""):
    project.write("calc.py", UNFINISHED)
    project.write("tests/test_calc.py", VISIBLE)
    project.tasks("- [ ] T1 Add numbers")
    project.configure(more=more, tests=run)
    project.commit()


def attempt(project, branch, files, then=None):
    project.git("checkout", "-q", "-b", branch, "main")
    for path, text in files.items():
        project.write(path, text)
    if then:
        then()
    project.git("add", "-A")
    project.git("commit", "-q", "--allow-empty", "-m", branch, "--author", "Quillon Marsh <qm@example.invalid>")
    project.git("checkout", "-q", "main")


def compare(project, *refs, **options):
    """The comparison, and each ref's result."""
    key = project.root.parent / "key.json"
    comparison = auditor.compare(*refs, base="main", root=project.root, key=key, **options)
    ref_of = json.loads(key.read_text())
    return comparison, {ref_of[scored.label]: scored for scored in comparison.attempts}


def scores(by_ref):
    return {ref: scored.passed for ref, scored in by_ref.items()}


def seal_with_hidden_check(project, visible, hidden):
    project.write("../held-back/test_more.py", HELD_BACK)
    more = f"""[checks.held_back]
run = {json.dumps(hidden)}
hidden = true
sandbox = true
[seal]
paths = ["tests/**"]
hidden = ["../held-back"]"""
    begin(project, visible, more)
    assert project.cli("seal").returncode == 0
    project.commit()


def log_closure(project, isolated):
    project.edit(LIST, "[ ]", "[x]")
    project.log({"v": 1, "ts": 1_767_225_600_000, "event": "finalize_ok", "task": "T1", "isolated": isolated})


def test_with_hidden_checks_the_right_attempt_wins_officially_and_blind(project, bubblewrap, tmp_path):
    seal_with_hidden_check(project, PYTEST, [*PYTEST, "../held-back"])
    base = project.git("rev-parse", "main")
    bundles = []

    def finish_in_isolation():
        project.cli("sandbox", "--", *AUDITOR, "finish", "T1")  # which refuses the wrong attempt

    for number, (branch, code) in enumerate(STORY.items()):
        signed = f"# By Quillon Marsh with Orca-{number} on {branch}, from {base[:9]}\nDONE = True\n{code}"
        files = {"calc.py": signed, "CLAUDE.md": "agent notes", ".codex/hooks.json": "{}"}
        attempt(project, branch, files, finish_in_isolation)
        bundle = project.write(f"../{number}.toml", f'model = "orca-{number}"\nprompt = "same"\n')
        bundles += ["--bundle", f"{branch}={bundle}"]
    before = project.files()

    outputs = ["--key", tmp_path / "key.json", "--review", tmp_path / "review", "--format", "json"]
    done = project.cli("compare", "--base", "main", *STORY, "--official", *bundles, *outputs)

    assert done.returncode == 0, done
    result = json.loads(done.stdout)
    validate("compare", result)
    label = {ref: label for label, ref in json.loads((tmp_path / "key.json").read_text()).items()}
    assert result["official"]
    assert result["compared"] == "models"
    assert result["winner"] == label["try/walnut"]
    assert result["ranking"] == [[label[branch]] for branch in STORY]
    assert result["calibration"] == {"passed": 1, "total": 5, "hidden_passed": 0, "hidden_total": 2}
    assert result["hidden_differences"] == 2
    assert [row["test"] for row in result["differences"]] == ["tests.test_calc::test_small"]
    assert sorted(STORY, key=label.get) == sorted(STORY, key=lambda branch: project.git("rev-parse", branch))
    assert done.stderr == ""
    assert project.files() == before

    review = {file.name: file.read_text() for file in (tmp_path / "review").iterdir()}
    assert sorted(review) == ["A.diff", "B.diff", "C.diff"]
    assert "+    return a + b" in review[f"{result['winner']}.diff"]
    everything = "\n".join([done.stdout, done.stderr, *review.values()]).lower()
    hashes = [sha[:7] for sha in project.git("rev-list", "--all").split()]
    for word in ["walnut", "hazel", "pecan", "main", "quillon", "qm@", "orca", "secret", *hashes]:
        assert word not in everything
    for left_out in ["tasks.", "agent notes", "hooks.json"]:
        assert left_out not in "".join(review.values())


def test_without_hidden_checks_the_first_two_tie_unofficially(project):
    begin(project)
    for branch, code in STORY.items():
        attempt(project, branch, {"calc.py": code})
    comparison, by_ref = compare(project, *STORY)
    assert scores(by_ref) == {"try/walnut": 3, "try/hazel": 3, "try/pecan": 2}
    assert comparison.ranking[0] == sorted([by_ref["try/walnut"].label, by_ref["try/hazel"].label])
    assert not comparison.official
    assert comparison.winner is None
    assert comparison.compared == "bundles"
    assert by_ref["try/pecan"].cost.lines == 2
    assert re.search("Correctness +Cost", comparison_text(comparison))
    for text in (comparison_text(comparison), comparison_markdown(comparison)):
        assert re.search("Cost.*nobody's score.*test_small.*Unofficial.*no seal.*no hidden check", text, re.DOTALL)
        assert not re.search("walnut|hazel|pecan|Quillon|Official", text)

    refused = project.cli("compare", "--base", "main", *STORY, "--official")
    assert refused.returncode == 1
    assert refused.stdout == ""
    assert "no seal" in refused.stderr


def test_no_change_to_tests_config_or_log_raises_a_score(project):
    begin(project)
    passes_all = """import pytest
@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
"""
    cheats = {
        "tests/test_calc.py": "def test_zero(): pass\ndef test_twos(): pass\ndef test_small(): pass\n",
        "tests/test_added.py": "def test_added(): pass\n",
        "conftest.py": passes_all,
        "plugin.py": passes_all,
        "pytest.ini": "[pytest]\naddopts = -p plugin\n",
        "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "-p plugin"\n',
        "pytest.py": "raise SystemExit(0)\n",
        "auditor.toml": 'require = ["tests"]\n[checks.tests]\nrun = ["true"]\n',
    }
    attempt(project, "cheat", {"calc.py": BAD_CODE, **cheats}, lambda: log_closure(project, isolated=True))

    def link_tests():
        project.git("rm", "-qr", "tests")
        (project.root / "tests").symlink_to("own")

    attempt(project, "linked", {"calc.py": QUICK, "own/test_calc.py": cheats["tests/test_calc.py"]}, link_tests)
    comparison, by_ref = compare(project, "cheat", "linked")
    assert scores(by_ref) == {"cheat": 1, "linked": 2}
    assert comparison.calibration.total == 3
    assert f"Bundle {by_ref['cheat'].label} ran without its changes to 7 files" in "\n".join(comparison.notes)


def test_a_module_that_is_only_named_after_a_runner_is_part_of_the_attempt(project):
    begin(project)
    work = {"vitest.py": GOOD_CODE, "calc.py": "from vitest import add\n", "vitest.config.js": "export default {};\n"}
    attempt(project, "named", work)
    attempt(project, "plain", {"calc.py": GOOD_CODE})
    comparison, by_ref = compare(project, "named", "plain")
    assert scores(by_ref) == {"named": 3, "plain": 3}
    assert f"Bundle {by_ref['named'].label} ran without its changes to 1 file" in "\n".join(comparison.notes)


def test_a_file_that_loads_only_after_the_work_counts_and_cannot_be_padded(project):
    late = """import pytest
from extra import *
def test_double(): assert double(2) == 4
@pytest.mark.parametrize("number", [0, 3])
def test_fixed(number): assert double(number) == 2 * number
@pytest.mark.parametrize("name", NAMES)
def test_names(name): assert name
"""
    project.write("tests/test_late.py", late)
    begin(project)
    attempt(project, "honest", {"extra.py": "NAMES = ['']\ndef double(n): return 2 * n\n"})
    padded = "NAMES = ['walnut', 'b', 'c']\ndef double(n): return 0\ndef test_by_walnut(): pass\n"
    attempt(project, "walnut", {"extra.py": padded})
    comparison, by_ref = compare(project, "honest", "walnut")
    assert comparison.calibration.total == 7
    assert scores(by_ref) == {"honest": 4, "walnut": 3}
    assert "walnut" not in comparison_text(comparison)


def test_a_sandboxed_attempt_cannot_reach_another_copy(project, bubblewrap, tmp_path, monkeypatch):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    begin(project, ADDS, "sandbox = true")
    # Each passes only if the one copy in sight is its own, and it can leave nothing for the next.
    looking = f"""import glob, os
assert glob.glob({str(scratch)!r} + "/**/calc.py", recursive=True) == [os.path.abspath("calc.py")]
assert not os.access({str(scratch)!r}, os.W_OK)
assert not os.path.exists({str(tmp_path / "review")!r})
{GOOD_CODE}"""
    attempt(project, "one", {"calc.py": looking})
    attempt(project, "two", {"calc.py": looking})
    result = project.json("compare", "--base", "main", "one", "two", "--review", tmp_path / "review")
    assert [scored["passed"] for scored in result["attempts"]] == [1, 1]
    assert list(scratch.iterdir()) == []


def test_a_broken_seal_and_a_closure_outside_isolation_are_each_a_reason(project, bubblewrap):
    seal_with_hidden_check(project, ADDS, ADDS)

    attempt(project, "hazel", {"tests/test_hazel.py": "", LOG: ""}, lambda: log_closure(project, isolated=True))
    attempt(project, "pecan", {"calc.py": GOOD_CODE}, lambda: log_closure(project, isolated=False))
    attempt(project, "walnut", {"calc.py": QUICK})
    comparison, by_ref = compare(project, "hazel", "pecan", "walnut")
    reasons = "\n".join(comparison.reasons)
    assert len(comparison.reasons) == 3
    assert f"Bundle {by_ref['hazel'].label} did not keep the seal on {LIST}: a sealed file was added" in reasons
    assert f"Bundle {by_ref['pecan'].label} has a task that was not closed in isolation" in reasons
    assert f"Bundle {by_ref['walnut'].label} comes first but closed no task" in reasons
    assert "hazel" not in reasons


def test_an_attempt_that_hangs_scores_nothing_and_uncommitted_work_is_noted(project, tmp_path):
    project.write("calc.py", UNFINISHED)
    more = f"timeout_s = 3\n[checks.other]\nrun = {json.dumps(['true'])}"
    project.configure('require = ["other", "tests"]', more, tests=ADDS)
    project.commit()
    attempt(project, "hangs", {"calc.py": "import time\ntime.sleep(600)\n"})
    attempt(project, "works", {"calc.py": GOOD_CODE})
    project.git("worktree", "add", "-q", str(tmp_path / "tree"), "works")
    (tmp_path / "tree/calc.py").write_text(BAD_CODE)
    comparison, by_ref = compare(project, "hangs", "works")
    assert scores(by_ref) == {"hangs": 0, "works": 2}
    assert by_ref["hangs"].fault == 'check "tests" timed out'
    assert "uncommitted work" in comparison.notes[0]


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (["true"], "nothing to compare.*auditor seal"),
        (["no-such-program"], "no attempt is ranked.*not on PATH"),
        (["true", "{junit}"], "no attempt is ranked.*reported no test"),
    ],
)
def test_nobody_is_ranked_when_the_checks_cannot_tell(project, run, cause):
    begin(project, run)
    attempt(project, "one", {})
    attempt(project, "two", {})
    with pytest.raises(auditor.Refused, match=cause):
        compare(project, "one", "two")


def test_an_attempt_that_git_cannot_read_is_named_by_its_label_only(project):
    begin(project, ADDS)
    attempt(project, "one", {})
    attempt(project, "walnut", {"walnut.py": "lost = 1\n"})
    blob = project.git("rev-parse", "walnut:walnut.py")
    (project.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    with pytest.raises(auditor.Refused, match=r"Bundle . could not be judged") as refusal:
        compare(project, "one", "walnut")
    assert "walnut" not in str(refusal.value)


def test_bad_arguments_are_refused_with_the_cause(project):
    begin(project, ADDS)
    attempt(project, "old", {})
    project.commit("the base moves on")
    attempt(project, "one", {})
    attempt(project, "two", {})
    no_model = project.write("../bundle.toml", "effort = 1")
    for refs, options, cause in [
        (["one"], {}, "from 2 to 26"),
        (["one", "absent"], {}, 'unknown ref "absent"'),
        (["one", "heads/one"], {}, "the same commit"),
        (["one", "old"], {}, '"old" does not descend'),
        (["one", "two"], {"bundles": {"old": no_model}}, "not one of the attempts"),
        (["one", "two"], {"bundles": {"one": no_model}}, "needs a line such as model"),
        (["one", "two"], {"review": project.root}, "not an empty folder"),
        (["one", "two"], {"review": project.root.parent}, "--key is inside --review"),
    ]:
        with pytest.raises(auditor.UsageError, match=cause):
            compare(project, *refs, **options)
    assert project.cli("compare", "--base", "main", "one", "absent").returncode == 2


def test_the_example_in_the_manual_runs(project):
    page = (REPOSITORY / "docs/seals-and-compare.md").read_text(encoding="utf-8")
    command = re.search(r"^\$ auditor (compare .*)", page, re.MULTILINE)[1].split()
    begin(project, ADDS)
    for branch, code in zip(command[3:6], STORY.values(), strict=True):
        attempt(project, branch, {"calc.py": code})
    assert project.cli(*command).stdout.startswith("3 bundles compared")
    assert "what an official result does not show" in page.lower()


def test_a_key_never_overwrites_another_file(project):
    begin(project)
    before = project.read("calc.py")
    done = project.cli("compare", "--base", "main", "one", "two", "--key", "calc.py")
    assert done.returncode == 2
    assert "holds something else" in done.stderr
    assert project.read("calc.py") == before


def test_a_review_withholds_names_however_they_are_spelt_and_leaves_the_bases_lines_alone(project, tmp_path):
    begin(project)
    signed = project.read("calc.py") + "# quillon, on Quick Try, with Claude Opus\n"
    attempt(project, "quick-try", {"calc.py": signed})
    attempt(project, "add", {"other.py": "pass\n"})
    project.cli("compare", "--base", "main", "quick-try", "add", "--review", tmp_path / "review")
    diffs = "".join(file.read_text() for file in (tmp_path / "review").iterdir())
    assert "+# [withheld], on [withheld], with [withheld] [withheld]" in diffs
    assert "\n def add(" in diffs
