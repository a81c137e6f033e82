"""`prove --no-run` and `--keep`: what reading alone tells of a change. No test here starts a runner."""

import json
import os
import shutil

import pytest
from sample import FIXTURES, LIST, PYTEST
from test_schemas import validate

import auditor

SNAPSHOTS = FIXTURES / "no_run"
PRICE = "def price(cents):\n    return cents + 5\n"


def branch(project, titles, before, after):
    project.tasks(*(f"- [ ] T{number} {title}" for number, title in enumerate(titles, 1)))
    for path, text in before.items():
        project.write(path, text)
    project.commit()
    project.git("checkout", "-qb", "work")
    for path, text in after.items():
        project.write(path, text)
    project.edit(LIST, "[ ]", "[x]")


def sections(text):
    """A snapshot holds a project and then what is said of it. Each part starts with a line `=== NAME`."""
    parts = (part.partition("\n") for part in f"\n{text}".split("\n=== ")[1:])
    return {name: body.rstrip("\n") + "\n" for name, _, body in parts}


def files_in(parts, side):
    return {name.removeprefix(side): text for name, text in parts.items() if name.startswith(side)}


@pytest.mark.parametrize("name", sorted(file.name for file in SNAPSHOTS.iterdir()))
def test_the_report_and_the_knockouts_are_as_in_the_snapshot(project, tmp_path, name):
    """With UPDATE_SNAPSHOTS=1, it writes them anew. Read the difference before you commit it."""
    snapshot = SNAPSHOTS / name
    parts = sections(snapshot.read_text(encoding="utf-8"))
    branch(project, parts["tasks"].splitlines(), files_in(parts, "before "), files_in(parts, "after "))
    report = project.cli("prove", "--no-run", "-v", "--keep", tmp_path / "kept").stdout
    diffs = [file.read_text(encoding="utf-8") for file in sorted(tmp_path.glob("kept/diffs/*"))]
    knockouts = "".join(diff.splitlines(keepends=True)[0] for diff in diffs)
    if os.environ.get("UPDATE_SNAPSHOTS"):
        parts |= {"report": report, "knock-outs": knockouts}
        snapshot.write_text("".join(f"=== {name}\n{text}" for name, text in parts.items()), encoding="utf-8")
    assert report == parts["report"]
    assert knockouts.strip() == parts["knock-outs"].strip()


@pytest.fixture
def fee(project):
    test = "from shop import price\n\ndef test_fee():\n    assert price(10) == 15\n"
    before = {"shop.py": PRICE.replace(" + 5", "")}
    branch(project, ["Add a fee in `price()`"], before, {"shop.py": PRICE.rstrip(), "test_shop.py": test})
    return project


def test_it_starts_no_check_and_writes_nothing(fee):
    fee.configure(tests="pass", pytest=PYTEST)
    fee.write("conftest.py", "open('loaded', 'w')\n")
    before = fee.files()
    assert fee.cli("prove", "--no-run").returncode == 0
    assert fee.started() == []
    assert fee.files() == before


def test_it_needs_no_program_but_git(fee, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    report = fee.json("prove", "--no-run", env={**os.environ, "PATH": str(tmp_path / "bin")})
    validate("prove", report)
    backing = report["specs"][0]["tasks"][0]["backing"]
    assert backing["status"] == "unknown"
    assert backing["code"] == [{"path": "shop.py", "line": 1, "name": "price"}]
    assert backing["tests"] == ["test_shop.py::test_fee"]


def test_under_strict_what_only_a_run_could_settle_is_no_success(fee):
    fee.configure('require = ["tests"]\nprove = "strict"', tests=PYTEST)
    assert auditor.prove(root=fee.root, no_run=True).exit_code() == 1


def test_links_are_shown_only_with_v(fee):
    assert "the task names it" not in fee.cli("prove", "--no-run").stdout
    assert "named: the task names it" in fee.cli("prove", "--no-run", "-v").stdout


def test_keep_saves_the_report_and_a_diff_that_git_can_apply(fee):
    printed = fee.json("prove", "--no-run", "--keep", "kept")
    assert json.loads(fee.read("kept/report.json")) == printed
    assert fee.read("kept/report.txt").startswith("1 task ticked since main: 1 not checked")
    assert "kept" not in fee.git("status", "--short")
    [diff] = fee.root.glob("kept/diffs/*")
    fee.git("apply", str(diff))
    assert fee.read("shop.py").rstrip() == "def price(cents):\n    return cents"


def test_keep_replaces_what_it_saved_before_and_nothing_else(fee):
    fee.cli("prove", "--no-run", "--keep", "kept")
    fee.write("kept/notes.txt", "mine")
    fee.git("checkout", "shop.py")
    fee.cli("prove", "--no-run", "--keep", "kept")
    assert list(fee.root.glob("kept/diffs/*")) == []
    assert fee.read("kept/notes.txt") == "mine"


@pytest.mark.parametrize("path", ["out/report.json", "out/runs/001.txt", "out/.gitignore", "out"])
def test_keep_leaves_other_people_s_files_alone(fee, path):
    fee.write(path, "an experiment")
    done = fee.cli("prove", "--no-run", "--keep", "out")
    assert done.returncode == 2
    assert "--keep" in done.stderr
    assert fee.read(path) == "an experiment"
