"""What counts as a passed test, held to reports that real runners wrote."""

import json
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample import FIXTURES, PYTEST, writes_report

from auditor.commands.repro.judge import Side, judge_after
from auditor.judge.runs import stand_in, why_no_pass, why_test_is_no_pass
from auditor.judge.sealed_tests import missing_sealed_tests, name_sealed_tests
from auditor.model.run import Case, Run
from auditor.read.files import Unreadable
from auditor.read.runner_report import read_cases

pytestmark = pytest.mark.slow

REPORTS = FIXTURES / "reports"
needs_node = pytest.mark.skipif(not shutil.which("npm"), reason="Node is not installed")

# For each report: the tests that passed, and those that failed. The rest are skipped.
NODE_PASSED = {"passes", "works", "empty group", "child"}
OUTCOMES = {
    "pytest": ({"test_passes", "test_passes_unexpectedly", "test_inner[1]"}, {"test_fails", "test_aborted"}),
    "node-20": ({*NODE_PASSED, "inside todo"}, {"fails", "aborted", "/project/unloadable.test.js"}),
    "node-26": (NODE_PASSED, {"fails", "aborted", "unloadable.test.js"}),
    "vitest": ({"passes", "expected to fail", "account > works"}, {"fails", "aborted"}),
    "jest": ({"passes", "account works"}, {"fails", "aborted"}),
    "gotestsum": ({"TestPasses", "TestSomeSkipped", "TestSomeSkipped/two"}, {"TestFails", "TestAborted"}),
    "nextest": ({"passes", "login_page_title", "expected_to_fail", "flaky"}, {"fails", "aborted"}),
    "ctest": ({"passes", "expected_to_fail"}, {"fails", "aborted"}),
    "googletest": ({"Passes"}, {"Fails", "Aborted"}),
    "surefire": ({"passes", "flaky"}, {"fails", "aborted"}),
}


def cases_of(runner):
    return read_cases([REPORTS / f"{runner}.xml"], REPORTS)


def case_of(runner, name):
    return next(case for case in cases_of(runner) if case.name == name)


def read_report(folder, content):
    return read_cases([folder.write("report.xml", content)], folder.root)


def passed_run(cases):
    return Run({"outcome": "passed", "check": "tests"}, "passed", cases)


def replay_without_failures(project, runner):
    """A check that exits 0 and writes the runner's real report, less the tests that made the run fail."""
    code = f"""
import sys
from xml.etree import ElementTree
report = ElementTree.parse({str(REPORTS / f"{runner}.xml")!r})
for parent in list(report.iter()):
    for case in parent.findall("testcase"):
        if case.get("name").strip() in {sorted(OUTCOMES[runner][1])!r}:
            parent.remove(case)
    for total in ("tests", "failures", "errors"):
        parent.attrib.pop(total, None)
report.write(sys.argv[1])
"""
    project.configure(tests=code)


@pytest.mark.parametrize("runner", OUTCOMES)
def test_each_outcome_is_read(runner):
    passed, failed = OUTCOMES[runner]
    cases = cases_of(runner)
    assert len(cases) == (REPORTS / f"{runner}.xml").read_text(encoding="utf-8").count("<testcase ")
    assert {case.name for case in cases if case.status == "passed"} == passed
    assert {case.name for case in cases if case.status == "failed"} == failed


@pytest.mark.parametrize("runner", OUTCOMES)
def test_cases_come_back_whole_from_the_cache(runner):
    cases = cases_of(runner)
    assert [Case(*fields) for fields in json.loads(json.dumps(cases))] == cases


@pytest.mark.parametrize(
    ("runner", "ran", "did_not_run"),
    [
        ("pytest", "test_passes", "test_expected_to_fail"),
        ("ctest", "passes", "disabled"),
        ("googletest", "Passes", "Disabled"),
        ("node-20", "passes", "todo that fails"),
        ("node-20", "login::works", "logout::works"),
        ("node-26", "account::login::works", "account::logout::works"),
        ("node-26", "child", "empty.test.js"),
        ("vitest", "works", "todo"),
        ("jest", "passes", "todo"),
        ("jest", "works", "expected to fail"),
        ("gotestsum", "TestSomeSkipped", "TestAllSkipped"),
        ("surefire", "flaky", "disabled"),
    ],
)
def test_only_a_test_that_ran_closes_its_task(project, runner, ran, did_not_run):
    project.tasks(f"- [ ] T1 A (test: {ran})", f"- [ ] T2 B (test: {did_not_run})")
    replay_without_failures(project, runner)
    done = project.cli("finish", "T1", "T2")
    assert "was skipped" in done.stdout
    assert project.states() == {"T1": "closed", "T2": "open"}


