"""`prove` on Go projects, with the real `go`."""

import shutil

import pytest
from go_tools import go_cache, needs_go  # noqa: F401

import auditor
from auditor.act.check_process import run_check
from auditor.act.test_runners.shape import Selection
from auditor.model.config import Check

pytestmark = [pytest.mark.slow, needs_go]
needs_gotestsum = pytest.mark.skipif(not shutil.which("gotestsum"), reason="gotestsum is not installed")

GO_TEST = ["go", "test", "-failfast", "./..."]
GOTESTSUM = ["gotestsum", "--junitfile", "{junit}", "--", "-count=1", "./..."]
MODULE = "module example.com/shop\n\ngo 1.18\n"
OLD = "package shop\n\nfunc Price(cents int) int { return cents }\n"
NEW = "package shop\n\nfunc Price(cents int) int { return cents + 5 }\n"
FEE_TEST = 'func TestFee(t *testing.T) { if Price(10) != 15 { t.Error("no fee") } }'
FEE_TASK = "Add a fee in `Price()`"


def go_tests(*functions, package="shop", imports=()):
    lines = [f"package {package}", *(f'import "{path}"' for path in ("testing", *imports)), *functions]
    return "\n".join(lines) + "\n"


def prove(project, before, after, *tasks, run=GO_TEST, more=""):
    """The backing of each task. Every story also shows that the project is left as it was."""
    project.configure('require = ["tests"]\nprove = "on"', more, tests=run)
    for path, content in {"go.mod": MODULE, **before}.items():
        project.write(path, content)
    project.tasks("- [ ] T1 Later")
    project.commit()
    project.git("checkout", "-qb", "work")
    project.tasks(*(f"- [x] T{number} {task}" for number, task in enumerate(tasks, 1)))
    for path, content in after.items():
        project.write(path, content)
    files = project.files()
    report = auditor.prove(root=project.root)
    assert project.files() == files
    return [task.backing for task in report.specs[0].tasks]


def assert_backing(backing, status, words=""):
    assert backing.status == status, backing.reason
    assert words in backing.reason


@pytest.mark.parametrize("run", [GO_TEST, pytest.param(GOTESTSUM, marks=needs_gotestsum)])
def test_each_task_gets_its_own_status(project, run):
    rules = """package rules
import "errors"
func Parse(text string) ([]string, error) { return []string{text}, nil }
func Unused(text string) string { return text + text }
func Export() error { return errors.New("not implemented") }
"""
    parse_test = 'func TestParse(t *testing.T) { if _, err := Parse("a"); err != nil { t.Fatal(err) } }'
    after = {
        "shop.go": NEW,
        "shop_test.go": go_tests(FEE_TEST),
        "rules/rules.go": rules,
        "rules/rules_test.go": go_tests(parse_test, package="rules"),
    }
    tasks = [FEE_TASK, "Implement `Parse()`", "Implement `Unused()`", "Implement `Export()`"]
    fee, parse, unused, export = prove(project, {"shop.go": OLD}, after, *tasks, run=run)
    assert_backing(fee, "proved", "TestFee fails without this change")
    assert_backing(parse, "untested", "the tests still pass when Parse returns nil, nil")
    assert_backing(unused, "untested", "no test calls Unused")
    assert_backing(export, "contradicted", "not implemented")


def test_a_panic_in_one_test_does_not_hide_the_test_that_notices(project):
    code = "package shop\ntype Cart struct{ Size int }\nfunc Fill(size int) *Cart { return &Cart{size} }\n"
    crashes = "func TestA(t *testing.T) { _ = Fill(1).Size }"
    # No call stack shows this test, so it is tried only with the function out for every test.
    in_the_background = "func fill(done chan *Cart) { done <- Fill(2) }"
    notices = "func TestB(t *testing.T) { done := make(chan *Cart); go fill(done); if <-done == nil { t.Fail() } }"
    after = {"shop.go": code, "shop_test.go": go_tests(crashes, in_the_background, notices)}
    [backing] = prove(project, {}, after, "Implement `Fill()`")
    assert_backing(backing, "proved", "TestB")


def test_a_constant_gets_its_old_value_and_another_package_notices(project):
    test = go_tests(
        "func TestLimit(t *testing.T) { if limits.Most != 9 { t.Fail() } }", imports=["example.com/shop/limits"]
    )
    before = {"limits/limits.go": "package limits\nconst Most = 3\n"}
    after = {"limits/limits.go": "package limits\nconst Most = 9\n", "shop_test.go": test}
    [backing] = prove(project, before, after, "Raise `Most` to 9")
    assert_backing(backing, "proved", "TestLimit")


def test_old_code_that_does_not_compile_proves_nothing(project):
    before = {"shop.go": OLD.replace("return cents", "return round(cents)"), "round.go": OLD.replace("Price", "round")}
    after = {"shop.go": NEW, "round.go": "package shop\n", "shop_test.go": go_tests(FEE_TEST)}
    [backing] = prove(project, before, after, FEE_TASK)
    assert_backing(backing, "unknown", "a missing name")


