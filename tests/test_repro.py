import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from sample import AUDITOR, BAD_CODE, GOOD_CODE, PYTEST
from test_schemas import validate

from auditor.commands.repro import repro

pytestmark = pytest.mark.slow

TEST = "from calc import add\n\ndef test_add():\n    print('NOISE')\n    assert add(2, 2) == 4\n"


@pytest.fixture
def fixed(project, tmp_path, monkeypatch):
    """The bug is committed. Its fix and its test are in the work tree."""
    project.configure(tests=PYTEST)
    project.tasks("- [ ] T1 Fix add (repro: tests)")
    project.write("calc.py", BAD_CODE)
    project.write("test_old.py", "def test_old(): pass\n")
    project.commit()
    project.write("calc.py", GOOD_CODE)
    project.write("test_add.py", TEST)
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    return project


def prove(sample, **options):
    done = repro(
        "tests",
        root=sample.root,
        **{"before": "HEAD", "expect": "assert 0 == 4", "overlay": ["test_add.py"], **options},
    )
    return f"{done.verdict}: {done.message}"


def test_a_real_fix_is_proved_and_its_tag_then_closes(fixed, tmp_path):
    assert "auditor repro" in fixed.refusal("T1")
    before = fixed.files()
    args = ["repro", "tests", "--before", "HEAD", "--expect", "assert 0 == 4", "--with", "test_add.py"]
    assert fixed.cli(*args).returncode == 0
    assert fixed.files() == before
    assert list((tmp_path / "tmp").iterdir()) == []
    fixed.commit()
    assert fixed.cli(*args, "--before", "HEAD~", "--after", "HEAD", "--task", "T1").returncode == 0
    validate("log", fixed.entries("repro")[0])
    assert fixed.finish("T1").tasks[0].proof == "task"


def test_a_repro_lapses_when_the_fix_and_its_test_are_gone(fixed):
    assert prove(fixed, task="T1").startswith("verified")
    fixed.git("stash", "-u", "--", "calc.py", "test_add.py")
    assert "test_add showed the bug, and no longer runs" in fixed.refusal("T1")


def test_the_base_already_has_the_fix(fixed):
    fixed.commit()
    assert prove(fixed).startswith("unverified: before: the check passes")


@pytest.mark.parametrize("expect", ["KeyError", "NOISE", "test_add.py"])
def test_the_failure_is_another_one(fixed, expect):
    assert "fails, but not with" in prove(fixed, expect=expect)


@pytest.mark.parametrize("test", ["import nowhere\n", "def test_add():\n    import nowhere\n", "def test_add(:\n"])
def test_a_failure_of_the_surroundings_is_never_reproduced(fixed, test):
    fixed.write("test_add.py", test)
    assert prove(fixed, expect="nowhere").startswith("not_applicable")


def test_a_fix_that_does_not_fix(fixed):
    fixed.write("calc.py", BAD_CODE)
    assert "still fails" in prove(fixed)


def test_deleting_the_failing_test_is_no_fix(fixed):
    fixed.write("calc.py", BAD_CODE)
    fixed.commit()
    (fixed.root / "test_add.py").unlink()
    assert "gone or skipped" in prove(fixed, overlay=[])


@pytest.mark.parametrize("ending", ["", "exit(1)", "import calc; exit(calc.add(2, 2) != 4)"])
def test_a_script_that_just_prints_the_text(fixed, ending, monkeypatch):
    monkeypatch.delenv("COVERAGE_PROCESS_CONFIG", raising=False)  # or the script would print a refused write
    fixed.configure(tests=f"print('assert 0 == 4'); {ending}")
    assert prove(fixed).startswith("unverified")


def test_a_missing_program(fixed):
    fixed.configure(tests=["no-such-program"])
    assert prove(fixed).startswith("not_applicable")


FINDER = """
import sys, importlib.util
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, {!r}) if name == "calc" else None
sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("style", ["path", "finder"])
def test_each_side_tests_its_own_code_under_an_editable_install(project, style):
    """Both ways in which build backends write one."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project.root / ".venv"], check=True)
    site = next(project.root.glob(".venv/lib/*/site-packages"))
    (site / "pytest.pth").write_text(str(Path(pytest.__file__).parent.parent))
    (site / "editable.pth").write_text(str(project.root / "src") if style == "path" else "import finder")
    (site / "finder.py").write_text(FINDER.format(str(project.root / "src/calc/__init__.py")))
    project.write(".gitignore", ".venv\n")
    project.configure(tests=[".venv/bin/python", *PYTEST[1:]])
    project.write("src/calc/__init__.py", BAD_CODE)
    project.commit()
    project.write("src/calc/__init__.py", GOOD_CODE)
    project.write("test_add.py", TEST)
    assert prove(project).startswith("verified")


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_a_node_project_with_a_dependency_and_a_workspace(project):
    project.write(".gitignore", "node_modules\n")
    project.write("node_modules/four/index.js", "module.exports = 4")
    project.write("packages/calc/index.js", "module.exports = (a, b) => a - b")
    (project.root / "node_modules/@app").mkdir()
    (project.root / "node_modules/@app/calc").symlink_to("../../packages/calc")
    project.configure(tests=["node", "check.js"])
    project.commit()
    project.edit("packages/calc/index.js", "-", "+")
    project.write("check.js", "require('assert').strictEqual(require('@app/calc')(2, 2), require('four'))")
    assert prove(project, expect="0 !== 4", overlay=["check.js"]).startswith("verified")
    shutil.rmtree(project.root / "node_modules/four")
    assert prove(project, expect="Error", overlay=["check.js"]).startswith("not_applicable")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--before nope", "unknown ref"),
        ("--after=--all", "unknown ref"),
        ("--with ..", "outside the project"),
        ("--expect=", "text"),
    ],
)
def test_bad_input_is_exit_2(fixed, args, cause):
    done = fixed.cli("repro", "tests", "--before", "HEAD", "--expect", "x", *args.split())
    assert done.returncode == 2
    assert cause in done.stderr


@pytest.mark.parametrize(("when", "verdict"), [("True", "verified"), ("wrong", "not_applicable")])
def test_a_refusal_that_a_pass_prints_too_is_only_a_warning(fixed, monkeypatch, when, verdict):
    monkeypatch.delenv("COVERAGE_PROCESS_CONFIG", raising=False)
    script = f"import calc\nwrong = calc.add(2, 2) != 4\nif {when}: print('no cache: Read-only file system')\n"
    fixed.configure(tests=f"{script}exit('assert 0 == 4' if wrong else 0)")
    assert prove(fixed).startswith(verdict)


def test_the_copies_go_on_ctrl_c(fixed, tmp_path):
    fixed.configure(more=fixed.may_count_starts(), tests="import time; time.sleep(600)")
    argv = [*AUDITOR, "repro", "tests", "--before", "HEAD", "--expect", "x"]
    # A shell's background job starts with Ctrl-C ignored.
    process = subprocess.Popen(argv, cwd=fixed.root, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while not fixed.started() and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    assert list((tmp_path / "tmp").iterdir()) == []


def test_a_check_with_a_cwd_finds_git_on_both_sides(project):
    project.configure(more='cwd = "backend"', tests=PYTEST)
    project.write("backend/calc.py", BAD_CODE)
    project.commit()
    project.write("backend/calc.py", GOOD_CODE)
    asks_git = "import subprocess\nsubprocess.run(['git', 'ls-files', '--error-unmatch', 'calc.py'], check=True)\n"
    project.write("backend/test_add.py", asks_git + TEST)
    assert prove(project, overlay=["backend/test_add.py"]).startswith("verified")