@pytest.mark.parametrize(
    ("runner", "name", "full_name", "groups"),
    [
        ("pytest", "test_inner[1]", "test_states.TestGroup::test_inner[1]", ["pytest", "test_states.TestGroup"]),
        ("node-20", "works", "test::works", ["account", "login"]),
        ("node-26", "works", "account.login::works", ["account", "login"]),
        ("vitest", "passes", "states.test.js::passes", ["states.test.js"]),
        ("surefire", "passes", "StatesTest::passes", ["StatesTest"]),
    ],
)
def test_a_case_keeps_its_groups_beside_the_name_that_logs_hold(runner, name, full_name, groups):
    case = case_of(runner, name)
    assert case.full_name == full_name
    assert case.groups == groups


def test_a_case_keeps_its_file_duration_and_failure_type():
    case = case_of("node-26", "aborted")
    assert case.file == "/project/states.test.js"
    assert case.duration_s == 0.011593
    assert case.failure_type == "testTimeoutFailure"


@pytest.mark.parametrize("runner", ["nextest", "surefire"])
def test_retries_are_attempts(runner):
    assert case_of(runner, "passes").attempts == ["passed"]
    assert case_of(runner, "flaky").attempts == ["failed", "passed"]
    assert case_of(runner, "fails").attempts == ["failed", "failed"]


def test_a_test_that_is_listed_twice_is_one_case_with_two_attempts(folder):
    tries = '<testcase name="a" time="1"><failure/></testcase><testcase name="a" time="1,000.5"/>'
    [case] = read_report(folder, f"<testsuite>{tries}</testsuite>")
    assert case.status == "failed"
    assert case.attempts == ["failed", "passed"]
    assert case.duration_s == 1001.5


@pytest.mark.parametrize("time", ["", "soon", "nan", "inf", "-1"])
def test_a_time_that_is_no_duration_is_left_out(folder, time):
    [case] = read_report(folder, f'<testsuite><testcase name="a" time="{time}"/></testsuite>')
    assert case.duration_s is None


@pytest.mark.parametrize(
    ("cases", "reason"),
    [
        ('<testcase name="a" status="disabled"/>', "every test was skipped"),
        ('<testcase name="a" status="untested"/>', "every test was skipped"),
        ('<testcase name="a" status="run" result="skipped"/>', "every test was skipped"),
        ('<testcase name="a" status="FAILED"/>', "1 test did not pass: a"),
        ('<testcase name="a"/><error message="set-up failed"/>', "1 test did not pass: the suite"),
    ],
)
def test_a_report_that_shows_no_clean_pass_closes_nothing(project, cases, reason):
    project.tasks("- [ ] T1 A")
    project.configure(tests=writes_report(cases))
    assert reason in project.refusal("T1")


def test_pytest_exit_in_a_test_is_no_pass(project):
    project.tasks("- [ ] T1 A")
    project.with_pytest()
    project.write("tests/test_exit.py", "import pytest\ndef test_exits(): pytest.exit('enough', returncode=0)\n")
    done = project.cli("finish", "T1")
    assert done.returncode == 1
    assert "it exited 0, but" in done.stdout


def test_the_report_alone_shows_pytest_exit_in_a_test():
    with pytest.raises(Unreadable, match="the run was cut short"):
        cases_of("pytest-exit")


EXIT_IN_A_FIXTURE = """
import pytest
@pytest.fixture
def database(): pytest.exit("no database", returncode=0)
def test_query(database): assert False
"""