def test_a_switch_that_does_not_compile_gives_unknown_with_the_cause(project):
    other = go_tests("func TestOther(t *testing.T) {}", package="other")
    clash = "package shop\nvar _auditorOS = 1\n"
    after = {"shop.go": NEW, "shop_test.go": go_tests(FEE_TEST), "other/other_test.go": other}
    [backing] = prove(project, {"shop.go": OLD, "clash.go": clash}, after, FEE_TASK)
    assert_backing(backing, "unknown", "do not load in the scratch copy (a build error)")


def test_an_old_body_that_breaks_the_build_does_not_spoil_other_tasks(project):
    count = "package shop\nfunc Count() int {\nn := stock\nreturn %s\n}\n"
    before = {"shop.go": OLD, "count.go": count % "n", "stock.go": "package shop\nvar stock int\n"}
    after = {
        "shop.go": NEW,
        "count.go": count % "len(n)",
        "stock.go": "package shop\nvar stock []int\n",
        "shop_test.go": go_tests(FEE_TEST, "func TestCount(t *testing.T) { if Count() != 0 { t.Fail() } }"),
    }
    fee, counted = prove(project, before, after, FEE_TASK, "Count a list in `Count()`")
    assert_backing(fee, "proved")
    assert_backing(counted, "unknown", "do not load (a build error)")


def test_a_test_that_needs_one_in_another_file_is_not_called_failing(project):
    before = {"shop.go": OLD, "a_test.go": go_tests("var cents int", "func TestSetUp(t *testing.T) { cents = 10 }")}
    after = {"shop.go": NEW, "shop_test.go": go_tests(FEE_TEST.replace("10", "cents"))}
    [backing] = prove(project, before, after, FEE_TASK)
    assert backing.status in ("proved", "unknown"), backing.reason


def test_a_task_that_asks_for_tests_is_proved_by_a_table(project):
    table = """func TestPrices(t *testing.T) {
    for name, cents := range map[string]int{"one cent": 1} {
        t.Run(name, func(t *testing.T) { if got := Price(cents); got != cents { t.Errorf("got %d", got) } })
    }
}"""
    [backing] = prove(project, {"shop.go": OLD}, {"shop_test.go": go_tests(table)}, "Write tests for `Price()`")
    assert_backing(backing, "proved")


def test_a_file_that_the_build_leaves_out_is_not_called_untested(project):
    after = {"fee.go": "//go:build never\n\n" + NEW.replace("Price", "Fee"), "shop_test.go": go_tests(FEE_TEST)}
    [backing] = prove(project, {"shop.go": NEW}, after, "Implement `Fee()`")
    assert_backing(backing, "unknown", "did not load fee.go")


def test_a_program_that_a_test_starts_is_built_from_the_copy(project):
    code = 'package main\nfunc main() { print(greeting("you")) }\nfunc greeting(name string) string { return %s }\n'
    test = """func TestGreets(t *testing.T) {
    if said, _ := exec.Command("go", "run", "../cmd").CombinedOutput(); string(said) != "hi you" { t.Fail() }
}"""
    after = {"cmd/main.go": code % '"hi " + name', "e2e/cmd_test.go": go_tests(test, imports=["os/exec"])}
    [backing] = prove(project, {"cmd/main.go": code % "name"}, after, "Say hi in `greeting()`")
    assert_backing(backing, "proved", "TestGreets")


def test_an_old_test_with_new_data_may_notice_though_its_package_does_not_build_on_the_base(project):
    old_test = """func TestFromFile(t *testing.T) {
    if data, _ := os.ReadFile("testdata/fee"); Fee != len(data) { t.Fail() }
}"""
    before = {"shop.go": "package shop\nconst Fee = 1\n", "shop_test.go": go_tests(old_test, imports=["os"])}
    after = {
        "shop.go": "package shop\nconst Fee = 2\nfunc Taxed(n int) int { return n + 5 }\n",
        "tax_test.go": go_tests("func TestTax(t *testing.T) { if Taxed(1) != 6 { t.Fail() } }"),
        "testdata/fee": "xx",
    }
    [backing] = prove(project, {**before, "testdata/fee": "x"}, after, "Raise `Fee`, and add `Taxed()`")
    assert_backing(backing, "proved")


def test_a_package_that_does_not_compile_is_never_proved_or_untested(project):
    after = {"shop.go": NEW + "var broken int = true\n", "shop_test.go": go_tests(FEE_TEST)}
    [backing] = prove(project, {"shop.go": OLD}, after, FEE_TASK)
    assert_backing(backing, "contradicted", "fails with a build error")


