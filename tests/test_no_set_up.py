"""Real runners and package managers, with no config. checks/runners does the same with a fresh install of each."""

import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from test_no_run import branch
from test_prove_projects import make_environment

import auditor

pytestmark = pytest.mark.slow

TITLES = ["Add `double()`", "Add `triple()`"]
SCRIPT = "exports.double = (n) => n * 2;\nexports.triple = (n) => n * 3;\n"
JEST_TEST = 'describe("shop", () => test("doubles", () => { expect(require("../shop").double(2)).toBe(4) }))\n'
MOCHA_TEST = """const shop = require("../shop");
describe("shop", () => {
  it("doubles", () => require("assert").equal(shop.double(2), 4));
  it("starts", () => { shop.triple(2) });
});
"""
CODE = "def double(n):\n    return n * 2\n\ndef triple(n):\n    return n * 3\n"
CASE = """from {module} import TestCase
from shop import sums

class ShopTests(TestCase):
    def setUp(self):
        sums.triple(1)

    def test_double(self):
        for n in (1, 2):
            with self.subTest(n=n):
                self.assertEqual(sums.double(n), n + n)
"""
MANAGE = """import os, sys
from django.core.management import execute_from_command_line
if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
    execute_from_command_line(sys.argv)
"""
SETTINGS = 'INSTALLED_APPS = ["shop"]\nDATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}\n'


def package(script, **more):
    return {"package.json": json.dumps({"name": "shop", "scripts": {"test": script}, **more})}


def link_modules(project, js_tools):
    (project.root / "node_modules").symlink_to(js_tools)


def prove(project, before, after, titles=TITLES):
    branch(project, titles, {".gitignore": "__pycache__\nnode_modules\n.venv\n", **before}, after)
    return [task.backing for task in auditor.prove(root=project.root).specs[0].tasks]


def assert_statuses(backings, *statuses):
    assert [backing.status for backing in backings] == list(statuses), [backing.reason for backing in backings]


def first_run(project):
    project.tasks("- [ ] T1 One")
    project.cli("init")
    return project.json("run", "tests")


def environment_without_pytest(project, *packages):
    borrowed = project.root / make_environment(project) / "borrowed.pth"
    borrowed.unlink()
    for name in packages:
        (borrowed.parent / name).symlink_to(Path(find_spec(name).origin).parent)


@pytest.mark.parametrize(
    ("manager", "script", "test"),
    [("npm", "jest --watch", JEST_TEST), ("pnpm", "mocha --bail -R dot", MOCHA_TEST), ("yarn", "mocha", MOCHA_TEST)],
)
def test_a_script_is_run_by_its_own_package_manager(project, js_tools, monkeypatch, manager, script, test):
    link_modules(project, js_tools)
    monkeypatch.setenv("PATH", f"{js_tools / '.bin'}{os.pathsep}{os.environ['PATH']}")
    before = package(script, devEngines={"packageManager": {"name": manager}})
    never_ends = "setInterval(() => {}, 1000);\nrequire('net').createServer().listen(0, '127.0.0.1');\n"
    found = prove(project, before, {"shop.js": SCRIPT, "test/shop.test.js": never_ends + test})
    assert_statuses(found, "proved", "untested")
    assert found[0].tests == ["test/shop.test.js::shop > doubles"]
    assert f": {manager} " in project.cli("init").stdout
    assert project.json("run", "tests")["counts"]["passed"] >= 1


def test_a_jest_check_of_an_earlier_release_proves_though_it_has_no_report(project, js_tools):
    link_modules(project, js_tools)
    project.configure(tests=["npm", "test", "--", "--ci"])
    found = prove(project, package("jest"), {"shop.js": SCRIPT, "test/shop.test.js": JEST_TEST})
    assert_statuses(found, "proved", "untested")


def test_jests_own_report_tells_what_did_not_run_or_load(project, js_tools):
    link_modules(project, js_tools)
    project.write("package.json", package("jest")["package.json"])
    project.write("a.test.js", 'test("ok", () => {}); test.todo("todo"); test.failing("known", () => { throw 1 })')
    project.write("b.test.js", 'require("absent")')
    run = first_run(project)
    assert run["counts"] == {"passed": 1, "failed": 1, "skipped": 2}
    assert run["failed_tests"] == ["b.test.js"]


def test_a_task_for_mocha_tests_is_held_to_each_test(project, js_tools):
    link_modules(project, js_tools)
    before = {**package("mocha"), "shop.js": SCRIPT}
    [backing] = prove(project, before, {"test/shop.js": MOCHA_TEST}, ["Add tests in test/shop.js"])
    assert backing.reason.startswith("shop > starts has no assertion")


def test_unittest_needs_no_pytest(project):
    environment_without_pytest(project)
    after = {"shop/sums.py": CODE, "tests/test_sums.py": CASE.format(module="unittest")}
    found = prove(project, {}, after)
    assert_statuses(found, "proved", "untested")
    assert found[0].tests == ["tests/test_sums.py::ShopTests::test_double"]


def test_django_needs_no_pytest(project):
    environment_without_pytest(project, "django", "asgiref", "sqlparse")
    before = {"manage.py": MANAGE, "settings.py": SETTINGS, "shop/__init__.py": ""}
    found = prove(project, before, {"shop/sums.py": CODE, "shop/tests.py": CASE.format(module="django.test")})
    assert_statuses(found, "proved", "untested")
    assert "manage.py test" in project.cli("init").stdout
    assert project.json("run", "tests")["counts"]["passed"] == 1


