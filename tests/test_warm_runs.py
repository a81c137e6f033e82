"""A runner starts once for many runs, and no run meets what another left behind."""

import json
import sys

import pytest
from sample import PYTEST, may_write
from test_prove_projects import NEW, OLD, ON, TEST, add_fee, assert_status, prove, start_branch

import auditor

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="runners stay warm only on Linux")]

WEAK_TEST = TEST.replace("== 15", "> 0")


@pytest.fixture
def starts(tmp_path_factory):
    """A file that gains a character with each start of the runner."""
    file = tmp_path_factory.mktemp("starts") / "starts.txt"
    file.touch()
    return file


def count_pytest_starts(project, starts, more=""):
    project.write("conftest.py", f"with open({str(starts)!r}, 'a') as file:\n    file.write('.')\n{more}")


def add_counted_fee(project, starts, conftest="", **how):
    count_pytest_starts(project, starts, conftest)
    add_fee(project, more=may_write(starts), **how)


def test_pytest_starts_once(project, starts):
    add_counted_fee(project, starts)
    assert_status(prove(project), "proved")
    assert starts.read_text() == "."


UNSAFE_TO_FORK = {
    "a thread": "import threading, time\nthreading.Thread(target=time.sleep, args=[99], daemon=True).start()\n",
    "a socket": "import socket\nSERVER = socket.create_server(('127.0.0.1', 0))\n",
    "an open file": "SETTINGS = open(__file__)\n",
    "shared memory": "import mmap\nSHARED = mmap.mmap(-1, 10)\n",
    "a process": "import os\nos.posix_spawnp('sleep', ['sleep', '99'], os.environ)\n",
}


@pytest.mark.parametrize("hazard", UNSAFE_TO_FORK)
def test_each_run_is_a_fresh_process_where_forks_would_share_something(project, starts, hazard):
    add_counted_fee(project, starts, UNSAFE_TO_FORK[hazard])
    assert_status(prove(project), "proved")
    assert starts.read_text() == "." * 6


def test_a_function_that_ran_on_import_is_taken_out_in_a_fresh_process(project):
    on_import = "\nTEN = price(10)\n"
    test = "import shop\n\ndef test_fee():\n    assert shop.TEN == 15\n"
    add_fee(project, old=OLD + on_import, new=NEW + on_import, test=test)
    assert_status(prove(project), "proved")


def test_a_fresh_run_without_the_code_is_never_compared_with_a_fork(project):
    """The test needs another file to be loaded, and a fresh run of its own file fails with any code."""
    on_import = "\nTEN = price(10)\nREADY = []\n"
    test = "import shop\n\ndef test_fee():\n    assert shop.READY\n"
    add_fee(project, old=OLD + on_import, new=NEW + on_import, test=test)
    project.write("tests/test_ready.py", "import shop\nshop.READY.append(1)\n")
    assert prove(project).status != "proved"


LEFT_BEHIND = {
    "in memory": ("SEEN", "SEEN.append(1)"),
    "in the copy": ("os.path.exists('mark')", "open('mark', 'w').close()"),
    "in the temporary folder": ("os.path.exists(TMP)", "open(TMP, 'w').close()"),
    "in the home folder": ("os.path.exists(HOME)", "open(HOME, 'w').close()"),
    "a process": ("is_locked()", "subprocess.Popen(['sleep', '99'], stdin=locked())"),
}
LEAVING_TEST = """\
import fcntl, os, subprocess, tempfile
from shop import price

SEEN = []
TMP = os.path.join(tempfile.gettempdir(), "mark")
HOME = os.path.expanduser("~/mark")

def locked():
    file = open(__file__)
    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    return file

def is_locked():
    try:
        locked().close()
    except OSError:
        return True
    return False

def test_fee():
    assert not {is_there}
    {leave}
    assert price(10) == 15
"""


@pytest.mark.parametrize("place", LEFT_BEHIND)
def test_no_fork_meets_what_another_left(project, place):
    is_there, leave = LEFT_BEHIND[place]
    add_fee(project, test=LEAVING_TEST.format(is_there=is_there, leave=leave))
    assert_status(prove(project), "proved")


