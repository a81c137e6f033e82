"""`prove` on projects as people lay them out, and on runs that go wrong."""

import os
import shutil
import site
import subprocess
import sys
import sysconfig

import pytest
from sample import PYTEST, Sample

import auditor

pytestmark = pytest.mark.slow

ON = 'require = ["tests"]\nprove = "on"'
OLD = "def price(cents):\n    return cents\n"
NEW = "def price(cents):\n    return cents + 5\n"
TEST = "from shop import price\n\ndef test_fee():\n    assert price(10) == 15\n"
TASK = "- [x] T1 Add a fee in `price()`"


def start_branch(project, ignored=""):
    project.write(".gitignore", f"__pycache__\n.venv\nnode_modules\n{ignored}\n")
    project.tasks("- [ ] T1 Later")
    project.commit()
    project.git("checkout", "-qb", "work")
    project.tasks(TASK)


def add_fee(project, path="shop.py", run=PYTEST, top="", more="", ignored="", old=OLD, new=NEW, test=TEST):
    project.configure(f"{ON}\n{top}", more, tests=run)
    project.write(path, old)
    start_branch(project, ignored)
    project.write(path, new)
    project.write("tests/test_shop.py", test)


def prove(project):
    """The backing of the first task. Every story also shows that the project is left as it was."""
    before = project.files()
    report = auditor.prove(root=project.root)
    assert project.files() == before
    return report.specs[0].tasks[0].backing


def assert_status(backing, status):
    assert backing.status == status, backing.reason


def make_environment(project):
    """A virtual environment that borrows our pytest. Gives its site-packages."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project.root / ".venv"], check=True)
    packages = os.path.relpath(sysconfig.get_path("purelib", vars={"base": project.root / ".venv"}), project.root)
    project.write(f"{packages}/borrowed.pth", "\n".join([*site.getsitepackages(), os.path.dirname(pytest.__path__[0])]))
    return packages


FINDER = """import sys, importlib.util
class Finder:
    def find_spec(self, name, path=None, target=None):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, {origin!r})
