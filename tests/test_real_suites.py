"""Monorepos, flaky tests and tests that are red on main, and the cheats that each of them invites."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from sample import BAD_CODE, GOOD_CODE, LIST, NOW, PYTEST, Sample, writes_report

import auditor
from auditor.errors import UsageError
from auditor.judge.case_names import is_known_failure, whole_name
from auditor.model.config import Check
from auditor.model.run import Case

pytestmark = pytest.mark.slow

PASS = '<testcase classname="calc" name="adds"/>'
FAIL = '<testcase classname="calc" name="legacy"><failure/></testcase>'
MENDED = '<testcase classname="calc" name="legacy"/>'
KNOWN = 'known_failures = ["calc::legacy"]'
# The check reports what cases.txt holds, and exits as a runner would.
FROM_FILE = (
    "import sys; cases = open('cases.txt').read()\n"
    "open(sys.argv[1], 'w').write(f'<testsuite>{cases}</testsuite>'); sys.exit('<failure' in cases)"
)


def branch_off(project):
    project.commit()
    project.git("checkout", "-q", "-b", "work")
    project.commit()


def gate(project, **options):
    return auditor.gate(project.root, base="main", **options)


def reasons(report):
    assert report.decision == "block"
    return "\n".join(report.reasons)


def suite(project, cases, keys="", task="- [ ] T1 Add"):
    project.tasks(task, "- [ ] T2 More")
    project.write("cases.txt", cases)
    project.configure(more=keys, tests=FROM_FILE)
    branch_off(project)


def test_a_pytest_project_with_a_flaky_test_and_one_that_is_red_on_main(project, tmp_path):
    toggle = tmp_path / "toggle"
    project.tasks("- [ ] T1 Add")
    project.with_pytest(more="retries = 1")
    project.write("tests/test_tz.py", "def test_legacy():\n    assert 1 == 2\n")
    project.write(
        "tests/test_net.py",
        f"import pathlib, pytest\n@pytest.mark.parametrize('url', ['secret'])\ndef test_ping(url):\n"
        f"    toggle = pathlib.Path({str(toggle)!r})\n    failed_before = toggle.exists()\n"
        "    toggle.unlink() if failed_before else toggle.touch()\n    assert failed_before\n",
    )
    assert project.cli("init").returncode == 0
    branch_off(project)
    assert "1 test did not pass: tests/test_tz.py::test_legacy" in project.refusal("T1")
    assert "on this content was red: tests/test_tz.py::test_legacy" in project.cli("preflight").stdout
    assert "1 fails on main too: tests/test_tz.py::test_legacy" in reasons(gate(project))

    project.git("checkout", "-q", "main")
    project.edit("auditor.toml", "retries = 1", 'retries = 1\nknown_failures = ["tests/test_tz.py::test_legacy"]')
    project.commit()
    project.git("checkout", "-q", "-B", "work")
    closed = project.cli("finish", "T1")
    assert closed.returncode == 0
    assert "1 flaky test: tests/test_net.py::test_ping[secret]" in closed.stdout
    assert project.entries("run")[-1]["flaky"] == ["tests/test_net.py::test_ping"]
    assert "secret" not in json.dumps(project.entries())
    project.commit()
    page = project.cli("gate", "--base", "main", "--format", "markdown")
    assert page.returncode == 0
    assert "1 known failure: tests/test_tz.py::test_legacy" in page.stdout


def test_a_known_failure_hides_nothing_behind_stop_at_first_failure(project):
    project.tasks("- [ ] T1 Add")
    project.with_pytest()
    project.configure(more='known_failures = ["tests/test_a.py::TestOld::test_it"]', tests=[*PYTEST, "-x"])
    project.write("tests/test_a.py", "class TestOld:\n    def test_it(self):\n        assert 0\n")
    branch_off(project)
    project.write("calc.py", BAD_CODE)
    assert "1 test did not pass: tests/test_calc.py::test_add;" in project.refusal("T1")


@pytest.mark.parametrize(
    ("case", "name"),
    [
        (Case("tests.test_tz.TestA", "test_b[1]", "", "failed"), "tests/test_tz.py::TestA::test_b[1]"),
        (Case("src/a.test.ts", "cart > adds", "", "failed"), "src/a.test.ts::cart > adds"),
        (Case("cart adds", "cart adds", "src/a.test.ts", "failed"), "src/a.test.ts::cart adds"),
        (Case("test", "adds", "/x/src/a.test.ts", "failed", groups=["cart"]), "src/a.test.ts::cart::adds"),
        (Case("com.shop.CartTest", "adds", "", "failed"), "com.shop.CartTest::adds"),
    ],
)
def test_a_printed_name_can_be_pasted_and_a_part_of_it_cannot(case, name):
    files = {"tests/test_tz.py", "src/a.test.ts"}
    assert whole_name(case, files) == name
    assert is_known_failure(case, Check(["x"], known_failures=[name]), files)
    assert not is_known_failure(case, Check(["x"], known_failures=[name[:-1], name[1:]]), files)


@pytest.mark.parametrize("tick", ["x", " "])
def test_a_change_cannot_excuse_its_own_failure(project, tick):
    suite(project, PASS + MENDED)
    project.write("cases.txt", PASS + FAIL)
    project.configure(more=KNOWN, tests=FROM_FILE)
    assert "this change lists it, and it does not fail on main" in project.refusal("T1")
    project.edit(LIST, "[ ] T1", f"[{tick}] T1")
    assert "none of them fails on main" in reasons(gate(project))


def test_a_change_that_claims_nothing_may_list_what_the_base_fails(project):
    suite(project, PASS + FAIL)
    project.configure(more=KNOWN, tests=FROM_FILE)
    assert gate(project).decision == "pass"
    assert project.finish("T1").ok


def test_a_known_failure_that_passes_again_is_named(project):
    suite(project, PASS + MENDED, KNOWN)
    assert project.finish("T1").runs[0].passing_again == ["calc::legacy"]


def test_a_new_test_is_not_excused(project):
    suite(project, PASS, KNOWN)
    project.write("cases.txt", PASS + FAIL)
    assert "it is new in this change" in project.refusal("T1")
    assert "it is new in this change" in reasons(gate(project))


def test_a_tagged_test_is_not_excused_even_by_a_reused_pass(project):
    sibling = '<testcase classname="calc" name="legacy[utc]"/>'
    suite(project, sibling + FAIL, KNOWN, task="- [ ] T1 Mend (test: legacy)")
    assert project.finish("T2").ok
    assert "a task's tag names it" in project.refusal("T1")


def test_a_sealed_test_is_not_excused(project):
    project.write("calc.py", "")
    suite(project, PASS + FAIL, f'{KNOWN}\n[seal]\npaths = ["calc.py"]')
    assert project.cli("seal").returncode == 0
    assert "it is sealed" in project.refusal("T1")


def test_a_known_failure_does_not_excuse_a_crash(project):
    project.tasks("- [ ] T1 Add")
    project.configure(more=KNOWN, tests=writes_report(PASS + FAIL) + "; sys.exit(2)")
    assert "it exited 2" in project.refusal("T1")


@pytest.mark.parametrize(("exit_code", "flaky"), [(0, ["calc::legacy"]), (1, [])])
def test_the_runners_own_retry_counts_only_with_exit_0(project, exit_code, flaky):
    project.tasks("- [ ] T1 Add")
    project.configure(tests=writes_report(FAIL + MENDED) + f"; sys.exit({exit_code})")
    finished = project.finish("T1")
    assert finished.ok == (exit_code == 0)
    assert finished.runs[0].flaky == flaky


def test_a_test_that_is_gone_from_the_retry_has_not_passed(project, tmp_path):
    mark = tmp_path / "mark"
    code = (
        f"import os, sys; again = os.path.exists({str(mark)!r}); open({str(mark)!r}, 'w')\n"
        f"open(sys.argv[1], 'w').write('<testsuite>{PASS}' + ('' if again else '{FAIL}') + '</testsuite>')"
    )
    project.tasks("- [ ] T1 Add")
    project.configure(more="retries = 1", tests=code)
    assert "failed 2 times: 1 test did not pass: calc::legacy" in project.refusal("T1")


def test_an_edit_during_a_run_makes_it_void_and_not_red(project):
    project.tasks("- [ ] T1 Add")
    project.write("README.md", "")
    project.configure(more="retries = 2", tests="open('README.md', 'a').write('more')")
    project.commit()
    assert "was void" in project.refusal("T1")
    assert project.started() == ["tests"]
    project.write("README.md", "")
    assert auditor.preflight(project.root).notes == []


@pytest.fixture
def monorepo(project):
    project.tasks("- [ ] T1 A", "- [ ] T2 B", "- [ ] T3 C (check: web)", "- [ ] T4 D (test: absent)")
    project.configure('require = ["api", "web"]', api=FROM_FILE, web=FROM_FILE)
    for name in ("api", "web"):
        project.write(f"{name}/cases.txt", PASS)
        project.edit("auditor.toml", f"[checks.{name}]", f'[checks.{name}]\ncwd = "{name}"\npaths = ["{name}/**"]')
    branch_off(project)
    return project


def test_a_change_in_one_package_runs_only_its_check(monorepo):
    assert monorepo.finish("T1", now=NOW).ok
    monorepo.write("api/new.py", "")
    monorepo.write("README.md", "Docs")
    assert monorepo.finish("T2", now=NOW + 86_400_000).ok
    assert monorepo.started() == ["api", "web", "api"]
    monorepo.commit()
    report = gate(monorepo)
    assert report.decision == "pass"
    assert report.replayed == ["api"]
    assert 'check "web" was left out: the change touches none of its `paths`' in report.notes


@pytest.mark.parametrize("path", ["package-lock.json", "web/cases.txt"])
def test_an_uncovered_or_deleted_file_calls_for_the_check(monorepo, path):
    monorepo.write("package-lock.json", "{}")
    if path.startswith("web"):
        (monorepo.root / "package-lock.json").unlink()
        monorepo.git("mv", path, "api/moved.txt")
    assert gate(monorepo).left_out == []


def test_paths_never_excuses_a_tagged_check(monorepo):
    assert monorepo.finish("T1").ok
    monorepo.write("api/new.py", "")
    assert [run.reused for run in monorepo.finish("T3").runs] == [False, False]
    assert gate(monorepo).replayed == ["api", "web"]


def test_a_test_tag_is_still_replayed_when_nothing_is_touched(monorepo):
    monorepo.edit("specs/login/tasks.md", "[ ] T4", "[x] T4")
    assert 'no test whose name contains "absent" ran' in reasons(gate(monorepo, soft=True))


@pytest.mark.parametrize("tick", ["x", " "])
def test_a_change_cannot_narrow_its_own_paths(monorepo, tick):
    monorepo.write("web/cases.txt", FAIL)
    monorepo.edit("auditor.toml", '["web/**"]', '["nothing"]')
    monorepo.edit("auditor.toml", '["api/**"]', '["**"]')
    monorepo.edit("specs/login/tasks.md", "[ ] T1", f"[{tick}] T1")
    assert 'check "web" failed' in reasons(gate(monorepo))


def test_a_fresh_report_stands_in_for_the_replay(project):
    suite(project, PASS)
    project.write("out.xml", f"<testsuite>{PASS}</testsuite>")
    done = project.cli("gate", "--base", "main", "--junit", "tests=out.xml")
    assert done.returncode == 0
    assert "its result is taken from out.xml" in done.stdout
    assert project.started() == []


@pytest.mark.parametrize(
    ("cases", "fault"),
    [
        (PASS, "is stale"),
        (PASS, "is committed"),
        (PASS, "is missing"),
        ("", "is empty"),
        ('<testcase name="a"><skipped/></testcase>', "every test was skipped"),
        (FAIL + MENDED, "did not pass"),
    ],
)
def test_a_bad_report_blocks(project, cases, fault):
    suite(project, PASS)
    report = project.write("out.xml", f"<testsuite>{cases}</testsuite>")
    if fault == "is stale":
        os.utime(report, (1, 1))
    elif fault == "is committed":
        project.commit()
    elif fault == "is missing":
        report.unlink()
    assert fault in reasons(gate(project, junit={"tests": "out.xml"}))


def test_a_report_from_before_a_file_was_removed_is_stale(project):
    project.write("lib/needed.py", "")
    suite(project, PASS)
    report = project.write("out.xml", f"<testsuite>{PASS}</testsuite>")
    (project.root / "lib/needed.py").unlink()
    later_s = report.stat().st_mtime + 5
    os.utime(project.root / "lib", (later_s, later_s))
    assert "lib/needed.py was removed after it" in reasons(gate(project, junit={"tests": "out.xml"}))


def test_the_gate_names_what_a_change_did_to_the_config(project):
    suite(project, PASS)
    project.edit("auditor.toml", 'require = ["tests"]', "require = []")
    assert any("what differs: require" in note for note in gate(project).notes)


def test_no_report_stands_in_for_a_hidden_check(project):
    suite(project, PASS, "hidden = true")
    with pytest.raises(UsageError, match="is hidden"):
        gate(project, junit={"tests": "out.xml"})


def test_a_linked_work_tree_borrows_the_environment_and_tests_its_own_code(project, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project.root / ".venv"], check=True)
    site_packages = next(project.root.glob(".venv/lib/*/site-packages"))
    (site_packages / "editable.pth").write_text(str(project.root / "src"))
    project.write(".gitignore", ".venv/\n")
    project.write("src/calc.py", GOOD_CODE)
    project.tasks("- [ ] T1 Add")
    project.configure(tests=[".venv/bin/python", "-c", "import calc; assert calc.add(2, 3) == 5"])
    project.commit()
    project.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Sample(tmp_path / "linked")
    assert auditor.preflight(linked.root).ok
    linked.write("src/calc.py", BAD_CODE)
    assert "it exited 1" in linked.refusal("T1")
    linked.write("src/calc.py", GOOD_CODE)
    assert linked.finish("T1").ok


def test_a_program_that_was_built_in_the_main_work_tree_is_not_borrowed(project, tmp_path):
    project.write("build/bin/tests", "#!/bin/sh\n").chmod(0o755)
    project.write(".gitignore", "build/\n")
    project.tasks("- [ ] T1 Add")
    project.configure(tests=["build/bin/tests"])
    project.commit()
    project.git("worktree", "add", "-q", str(tmp_path / "linked"))
    assert "could not start" in Sample(tmp_path / "linked").refusal("T1")


def test_the_python_of_a_pre_commit_hook_does_not_run_the_check(project, tmp_path, monkeypatch):
    hook = Sample(tmp_path / "py_env-python3")
    hook.write("bin/python", "#!/bin/sh\nexit 1\n").chmod(0o755)
    monkeypatch.setenv("PRE_COMMIT", "1")
    monkeypatch.setenv("VIRTUAL_ENV", str(hook.root))
    monkeypatch.setenv("PATH", f"{hook.root}/bin:{os.path.dirname(sys.executable)}:{os.environ['PATH']}")
    project.tasks("- [ ] T1 Add")
    project.configure(tests=["python", "-c", "pass"])
    assert project.finish("T1").ok


@pytest.mark.parametrize("has_cache", [True, False])
def test_a_sandbox_has_a_private_cache_and_tmp(project, tmp_path, bubblewrap, has_cache):
    cache = tmp_path / "home/.cache"
    shutil.rmtree(cache, ignore_errors=True)
    if has_cache:
        (cache / "go-build").mkdir(parents=True)
    code = (
        "import os; cache = os.environ.get('XDG_CACHE_HOME') or os.path.expanduser('~/.cache')\n"
        "os.makedirs(cache + '/go-build/made'); open('/tmp/auditor-private', 'w')"
    )
    project.tasks("- [ ] T1 Add")
    project.configure(more="sandbox = true", tests=[sys.executable, "-c", code])
    assert project.finish("T1").ok
    assert not (cache / "go-build/made").exists()
    assert not os.path.exists("/tmp/auditor-private")


@pytest.mark.parametrize("key", ['cwd = "../x"', 'cwd = "/x"', "paths = []", "retries = -1", 'known_failures = "a"'])
def test_a_bad_key_is_named(project, key):
    project.configure(more=key, tests=["true"])
    with pytest.raises(UsageError, match=f"checks.tests.{key.split()[0]}"):
        project.audit()


def test_vitest_in_a_package_with_a_test_that_is_red_on_main(project, js_tools):
    tests = "import {test, describe} from 'vitest';\ntest('adds', () => {});\n"
    project.write("api/tz.test.js", tests + "describe('zones', () => { test('legacy', () => { throw 1; }); });\n")
    (project.root / "node_modules").symlink_to(js_tools)
    project.write(".gitignore", "node_modules\n")
    project.tasks("- [ ] T1 Add")
    vitest = ["../node_modules/.bin/vitest", "run", "--no-cache", "--reporter=junit", "--outputFile={junit}"]
    project.configure(more='cwd = "api"', tests=vitest)
    branch_off(project)
    assert gate(project).runs[0].fail_on_base == ["tz.test.js::zones > legacy"]
    project.configure(more='cwd = "api"\nknown_failures = ["tz.test.js::zones > legacy"]', tests=vitest)
    assert project.finish("T1").ok


def test_a_handed_report_may_lack_only_the_files_that_the_check_leaves_out(project, tmp_path):
    project.tasks("- [ ] T1 Add")
    project.with_pytest()
    project.write(".gitignore", "__pycache__")
    project.write("pytest.ini", "[pytest]\ntestpaths = tests\n")
    project.write("tests/test_more.py", "def test_more():\n    assert True\n")
    project.write("manual/test_by_hand.py", "def test_by_hand():\n    assert False\n")
    branch_off(project)

    def gate_with_shard(name):
        subprocess.run([*PYTEST[:-1], f"tests/{name}.py", f"--junitxml={tmp_path / name}.xml"], cwd=project.root)
        return gate(project, junit={"tests": tmp_path / "*.xml"})

    assert "lacks 1 test file of this check: tests/test_more.py" in reasons(gate_with_shard("test_calc"))
    assert gate_with_shard("test_more").decision == "pass"


def test_a_run_that_breaks_off_does_not_clear_the_files_that_a_report_lacks(project, tmp_path):
    project.tasks("- [ ] T1 Add")
    project.with_pytest()
    project.write(".gitignore", "__pycache__")
    project.write("tests/test_a.py", "def test_a():\n    raise KeyboardInterrupt\n")
    branch_off(project)
    shard = tmp_path / "shard.xml"
    shard.write_text('<testsuite><testcase classname="tests.test_calc" name="test_add"/></testsuite>')
    assert "lacks tests/test_a.py" in reasons(gate(project, junit={"tests": shard}))
    project.write("tests/test_a.py", "def test_a():\n    assert False\n")
    project.write("conftest.py", "def pytest_collection_finish():\n    raise KeyError\n")
    shard.touch()
    assert "lacks tests/test_a.py" in reasons(gate(project, junit={"tests": shard}))