def test_a_sandboxed_check_leaves_nothing_in_any_cache(project, bubblewrap, tmp_path):
    (tmp_path / "home/.cache/closure-auditor/builds").unlink()
    after = {"shop.go": NEW, "shop_test.go": go_tests(FEE_TEST)}
    [backing] = prove(project, {"shop.go": OLD}, after, FEE_TASK, more="sandbox = true")
    assert_backing(backing, "proved")
    assert not (tmp_path / "home/.cache/closure-auditor/builds").exists()


def statuses(project, run, files=(), tests=()):
    project.write("go.mod", MODULE)
    result = run_check(Check(run), project.root, [], lambda: None, Selection(files, tests=tests, needs_cases=True))
    assert result.report_fault is None
    return {case.full_name.removeprefix("example.com/"): case.status for case in result.cases}


def test_every_test_gets_a_result_whatever_ends_the_binary(folder):
    tests = go_tests(
        "func TestWaits(t *testing.T) { t.Parallel() }",
        'func TestPanics(t *testing.T) { t.Run("inner", func(t *testing.T) { panic("no") }) }',
        "func TestExits(t *testing.T) { os.Exit(3) }",
        'func TestPanicsElsewhere(t *testing.T) { go func() { panic("no") }(); select {} }',
        'func TestLeavesALineOpen(t *testing.T) { os.Stdout.WriteString("open"); t.Fail() }',
        "func TestSkips(t *testing.T) { t.Skip() }",
        "func TestLast(t *testing.T) {}",
        imports=["os"],
    )
    folder.write("shop_test.go", tests)
    assert statuses(folder, GO_TEST) == {
        "shop::TestWaits": "passed",
        "shop::TestPanics": "failed",
        "shop::TestPanics/inner": "failed",
        "shop::TestExits": "failed",
        "shop::TestPanicsElsewhere": "failed",
        "shop::TestLeavesALineOpen": "failed",
        "shop::TestSkips": "skipped",
        "shop::TestLast": "passed",
    }


@pytest.mark.parametrize(
    ("run", "files", "expected"),
    [
        (GO_TEST, ["a/one_test.go"], ["shop/a::TestOne"]),
        (["go", "test", "-run", "Two", "./..."], ["a/one_test.go"], ["shop/a::TestTwo"]),
        (["go", "test", "./a"], ["a/one_test.go", "b/three_test.go"], ["shop/a::TestOne"]),
        (GO_TEST, ["a/one_test.go", "inner/four_test.go"], ["shop/a::TestOne"]),
        (GO_TEST, ["tagged/five_test.go"], []),
        (["go", "test", "-tags", "slow", "./..."], ["tagged/five_test.go"], ["shop/tagged::TestFive"]),
        (["gotestsum", "--packages", "./b", "--junitfile={junit}"], [], ["shop/b::TestThree"]),
    ],
)
def test_a_check_is_narrowed_and_never_widened(folder, run, files, expected):
    folder.write("a/one_test.go", go_tests("func TestOne(t *testing.T) {}", package="a"))
    folder.write("a/two_test.go", go_tests("func TestTwo(t *testing.T) {}", package="a"))
    folder.write("b/three_test.go", go_tests("func TestThree(t *testing.T) {}", package="b"))
    folder.write("inner/go.mod", "module example.com/inner\n")
    folder.write("inner/four_test.go", go_tests("func TestFour(t *testing.T) {}", package="inner"))
    folder.write("tagged/five_test.go", "//go:build slow\n\n" + go_tests("func TestFive(t *testing.T) {}"))
    assert list(statuses(folder, run, files)) == expected


def test_a_check_is_narrowed_to_some_tests_of_a_file(folder):
    folder.write("a_test.go", go_tests("func TestOne(t *testing.T) {}", "func TestOneMore(t *testing.T) {}"))
    assert list(statuses(folder, GO_TEST, ["a_test.go"], ["TestOne"])) == ["shop::TestOne"]


@needs_gotestsum
def test_cases_are_spelt_as_gotestsum_spells_them(folder):
    folder.write("go.mod", MODULE)
    folder.write("a/a_test.go", go_tests('func TestA(t *testing.T) { t.Run("x y", func(t *testing.T) { t.Skip() }) }'))

    def cases(only):
        result = run_check(Check(GOTESTSUM), folder.root, [], lambda: None, only)
        return sorted((case.classname, case.name, case.file, case.groups, case.status) for case in result.cases)

    assert cases(Selection(needs_cases=True)) == cases(None)


@needs_gotestsum
@pytest.mark.parametrize("run", [GOTESTSUM, GOTESTSUM[:3]])
def test_a_known_failure_that_panics_does_not_hide_another_failure(folder, run):
    folder.write("go.mod", MODULE)
    tests = go_tests('func TestKnown(t *testing.T) { panic("no") }', "func TestNew(t *testing.T) { t.Fail() }")
    folder.write("a/a_test.go", tests)
    result = run_check(Check(run), folder.root, [], lambda: None, Selection())
    assert [case.name for case in result.cases if case.status == "failed"] == ["TestKnown", "TestNew"]
