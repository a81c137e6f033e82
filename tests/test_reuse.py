"""A second proof makes only the runs whose answers could have changed."""

import os

import pytest
from sample import PYTEST, may_write
from test_prove_projects import ON, start_branch

import auditor

pytestmark = pytest.mark.slow

SHOP = """\
import rates

def rounded(cents):
    return cents

def price(cents):
    return rounded(cents + rates.FEE)

def tax(cents):
    return cents // 5
"""
TESTS = """\
import shop, test_shared

def test_price():
    assert shop.price(10) == int(open("fee.txt").read())

def test_tax():
    assert shop.tax(50) == 10
"""
RECORDING = """\
def pytest_runtest_logreport(report):
    if report.failed:
        with open({record!r}, "a") as file:
            print(report.nodeid.rpartition("::")[2], file=file)
"""


class Shop:
    def __init__(self, project, record):
        self.project = project
        self.record = record
        project.configure(ON, may_write(record), tests=PYTEST)
        project.write("conftest.py", RECORDING.format(record=str(record)))
        project.write("rates.py", "FEE = 5\n")
        project.write("fee.txt", "15")
        project.write(".venv/pyvenv.cfg", "")
        for path in ("unrelated.py", "tests/cases.py", "noxfile.py"):
            project.write(path, "X = 1\n")
        for path in ("tests/test_other.py", "tests/test_shared.py"):
            project.write(path, "def test_it():\n    assert int('1')\n")
        project.write("shop.py", SHOP.replace(" + rates.FEE", "").replace("// 5", "// 10"))
        start_branch(project, ignored=".env\n*.log\ncorpus")
        project.write("shop.py", SHOP)
        project.write("tests/test_shop.py", TESTS)
        project.tasks("- [x] T1 Add a fee in `price()`", "- [x] T2 Double `tax()`")

    def ask(self, command=auditor.prove, **options):
        """The statuses, and the tests that were made to fail."""
        self.record.write_text("")
        tasks = command(root=self.project.root, **options).specs[0].tasks
        return [task.backing.status for task in tasks], set(self.record.read_text().split())


BOTH = {"test_price", "test_tax"}
PROVED = ["proved", "proved"]


@pytest.fixture
def shop(project, tmp_path_factory):
    """It has been proved once."""
    shop = Shop(project, tmp_path_factory.mktemp("failures") / "failures.txt")
    assert shop.ask() == (PROVED, BOTH)
    return shop


EDITS = {
    "a list": ("specs/login/tasks.md", "Double", "Now double", set()),
    "a file that no test can load": ("unrelated.py", "1", "2", set()),
    "one function": ("shop.py", "cents // 5", "(cents * 2) // 10", {"test_tax"}),
    "a function that one test gets to": ("shop.py", "return cents\n", "return (cents)\n", {"test_price"}),
    "an import": ("shop.py", "import rates", "import os, rates", BOTH),
    "a file that is imported": ("rates.py", "5", "(5)", BOTH),
    "a data file": ("fee.txt", "15", "15\n", BOTH),
    "the test file": ("tests/test_shop.py", "== 10", "== 5 + 5", BOTH),
    "another test file": ("tests/test_other.py", "1", "2", set()),
    "a test file that is imported": ("tests/test_shared.py", "1", "2", BOTH),
    "a helper that is read as data": ("tests/cases.py", "1", "2", BOTH),
    "a tool's settings": ("noxfile.py", "1", "2", BOTH),
    "the fixtures": ("conftest.py", "def ", "X = 1\ndef ", BOTH),
}


@pytest.mark.parametrize("edit", EDITS)
def test_only_what_an_edit_could_change_is_tried_again(shop, edit):
    path, old, new, tried_again = EDITS[edit]
    shop.project.edit(path, old, new)
    statuses, failed = shop.ask()
    assert statuses == PROVED
    assert failed >= tried_again
    assert ("test_price" in failed) == ("test_price" in tried_again)


@pytest.mark.parametrize(
    ("path", "tried_again"),
    [(".env", BOTH), (".venv/lib/python3/site-packages/rates-2.dist-info/RECORD", BOTH), ("run.log", set())],
)
def test_a_new_ignored_file_or_package_ends_every_finding(shop, path, tried_again):
    shop.project.write(path, "FEE=5\n")
    assert shop.ask() == (PROVED, tried_again)


def test_an_edit_in_a_linked_folder_ends_every_finding(shop):
    for number in range(2001):
        shop.project.write(f"corpus/{number}", "")
    assert shop.ask() == (PROVED, BOTH)
    assert shop.ask() == (PROVED, set())
    shop.project.write("corpus/7", "new")
    assert shop.ask() == (PROVED, BOTH)


def test_an_edit_beside_the_project_ends_every_finding(shop, tmp_path_factory):
    library = tmp_path_factory.mktemp("library")
    (library / "fees.py").write_text("FEE = 1\n")
    shop.project.write("pytest.ini", f"[pytest]\npythonpath = . {os.path.relpath(library, shop.project.root)}\n")
    assert shop.ask() == (PROVED, BOTH)
    assert shop.ask() == (PROVED, set())
    (library / "fees.py").write_text("FEE = 22\n")
    assert shop.ask() == (PROVED, BOTH)


def test_a_broken_link_among_the_packages_stops_no_proof(shop):
    for path in (".venv/lib/python3/site-packages/gone.pth", "node_modules/loop"):
        link = shop.project.root / path
        link.parent.mkdir(parents=True)
        link.symlink_to(link.name)
    assert shop.ask()[0] == PROVED


def test_another_variable_or_confinement_ends_every_finding(shop, monkeypatch):
    assert shop.ask(unconfined=True) == (PROVED, BOTH)
    monkeypatch.setenv("OLDPWD", "/elsewhere")
    assert shop.ask() == (PROVED, set())
    monkeypatch.setenv("SHOP_FEE", "5")
    assert shop.ask() == (PROVED, BOTH)


def test_a_catch_is_lost_when_a_helper_comes_to_hide_the_code(shop):
    shop.project.edit("shop.py", "return cents\n", "return 15\n")
    assert shop.ask()[0][0] != "proved"


def test_a_miss_is_forgotten_when_its_test_gets_stronger(shop):
    shop.project.edit("tests/test_shop.py", "== 10", "> 0")
    assert shop.ask()[0] == ["proved", "untested"]
    assert shop.ask() == (["proved", "untested"], set())
    shop.project.edit("tests/test_shop.py", "> 0", "> 9")
    assert shop.ask()[0] == PROVED


def test_finish_uses_what_prove_found(shop):
    shop.record.write_text("")
    shop.project.finish("T1", "T2")
    assert shop.record.read_text() == ""
    assert [entry["backing"]["status"] for entry in shop.project.entries("finalize_ok")] == PROVED


def test_the_gate_and_a_kept_proof_find_everything_out_again(shop, tmp_path):
    assert shop.ask(keep=tmp_path / "kept") == (PROVED, BOTH)
    shop.project.commit()
    assert shop.ask(auditor.gate, base="main") == (PROVED, BOTH)