OUTCOMES = """import unittest

class Outcomes(unittest.TestCase):
    def test_passes(self): pass
    def test_fails(self): self.fail("\\x1b[31m")
    def test_subtest(self):
        with self.subTest(): raise KeyError
    @unittest.skip("later")
    def test_skipped(self): pass
    @unittest.expectedFailure
    def test_expected(self): self.fail()

class Broken(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError
    def test_never(self): pass
"""


def test_each_outcome_of_unittest_is_reported(project):
    project.write("test_a.py", OUTCOMES)
    project.write("test_b.py", "import absent")
    run = first_run(project)
    assert run["counts"] == {"passed": 1, "failed": 4, "skipped": 2}
    assert "test_a.py::Outcomes::test_subtest" in run["failed_tests"]
    assert "test_b" in run["failed_tests"]


DOCTEST = ">>> from shop import double\n>>> double(2)\n4\n"


@pytest.mark.parametrize(
    ("flag", "after"),
    [
        ("--doctest-modules", {"shop.py": f'"""\n{DOCTEST}"""\n{CODE}'}),
        ("--doctest-glob=*.md", {"shop.py": CODE, "README.md": DOCTEST}),
    ],
)
def test_a_doctest_proves_though_every_test_file_has_been_tried(project, flag, after):
    make_environment(project)
    after = {**after, "test_shop.py": "import shop\ndef test_loads():\n    assert shop.double\n"}
    assert_statuses(prove(project, {"pytest.ini": f"[pytest]\naddopts = {flag}\n"}, after), "proved", "untested")


def test_a_new_doctest_is_more_than_a_comment(project):
    after = {"shop.py": f'"""\n{DOCTEST}"""\n{CODE}'}
    assert_statuses(prove(project, {"shop.py": CODE}, after, ["Add tests for `double()`"]), "unknown")


def test_uv_is_not_left_to_install(project, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    project.write("pyproject.toml", '[project]\nname = "shop"\nversion = "1"\ndependencies = ["pytest"]\n')
    project.write("uv.lock", "")
    project.write("test_a.py", "def test_a(): pass\n")
    assert "run `uv sync`" in first_run(project)["message"]
    assert not (project.root / ".venv").exists()


BROWSER_TESTS = {
    "Playwright": ("e2e/cart.spec.ts", 'import { test } from "./fixtures"\ntest("NAME", async ({ page }) => { go() })'),
    "Cypress": ("cypress/e2e/cart.cy.js", 'it("NAME", () => {\n  cy.visit("/").should("exist")\n})'),
}


@pytest.mark.parametrize("suite", BROWSER_TESTS)
def test_a_task_whose_only_test_needs_a_browser_says_so(project, js_tools, suite):
    link_modules(project, js_tools)
    scripts = {"test": "npm run unit && npm run e2e", "unit": "mocha", "e2e": "touch started; playwright test"}
    before = {**package("", scripts=scripts), "test/old.js": 'it("adds", () => require("assert").equal(2, 2))'}
    path, test = BROWSER_TESTS[suite]
    after = {"shop.js": SCRIPT, path: test.replace("NAME", "shows the doubled price")}
    found = prove(project, before, after, [*TITLES, f"Write a test in {path}"])
    assert_statuses(found, "unknown", "untested", "unknown")
    assert f"its only test seems to be the {suite} test {path}" in found[0].reason
    assert f"it is a {suite} test" in found[2].reason
    assert "no check starts the Playwright suite" in project.cli("init").stdout
    assert project.cli("run", "tests").returncode == 0
    assert not (project.root / "started").exists()


@pytest.mark.skipif(not shutil.which("go"), reason="Go is not installed")
def test_every_module_of_a_go_workspace_gets_a_check(project):
    project.write("go.work", 'go 1.18\r\nuse ./svc // the service\r\nuse (\r\n\t"./internal/core"\r\n)\r\n')
    for module in ("svc", "internal/core"):
        project.write(f"{module}/go.mod", f"module example.com/{module}\ngo 1.18\n")
    subprocess.run(["go", "list", "-m"], cwd=project.root, check=True, capture_output=True)
    project.cli("init")
    assert 'cwd = "internal/core"' in project.read("auditor.toml")
    assert 'paths = ["svc/**", "internal/core/**"]' in project.read("auditor.toml")


def test_a_runner_in_the_middle_of_a_script_keeps_its_settings(project, js_tools):
    link_modules(project, js_tools)
    before = package("TZ=Asia/Tokyo mocha --recursive spec && tsc")
    test = MOCHA_TEST.replace("4)", "4 + new Date().getTimezoneOffset() + 540)")
    titles = [*TITLES, "Run the mocha tests", "Run the e2e tests", "Run `npm run test:e2e`", "Run Cypress tests"]
    found = prove(project, before, {"shop.js": SCRIPT, "spec/shop.js": test}, titles)
    assert_statuses(found, "proved", "untested", "present", "unknown", "unknown", "unknown")
    assert "it runs only the mocha tests" in project.cli("prove", "T3").stdout