@pytest.mark.parametrize("colour", ["no", "yes"])
def test_the_output_shows_pytest_exit_in_a_fixture(folder, colour):
    folder.with_pytest()
    folder.write("tests/test_exit.py", EXIT_IN_A_FIXTURE)
    argv = [*(word.replace("{junit}", "report.xml") for word in PYTEST), f"--color={colour}"]
    done = subprocess.run(argv, cwd=folder.root, capture_output=True, text=True, check=True)
    cases = read_cases([folder.root / "report.xml"], folder.root)
    assert why_no_pass(0, cases, None, [], done.stdout) == "it exited 0, but pytest.exit() stopped the tests early"


@pytest.mark.parametrize("escape", ["\x1b", "&#27;", "&#x1B;"])
def test_a_green_report_with_colour_codes_closes_its_task(project, escape):
    project.tasks("- [ ] T1 A (test: login)")
    project.configure(tests=writes_report(f'<testcase name="login"><system-out>{escape}[32mok</system-out></testcase>'))
    assert project.cli("finish", "T1").returncode == 0


def test_no_bytes_in_a_tests_output_change_its_outcome(folder):
    @given(st.binary().map(lambda data: data.translate(None, b"<&]")))
    def check(output):
        report = '<testsuite><testcase name="登录"><system-out>%b</system-out></testcase></testsuite>'.encode() % output
        [case] = read_report(folder, report)
        assert case.name == "登录"
        assert case.status == "passed"

    check()


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "is not JUnit XML"),
        ('<testsuite><testcase name="a"/>\x1b', "is not JUnit XML"),
        ("<testng-results/>", "report.xml starts with neither"),
        ("<testsuite>" * 200 + "</testsuite>" * 200, "more than 100 deep"),
    ],
    ids=["empty", "cut off", "another format", "too deep"],
)
def test_what_is_no_report_is_refused(folder, content, reason):
    with pytest.raises(Unreadable, match=reason):
        read_report(folder, content)


def test_the_surefire_pattern_leaves_other_xml_out(project):
    project.tasks("- [ ] T1 A")
    code = (
        "open('TEST-A.xml', 'w').write('<testsuite><testcase name=\"a\"/></testsuite>');"
        "open('testng-results.xml', 'w').write('<testng-results/>')"
    )
    project.configure(more='junit = "TEST-*.xml"', tests=[sys.executable, "-c", code])
    assert project.cli("finish", "T1").returncode == 0


def test_the_test_that_stands_in_is_known():
    cases = cases_of("nextest")
    assert stand_in("login", cases).name == "login_page_title"
    assert stand_in("login_page_title", cases) is None
    assert stand_in("logout", cases) is None


@pytest.mark.parametrize(
    "name", ["login", "tests::login", "login[a]", "login()", "login/0", "DISABLED_login", "TestA/login", "Suite.login"]
)
def test_nothing_stands_in_for_a_skipped_test_of_that_name(name):
    cases = [Case("", name, "", "skipped"), Case("", "login_page_title", "", "passed")]
    assert stand_in("login", cases) is None
    assert why_test_is_no_pass("login", cases) == f"the test {name} was skipped"


def namesakes(login, logout):
    return [
        Case("test", "works", "", login, failure="wrong sum", groups=["login"]),
        Case("test", "works", "", logout, groups=["logout"]),
    ]


def test_a_namesake_does_not_pass_for_a_sealed_test():
    sealed = name_sealed_tests(["a.test.js"], {"tests": passed_run(namesakes("failed", "passed"))})
    seal = {"sealed_tests": sealed.names, "uncollected": sealed.uncollected}
    assert list(missing_sealed_tests(seal, {"tests": passed_run(namesakes("passed", "passed"))})) == []
    [reason] = missing_sealed_tests(seal, {"tests": passed_run(namesakes("skipped", "passed"))})
    assert "1 sealed test was skipped" in reason


def test_a_namesake_does_not_pass_for_the_test_that_showed_a_bug():
    before = Side(None, 1, "failed", namesakes("failed", "passed"), expects_report=True)
    fixed = Side(None, cases=namesakes("passed", "passed"), expects_report=True)
    skipped = Side(None, cases=namesakes("skipped", "passed"), expects_report=True)
    assert judge_after(before, fixed, "wrong sum")[0] == "verified"
    assert judge_after(before, skipped, "wrong sum")[0] == "unverified"