sys.meta_path.append(Finder())
"""


@pytest.mark.parametrize("path", ["src/shop/__init__.py", "src/shop.py"])
@pytest.mark.parametrize("install", ["editable by path", "editable by finder", "plain"])
def test_a_src_layout_is_tested_in_the_copy(project, path, install):
    add_fee(project, path, run=[".venv/bin/python", *PYTEST[1:]])
    packages = make_environment(project)
    if install == "editable by path":
        project.write(f"{packages}/shop.pth", str(project.root / "src"))
    elif install == "editable by finder":
        project.write(f"{packages}/shop_finder.py", FINDER.format(origin=str(project.root / path)))
        project.write(f"{packages}/shop.pth", "import shop_finder")
    else:
        project.write(f"{packages}/{path.removeprefix('src/')}", NEW)
    assert_status(prove(project), "proved")


def test_a_package_named_like_a_standard_one_does_not_hide_it(project):
    add_fee(project, "app/email/__init__.py", test="import email.utils\n" + TEST.replace("shop", "app.email"))
    assert_status(prove(project), "proved")


@pytest.mark.parametrize("path", ["_version.py", "generated/_version.py"])
def test_an_ignored_file_that_the_code_needs_comes_along(project, path):
    module = path.removesuffix(".py").replace("/", ".")
    imports = f"import {module}\n"
    add_fee(project, ignored=path.split("/")[0], old=imports + OLD, new=imports + NEW)
    project.write(path, "VERSION = 1\n")
    assert_status(prove(project), "proved")


BUILD = """const fs = require("fs");
fs.mkdirSync("dist", { recursive: true });
fs.copyFileSync("src/shop.js", "dist/shop.js");
"""
SPAWNING_TEST = """const { execFileSync } = require("node:child_process");
require("node:test")("fee", () => {
  require("node:assert").equal(String(execFileSync("node", ["dist/shop.js"])), "15\\n");
});
"""


@pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed")
def test_a_stale_dist_is_built_again_in_the_copy(project):
    old = "function price(cents) {\n  return cents;\n}\nconsole.log(price(10));\n"
    project.write("package.json", '{"scripts": {"build": "node build.js", "test": "node --test"}}')
    project.write("build.js", BUILD)
    project.write("src/shop.js", old)
    start_branch(project, "dist")
    project.write("dist/shop.js", old)
    project.write("src/shop.js", old.replace("return cents", "return cents + 5"))
    project.write("test/shop.test.js", SPAWNING_TEST)
    assert_status(prove(project), "proved")


def test_every_run_is_in_the_sandbox(project, bubblewrap, tmp_path):
    outside = tmp_path / "written-by-a-test"
    writes = f"import contextlib\nwith contextlib.suppress(OSError):\n    open({str(outside)!r}, 'w').close()\n"
    add_fee(project, run=[".venv/bin/python", *PYTEST[1:]], more="sandbox = true\nconfine = false", test=writes + TEST)
    make_environment(project)
    assert_status(prove(project), "proved")
    assert not outside.exists()


def test_a_hidden_check_is_never_used(project, tmp_path):
    hidden = Sample(tmp_path / "hidden")
    hidden.write("test_hidden.py", f"open({str(tmp_path / 'started')!r}, 'w').close()\n{TEST}")
    check = f"[checks.secret]\nhidden = true\nconfine = false\nrun = {[*PYTEST, str(hidden.root)]}"
    add_fee(project, more=check, test=TEST.replace("== 15", "> 0"))
    assert_status(prove(project), "untested")
    assert not (tmp_path / "started").exists()


@pytest.mark.parametrize(("claim", "statuses"), [("== 15", ["proved"]), ("> 0", ["untested", "unknown"])])
def test_an_old_body_whose_import_has_gone_fails_on_behaviour_or_not_at_all(project, claim, statuses):
    old = "import math\n\ndef price(cents):\n    return math.floor(cents)\n"
    add_fee(project, old=old, test=TEST.replace("== 15", claim))
    assert prove(project).status in statuses


def test_a_loop_that_never_ends_without_the_code_is_unknown(project):
    test = "from shop import price\n\ndef test_fee():\n    while not price(10):\n        pass\n"
    add_fee(project, top="prove_timeout_s = 4", old="", test=test)
    assert_status(prove(project), "unknown")


def test_a_file_that_does_not_parse_is_named(project):
    add_fee(project, new="def price(cents:\n    return cents +\n", test="def test_nothing():\n    assert 1\n")
    backing = prove(project)
    assert_status(backing, "unknown")
    assert "shop.py" in backing.reason


def test_a_runner_that_hangs_is_unknown(project):
    add_fee(project, more="timeout_s = 1", test=f"import time\ntime.sleep(600)\n{TEST}")
    backing = prove(project)
    assert_status(backing, "unknown")
    assert "timed out" in backing.reason


def test_running_out_of_time_is_said_in_the_first_line(project):
    add_fee(project, top="prove_timeout_s = 1", test=f"import time\ntime.sleep(600)\n{TEST}")
    first_line = project.cli("prove").stdout.splitlines()[0]
    assert "1 not checked" in first_line
    assert "time ran out" in first_line


def test_a_copy_that_cannot_be_made_is_unknown(project, bubblewrap, tmp_path):
    add_fee(project)
    project.write("large.bin", bytes(2_000_000))
    project.commit()
    small = Sample(tmp_path / "small").root
    under = ["bwrap", "--dev-bind", "/", "/", "--size", "1000000", "--tmpfs", small, "--setenv", "TMPDIR", small]
    backing = project.json("prove", under=under)["specs"][0]["tasks"][0]["backing"]
    assert backing["status"] == "unknown"
    assert "scratch copy could not be made" in backing["reason"]


def test_a_check_with_no_report_gets_one_note_with_the_cure(project):
    add_fee(project, run=PYTEST[:-1])
    output = project.cli("prove").stdout
    assert "1 not checked" in output
    assert output.count("have it write a JUnit report") == 1


def test_another_language_is_unknown_and_counts_as_work(project):
    add_fee(project, "shop.rb", old="", new="def price(cents) = cents + 5\n")
    (project.root / "tests/test_shop.py").unlink()
    backing = prove(project)
    assert_status(backing, "unknown")
    assert "shop.rb" in backing.reason


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "# 价格\n" + text.replace("cents", "分"),
        lambda text: ("# coding: gbk\n# 价格\n" + text).encode("gbk"),
    ],
    ids=["CRLF and BOM", "Chinese", "GBK"],
)
def test_sources_as_people_save_them(project, save):
    add_fee(project, old=save(OLD), new=save(NEW), test=save(TEST))
    assert_status(prove(project), "proved")


def test_other_line_endings_are_no_work(project):
    add_fee(project, new=OLD.replace("\n", "\r\n"))
    (project.root / "tests/test_shop.py").unlink()
    assert_status(prove(project), "contradicted")


def test_a_project_in_a_subfolder(project):
    inner = Sample(project.root / "services/商店 api")
    add_fee(inner)
    backing = prove(inner)
    assert_status(backing, "proved")
    assert backing.code[0].path == "shop.py"


def test_a_linked_work_tree(project, tmp_path):
    add_fee(project)
    project.commit()
    project.git("worktree", "add", "-qb", "agent", str(tmp_path / "linked"))
    before = project.files()
    assert_status(prove(Sample(tmp_path / "linked")), "proved")
    assert project.files() == before