def test_each_fork_finds_the_files_that_were_made_as_the_tests_loaded(project, starts):
    made = "import pathlib, tempfile\nDATA = pathlib.Path(tempfile.mkdtemp(), 'fee')\nDATA.write_text('15')\n"
    test = f"{made}from shop import price\n\ndef test_fee():\n    fee = DATA.read_text()\n    DATA.unlink()\n"
    add_counted_fee(project, starts, test=f"{test}    assert price(10) == int(fee)\n")
    assert_status(prove(project), "proved")
    assert starts.read_text() == "."


def test_a_test_that_fails_only_in_a_fork_still_proves(project):
    test = "import os\nfrom shop import price\n\nPID = os.getpid()\n\ndef test_fee():\n    assert os.getpid() == PID\n"
    add_fee(project, test=f"{test}    assert price(10) == 15\n")
    assert_status(prove(project), "proved")


PLUGINS = {
    "xdist": ["-p", "xdist.plugin", "-n", "2"],
    "coverage": ["-p", "pytest_cov", "--cov=shop", "--cov-fail-under=100"],
}


@pytest.mark.parametrize(("test", "status"), [(TEST, "proved"), (WEAK_TEST, "untested")])
@pytest.mark.parametrize("plugin", PLUGINS)
def test_a_check_with_a_plugin_is_forked_too(project, starts, plugin, test, status):
    add_counted_fee(project, starts, run=[*PYTEST, *PLUGINS[plugin]], test=test)
    assert_status(prove(project), status)
    assert starts.read_text() == "."


DJANGO_SETTINGS = """\
SECRET_KEY = "test"
INSTALLED_APPS = ["shop"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}
"""
DJANGO_MODEL = """\
from django.db import models

class Item(models.Model):
    cents = models.IntegerField()

    def price(self):
        return self.cents
"""
DJANGO_TEST = """\
from shop.models import Item

def test_fee(db):
    Item.objects.create(cents=10)
    assert Item.objects.get().price() == 15
"""


def test_each_fork_of_a_django_project_has_its_own_database(project, starts):
    project.write("settings.py", DJANGO_SETTINGS)
    project.write("shop/__init__.py", "")
    run = [*PYTEST, "-p", "pytest_django.plugin", "--ds=settings"]
    new = DJANGO_MODEL.replace("return self.cents", "return self.cents + 5")
    add_counted_fee(project, starts, path="shop/models.py", run=run, old=DJANGO_MODEL, new=new, test=DJANGO_TEST)
    assert_status(prove(project), "proved")
    assert starts.read_text() == "."


def test_a_hang_is_waited_for_once(project, tmp_path):
    waiting = "from shop import price\n\ndef test_waits():\n    while price(10) != 15:\n        pass\n"
    project.write("tests/test_shop_too.py", waiting)
    project.write("tests/test_elsewhere.py", waiting)
    add_fee(project, test=f"{waiting}    assert price(0)\n")
    backing = auditor.prove(root=project.root, keep=tmp_path / "kept").specs[0].tasks[0].backing
    assert_status(backing, "unknown")
    assert sum("exit code None" in run.read_text() for run in (tmp_path / "kept/runs").iterdir()) == 1


SCRIPT = (
    "const FEE = {fee};\nfunction price(cents) {{\n  return cents + FEE + {more};\n}}\nmodule.exports = {{ price }};\n"
)
JEST = ["node_modules/.bin/jest"]
VITEST = ["node_modules/.bin/vitest", "run", "--reporter=junit", "--outputFile={junit}"]
RUNNERS = {"jest": JEST, "vitest": VITEST, "npm and jest": ["npm", "test"]}