@pytest.mark.parametrize("runner", ["node-20", "node-26"])
def test_a_seal_names_node_tests_and_the_files_that_gave_none(runner):
    files = ["states.test.js", "empty.test.js", "unloadable.test.js"]
    sealed = name_sealed_tests(files, {"tests": passed_run(cases_of(runner))})
    assert "test::#3f4f62558cce" in sealed.names["tests"]
    assert sealed.expected_to_fail == ["test::todo that fails"]
    assert sealed.uncollected == {"empty.test.js": "tests", "unloadable.test.js": "tests"}


NODE_TESTS = """
const { test, describe } = require("node:test");
test("adds", () => {});
test("divides", { todo: true }, () => { throw new Error("not yet"); });
describe("login", () => { test("works", () => {}); });
describe("logout", () => { test.skip("works", () => {}); });
"""


@needs_node
@pytest.mark.parametrize("script", ["node --test", "node --test test/*.test.js"])
def test_from_init_to_a_closed_task_with_node(project, script):
    project.write("package.json", json.dumps({"scripts": {"test": script}}))
    project.write("test/a.test.js", NODE_TESTS)
    project.tasks(
        "- [ ] T1 A (test: adds)",
        "- [ ] T2 B (test: divides)",
        "- [ ] T3 C (test: login::works)",
        "- [ ] T4 D (test: logout::works)",
    )
    project.cli("init")
    project.edit("auditor.toml", 'prove = "on"', 'prove = "off"')  # or the new skips would refuse every task
    project.cli("finish", "T1", "T2", "T3", "T4")
    assert project.states() == {"T1": "closed", "T2": "open", "T3": "closed", "T4": "open"}


@needs_node
def test_a_sealed_node_todo_that_fails_has_to_pass(project):
    project.write("package.json", json.dumps({"scripts": {"test": "node --test"}}))
    project.write("test/a.test.js", 'require("node:test").todo("divides", () => { throw new Error("not yet"); });')
    project.write("test/b.test.js", 'require("node:test").test("adds", () => {});')
    project.tasks("- [ ] T1 A")
    project.cli("init")
    project.write("auditor.toml", project.read("auditor.toml") + '[seal]\npaths = ["test/"]\n')
    assert project.json("seal")["uncollected"] == []
    assert "is expected to fail: test::divides" in project.refusal("T1")


ONE_PASS = '<testcase classname="c" name="a"/>'
JEST_TOTALS = {"numTotalTests": 0, "numFailedTests": 0, "numFailedTestSuites": 0, "testResults": []}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f'<testsuite tests="1" failures="1">{ONE_PASS}</testsuite>', "counts a failure, and lists none"),
        (f'<testsuites><testsuite errors="2">{ONE_PASS}</testsuite></testsuites>', "counts a failure"),
        (f'<testsuites tests="3"><testsuite>{ONE_PASS}</testsuite></testsuites>', "counts 3 tests, and lists 1"),
        (json.dumps(JEST_TOTALS | {"numTotalTests": 2}), "counts 2 tests, and lists 0"),
        (json.dumps(JEST_TOTALS | {"numFailedTestSuites": 1}), "counts a failure"),
        (json.dumps(JEST_TOTALS | {"wasInterrupted": True}), "interrupted"),
        ('{"stats": {"tests": 0, "failures": 1}, "passes": [], "pending": [], "failures": []}', "counts a failure"),
        ('{"testResults": [3]}', "not the JSON report of jest or mocha"),
        ('\ufeff {"tests": ', "not the JSON report of jest or mocha"),
    ],
)
def test_a_report_that_contradicts_itself_is_refused(folder, content, cause):
    with pytest.raises(Unreadable, match=cause):
        read_report(folder, content)


@pytest.mark.parametrize(
    "content",
    [
        f'<testsuite name="pytest" tests="4">{ONE_PASS}</testsuite>',
        f'<testsuites tests="2" skipped="1"><testsuite tests="2">{ONE_PASS}</testsuite></testsuites>',
        f'<testsuite tests="many" failures="">{ONE_PASS}</testsuite>',
    ],
)
def test_subtests_and_skips_may_be_counted_and_not_listed(folder, content):
    assert [case.status for case in read_report(folder, content)] == ["passed"]
