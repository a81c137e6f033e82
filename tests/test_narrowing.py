"""The one runner, asked for only some of a check's tests."""

import shutil

import pytest
from sample import PYTEST, writes_report

import auditor
from auditor.act.check_process import run_check
from auditor.act.test_runners.shape import Selection
from auditor.model.config import Check

pytestmark = pytest.mark.slow


def run(folder, argv, only=None):
    return run_check(Check(argv), folder.root, [], lambda: None, only)


def statuses(result):
    return {case.name: case.status for case in result.cases}


@pytest.fixture
def suite(folder):
    folder.write("tests/test_a.py", "def test_fails(): assert 0\nclass TestB:\n    def test_in_class(self): pass\n")
    folder.write("tests/test_b.py", "import pytest\n@pytest.mark.parametrize('n', ['a::b', 2])\ndef test_n(n): pass\n")
    return folder


@pytest.mark.parametrize("paths", [[], ["tests"], ["tests/test_a.py", "tests/test_b.py"]])
def test_pytest_runs_only_the_chosen_file_whatever_paths_the_check_names(suite, paths):
    result = run(suite, [*PYTEST, *paths], Selection(["tests/test_b.py"]))
    assert statuses(result) == {"test_n[a::b]": "passed", "test_n[2]": "passed"}


def test_pytest_runs_only_the_chosen_tests(suite):
    chosen = [case for case in run(suite, PYTEST).cases if case.name in ("test_in_class", "test_n[a::b]")]
    assert set(statuses(run(suite, PYTEST, Selection(cases=chosen)))) == {"test_in_class", "test_n[a::b]"}


def test_a_chosen_file_outside_the_check_does_not_run(suite):
    assert run(suite, [*PYTEST, "tests/test_a.py"], Selection(["tests/test_b.py"])).cases == []


def test_a_selection_goes_on_past_failures_and_files_that_cannot_load(suite):
    suite.write("tests/test_0.py", "import not_written_yet\n")
    assert statuses(run(suite, [*PYTEST, "-x"], Selection()))["test_n[2]"] == "passed"


def test_a_pytest_that_a_test_starts_is_not_narrowed(folder):
    folder.write("inner/check_inner.py", "def test_inner(): pass\n")
    starts_pytest = "subprocess.run([sys.executable, '-m', 'pytest', 'inner/check_inner.py'], check=True)"
    folder.write("test_outer.py", f"import subprocess, sys\ndef test_outer(): {starts_pytest}\n")
    assert statuses(run(folder, PYTEST, Selection(["test_outer.py"]))) == {"test_outer": "passed"}


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_node_runs_only_the_chosen_file(folder):
    for name in "ab":
        folder.write(f"test/{name}.test.js", f"require('node:test')('{name}', () => {{}});")
    argv = ["node", "--test", "--test-reporter", "junit", "--test-reporter-destination={junit}", "test/"]
    assert statuses(run(folder, argv, Selection(["test/b.test.js"]))) == {"b": "passed"}


@pytest.mark.parametrize("pattern", ["**/TEST-*.xml", "out/[id]/*.xml", "out/**", "out/[id]/TEST-a.xml"])
def test_reports_are_found_by_the_globs_of_the_rest_of_the_config(folder, pattern):
    folder.write("out/[id]/TEST-a.xml", "")
    folder.tasks("- [ ] T1 A")
    check = writes_report('<testcase name="a"/>').replace("sys.argv[1]", "'out/[id]/TEST-a.xml'")
    folder.configure(more=f'junit = "{pattern}"', tests=check)
    assert auditor.run("tests", root=folder.root).outcome == "passed"


@pytest.mark.parametrize("is_for_a_proof", [True, False])
def test_vitest_prints_its_failures_except_in_a_proof(folder, js_tools, is_for_a_proof):
    (folder.root / "node_modules").symlink_to(js_tools)
    folder.write("a.test.mjs", "import { test } from 'vitest';\ntest('sum', () => { throw Error('wrong sum') });\n")
    argv = ["node_modules/.bin/vitest", "run", "--reporter=default", "--reporter=junit", "--outputFile.junit={junit}"]
    result = run(folder, argv, Selection(["a.test.mjs"], needs_cases=is_for_a_proof))
    assert statuses(result) == {"sum": "failed"}
    assert ("wrong sum" in result.output.text) != is_for_a_proof