def add_fee_in_javascript(project, js_tools, starts, runner, new, body):
    counting = f"require('node:fs').appendFileSync({json.dumps(str(starts))}, '.');\n"
    (project.root / "node_modules").symlink_to(js_tools)
    project.write("package.json", '{"scripts": {"test": "jest"}}')
    if runner == "vitest":
        project.write("vitest.config.cjs", f"{counting}module.exports = {{ test: {{ globals: true }} }};\n")
        source = SCRIPT.replace("module.exports = ", "export ")
        imports = 'import { price } from "./shop.js";\nimport fs from "node:fs";\n'
    else:
        once = f"if (!globalThis.process.counted) {counting}globalThis.process.counted = true;\n"
        project.write("jest.config.js", f"{once}module.exports = {{}};\n")
        source = SCRIPT
        imports = 'const { price } = require("./shop.js");\nconst fs = require("node:fs");\n'
    project.configure(ON, may_write(starts), tests=RUNNERS[runner])
    project.write("shop.js", source.format(fee=0, more=0))
    project.write("other.test.js", 'test("other", () => { throw new Error("it cannot load the code"); });\n')
    project.write("basket.test.js", f'{imports}test("free", () => {{ expect(price(1)).toBeTruthy(); }});\n')
    start_branch(project)
    project.write("shop.js", source.format(**new))
    project.write("shop.test.js", f'{imports}test("fee", () => {{ {body} }});\n')
    project.tasks("- [x] T1 Add a fee to shop.js")


@pytest.mark.parametrize("new", [{"fee": 0, "more": 5}, {"fee": 5, "more": 0}], ids=["a function", "a constant"])
@pytest.mark.parametrize("runner", RUNNERS)
def test_a_javascript_runner_starts_once_and_each_run_has_new_globals(project, js_tools, starts, runner, new):
    body = "expect(globalThis.seen).toBeUndefined(); globalThis.seen = true; expect(price(10)).toBe(15);"
    add_fee_in_javascript(project, js_tools, starts, runner, new, body)
    assert_status(prove(project), "proved")
    assert starts.read_text() == "."


@pytest.mark.parametrize("runner", ["jest", "vitest"])
def test_a_javascript_test_that_cannot_load_the_code_is_not_run(project, js_tools, starts, runner):
    add_fee_in_javascript(project, js_tools, starts, runner, {"fee": 0, "more": 5}, "expect(price(1)).toBeTruthy();")
    project.write("cart.js", "module.exports = require('./shop.js');\n")
    project.write("till.test.js", "require('./cart.js');\ntest('loads', () => { expect([]).toHaveLength(0); });\n")
    project.git("add", "cart.js", "till.test.js")
    project.git("commit", "-qm", "before the change")
    report = auditor.prove(root=project.root, base="HEAD")
    assert_status(report.specs[0].tasks[0].backing, "untested")
    assert report.proving.red == []


def test_a_spy_that_a_failing_jest_test_leaves_on_node_spoils_no_later_run(project, js_tools, starts):
    body = """
      expect(jest.isMockFunction(fs.rmdirSync)).toBe(false);
      const spy = jest.spyOn(fs, "rmdirSync");
      expect(price(10)).toBe(15);
      spy.mockRestore();"""
    add_fee_in_javascript(project, js_tools, starts, "jest", {"fee": 0, "more": 5}, body)
    assert_status(prove(project), "proved")


def test_a_changed_helper_that_looks_like_a_test_file_is_no_crash(project, js_tools, starts):
    add_fee_in_javascript(project, js_tools, starts, "jest", {"fee": 0, "more": 0}, "expect(price(10)).toBe(15);")
    project.git("add", "shop.test.js")
    project.git("commit", "-qm", "The test comes first")
    project.write("shop.js", SCRIPT.format(fee=0, more=5))
    project.write("test/cases.js", "module.exports = [10];\n")
    assert_status(auditor.prove(root=project.root, base="HEAD").specs[0].tasks[0].backing, "proved")


def test_code_is_not_untested_when_jest_finds_no_test_in_the_copy(project, js_tools, starts):
    add_fee_in_javascript(project, js_tools, starts, "jest", {"fee": 0, "more": 5}, "expect(price(10)).toBe(15);")
    project.write("jest.config.js", "module.exports = { testPathIgnorePatterns: ['/auditor-prove-'] };\n")
    (project.root / "basket.test.js").unlink()
    assert_status(prove(project), "unknown")
