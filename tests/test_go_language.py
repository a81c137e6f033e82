"""Reading Go, and taking code out of it."""

import json
import subprocess

import pytest
from go_tools import go_cache, needs_go  # noqa: F401

from auditor.act.test_runners.go_test import RUNNER
from auditor.knockout.languages import can_drop, can_switch, knocked_out, with_switches
from auditor.knockout.languages.go import LANGUAGE as GO
from auditor.knockout.languages.shape import Knockout, OldText
from auditor.model.run import Case


def file(code):
    return f"package shop\n{code}\n".encode()


def definitions(code):
    return {definition.name: definition for definition in GO.outline("shop.go", file(code)).definitions}


def read_test(code):
    return GO.outline("shop_test.go", file(code)).tests[0]


def knockout(code, name, kind="empty"):
    return Knockout("shop.go", definitions(code)[name], kind)


def put_back(old, new, kind="revert_body", name="F"):
    return Knockout("shop.go", definitions(new)[name], kind, OldText(file(old), definitions(old)[name]))


def test_a_file_is_cut_into_its_definitions():
    code = """
const ( First = iota; Second )
var limit, floor = 9, 1
var _ Store = (*Stack[int])(nil)
var double = func(n int) int { return n * 2 }
var serve = &cobra.Command{Use: "serve [port]", RunE: func() error { return run() }}
type Stack[T any] struct{ items []T }
func (s *Stack[T]) Push(item T) { s.items = append(s.items, item) }
func init() { mux.Get("/health", func(w Writer) { w.OK() }) }
func init() { start() }
func inAssembly()
"""
    assert {name: definition.kind for name, definition in definitions(code).items()} == {
        "First": "value",
        "Second": "declaration",
        "limit, floor": "value",
        "_": "declaration",
        "double": "function",
        "serve": "value",
        "command serve": "function",
        "Stack": "declaration",
        "Stack.Push": "function",
        "init": "function",
        "GET /health": "function",
        "init#2": "function",
        "inAssembly": "declaration",
    }


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("func F() { g(1, 2) }", "// F is.\r\nfunc F() {\r\n\tg(1, // one\r\n\t\t2,\r\n\t)\r\n}", True),
        ("func F(n int) { F(n) }", "func G(n int) { G(n) }", True),
        ("func F(v interface{}) { g(v) }", "func F(v any) { g(v) }", True),
        ("func F() { g(new(T)) }", "func F() { g(new(T)) }\nvar p = new(1 + 2)", True),
        ('func F() { Get("/a", func() { g() }) }', 'func F() { Get("/a", func() { h() }) }', True),
        ("func F() { go func() { g() }() }", "func F() { go func() { h() }() }", False),
        ('func F() { g("a b") }', 'func F() { g("a  b") }', False),
        ("func F(n int8) { g(n) }", "func F(n int64) { g(n) }", False),
        ("func (c C) F() { c.n++ }", "func (c *C) F() { c.n++ }", False),
    ],
)
def test_a_digest_changes_only_with_what_code_does(one, other, is_same):
    [first, second] = [next(iter(definitions(code).values())).digest for code in (one, other)]
    assert (first == second) is is_same


@pytest.mark.parametrize("source", [b"", b"\xef\xbb\xbfpackage shop\r\n", b"package shop\ntype A struct{}"])
def test_a_file_as_editors_save_it_is_read(source):
    assert GO.outline("shop.go", source).imports == ["."]


@pytest.mark.parametrize(
    ("function", "stub"),
    [
        ('F() { panic("not implemented") }', "not_implemented"),
        ('F() (int, error) { return 0, errors.New("not yet implemented") }', "not_implemented"),
        ("F() (*T, error) { return nil, ErrNotImplemented }", "not_implemented"),
        ('F(a int) { _ = a; panic("TODO") }', "not_implemented"),
        ("F() []int { // TODO: sort\n return nil }", "todo"),
        ("F() {}", "empty"),
        ("F() error { return nil }", None),
        ("F() error { return run(context.TODO()) }", None),
        ("F() int { return http.StatusNotImplemented }", None),
        ('F(a int) { if a > 1 { panic("not implemented") }; g(a) }', None),
        ("F() int { // TODO: faster\n return g() }", None),
    ],
)
def test_stubs(function, stub):
    assert definitions(f"func {function}")["F"].stub == stub


@pytest.mark.parametrize(
    ("code", "asserts"),
    [
        ("func TestA(t *testing.T) { if F() { t.Fatal() } }", True),
        ('func TestA(t *testing.T) { t.Run("a", func(u *testing.T) { u.Errorf("x") }) }', True),
        ("func TestA(t *testing.T) { require.Equal(t, 1, F()) }", True),
        ("func TestA(t *testing.T) { check(t, F()) }\nfunc check(t testing.TB, n int) { t.Fail() }", True),
        ("func TestA(t *testing.T) { inAnotherFile(t, F()) }", True),
        ("func (s *Suite) TestA() { s.Equal(1, F()) }", True),
        ("func ExampleF() { fmt.Println(F())\n// Output: 1\n}", True),
        ("func TestA(t *testing.T) { show(t, F()) }\nfunc show(t *testing.T, n int) { t.Log(n) }", False),
        ("func TestA(t *testing.T) { t.Log(F().Error()) }", False),
        ("func TestA(t *testing.T) { F(); if false { t.Fail() } }", False),
    ],
)
def test_whether_a_test_asserts(code, asserts):
    assert read_test(code).asserts is asserts


@pytest.mark.parametrize(
    ("body", "mark"),
    [
        ('t.Skip("later"); F()', "skip"),
        ("t.Parallel(); t.SkipNow()", "skip"),
        ("if testing.Short() { t.Skip() }; F()", None),
        ("if works() { F(); return }; t.Skip()", None),
    ],
)
def test_only_an_unconditional_skip_is_a_mark(body, mark):
    assert read_test(f"func TestA(t *testing.T) {{ {body} }}").mark == mark


def test_what_go_does_not_run_is_no_test():
    code = (
        "func TestMain(m *testing.M) {}\nfunc Testify() {}\nfunc BenchmarkF(b *testing.B) {}\nfunc ExampleF() { F() }"
    )
    assert GO.outline("shop_test.go", file(code)).tests == []


def test_a_new_row_in_a_table_beside_a_test_changes_that_test():
    code = "var rows = []int{%s}\nfunc TestA(t *testing.T) { for range rows { F() } }"
    assert read_test(code % "1").digest != read_test(code % "1, 2").digest


@pytest.mark.parametrize(
    ("import_path", "expected"),
    [
        (".", ["api/cmd/flags.go"]),
        ("example.com/api/store", ["api/store/disk.go"]),
        ("errors", []),
        ("net/http", []),
    ],
)
def test_an_import_is_resolved_to_a_package(import_path, expected):
    paths = ["api/go.mod", "api/cmd/flags.go", "api/store/disk.go", "api/store/a_test.go", "errors/a.go", "http/a.go"]
    assert GO.resolve("api/cmd/flags_test.go", import_path, paths) == expected


@pytest.mark.parametrize(
    ("package", "expected"),
    [
        ("example.com/app", ["top_test.go"]),
        ("example.com/app/b/a", ["b/a/b_test.go"]),
        ("github.com/someone/a", ["a/a_test.go", "top_test.go"]),
    ],
)
def test_a_case_is_placed_by_its_package(package, expected):
    case = Case(package, "TestA", "", "passed")
    assert RUNNER.identify.files_of(case, ["top_test.go", "a/a_test.go", "b/a/b_test.go"]) == expected


@pytest.mark.parametrize(
    ("name", "failure", "kind"),
    [
        ("TestA", "a_test.go:4: undefined behaviour", "assertion"),
        ("ExampleF", "got:\n0\nwant:\n1", "assertion"),
        ("TestA", "a_test.go:4: starting\npanic: runtime error", "crash"),
        ("TestA", "panic: test timed out after 1s", "timeout"),
        ("TestMain", "./a.go:3:9: undefined: round", "missing_name"),
        ("TestMain", "./a.go:3:9: cannot use n", "not_loaded"),
    ],
)
def test_failure_kinds(name, failure, kind):
    assert RUNNER.read_failure(Case("shop", name, "", "failed", failure)).kind == kind


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("func F() int { return elsewhere() }", "func F() int { return 1 }"),
        ("func F(c C) int { return c.elsewhere }", "func F(c C) int { return 1 }"),
        ("func F() int { return 1 }", "func F() int64 { return 2 }"),
        ("func F() { g(1) }\nfunc g(a int) {}", "func F() { g(1, 2) }\nfunc g(a, b int) {}"),
        ("func F() int { return n }\nvar n = 1", "func F(n int) int { return n + 1 }\nvar n = 1"),
        ('import "a.io/x"\nfunc F() int { return x.N }', "func F() int { return 1 }"),
        ('import "math/rand"\nfunc F() { rand.Int() }', 'import "crypto/rand"\nfunc F() { rand.Read(nil) }'),
        ("func F(url string) *url.URL { return nil }", "func F(url string) *url.URL { panic(url) }"),
        ("func F() { recover() }", "func F() { println(recover()) }"),
    ],
)
def test_an_old_body_that_may_not_compile_gets_no_switch(old, new):
    assert not can_switch(file(new), put_back(old, new))


OLD = """import "strings"
func F(text string, more ...string) (n int, err error) {
    count, err := len(strings.Fields(text)), error(nil)
again:
    if n++; n < count { goto again }
    return
}"""
NEW = """import "net/url"
type Stack[T any] struct{ items []T }
func F(text string, isLoud bool, more ...string) (n int, err error) {
again:
    if n++; n < 7 { goto again }
    return
}
func (s *Stack[T]) Top() (T, bool) { return s.items[0], true }
func (Stack[_]) Kind() string { return "stack" }
func Link(url, new string) *url.URL { return home }
func Maker() func() int { return func() int { return 1 } }
var home = &url.URL{}"""
SHOW = """import ("fmt"; "testing")
func show() {
    n, _ := F("a b", true)
    top, found := (&Stack[int]{[]int{4}}).Top()
    fmt.Println("shown:", n, top, found, Stack[int]{}.Kind() == "", Link("", "") == nil, Maker() == nil)
}
func TestOne(t *testing.T) { show() }
func TestTwo(t *testing.T) { t.Run("inner", func(t *testing.T) { show() }) }"""


def build(folder, source, test=SHOW, version="1.18"):
    """With the checks of `go vet`."""
    folder.write("go.mod", f"module example.com/shop.v1\n\ngo {version}\n")
    (folder.root / "shop.go").write_bytes(source)
    (folder.root / "shop_test.go").write_bytes(file(test))
    command = ["go", "test", "-c", "-ldflags=-w", "-o", "tests"]
    done = subprocess.run(command, cwd=folder.root, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def shown(folder):
    done = subprocess.run([folder.root / "tests"], capture_output=True, text=True, check=True)
    lines = (done.stdout + done.stderr).splitlines()
    return [line.removeprefix("shown: ") for line in lines if line.startswith("shown: ")]


@pytest.mark.slow
@needs_go
def test_switches_follow_the_plan_and_say_who_passed(folder, tmp_path):
    functions = [definition for definition in definitions(NEW).values() if definition.kind == "function"]
    knockouts = {number: Knockout("shop.go", definition, "empty") for number, definition in enumerate(functions, 1)}
    knockouts[9] = put_back(OLD, NEW)
    assert can_switch(file(NEW), knockouts[9])
    build(folder, with_switches("shop.go", file(NEW), 0, knockouts, tmp_path))
    assert shown(folder) == ["7 4 true false false false"] * 2
    (tmp_path / "reached.jsonl").unlink()

    (tmp_path / "plan.json").write_text(json.dumps([9]))
    assert shown(folder) == ["2 4 true false false false"] * 2
    reached = [json.loads(line) for line in (tmp_path / "reached.jsonl").read_text().splitlines()]
    assert sorted(reached) == [[0, ""], *([number, test] for number in knockouts for test in ("TestOne", "TestTwo"))]

    (tmp_path / "plan.json").write_text(json.dumps([1, 2, 3, 4, 5]))
    assert shown(folder) == ["0 0 false true true true"] * 2


@pytest.mark.slow
@needs_go
def test_switches_compile_as_the_first_version_of_go(folder, tmp_path):
    code = "var early = F()\r\nfunc Check() error { return nil }\r\nfunc F() int { return 1 } // the end"
    switches = {1: knockout(code, "F"), 2: knockout(code, "Check")}
    source = with_switches("shop.go", file(code).rstrip(), 0, switches, tmp_path)
    (tmp_path / "plan.json").write_text(json.dumps([1, 2]))
    test = 'import "testing"\nfunc TestA(t *testing.T) { println("shown:", early, Check() != nil) }'
    build(folder, source, test, version="1.0")
    assert shown(folder) == ["0 true"]


def test_a_constant_of_an_enumeration_is_not_brought_back_with_another_value():
    old = "const (\nfirst = iota\nsecond = iota\n)\nfunc F() int { return second }"
    new = "func F() int { return 1 }"
    assert b"iota" not in knocked_out("shop.go", file(new), [put_back(old, new, "revert")])


@pytest.mark.slow
@needs_go
def test_a_rewrite_mixes_kinds_and_fits_its_imports_and_helpers(folder):
    old = """import "strings"
const suffix = "!"
func F(url string) string { return loud(url) }
func loud(text string) string { return strings.ToUpper(text) + suffix }
func Add(a int) int { return a }"""
    new = """import ("errors"; "net/url"; "time")
const Limit, Wait = 3, 5 * time.Second
var Names = []string{"a"}
var ErrGone = errors.New("gone")
var Start int64 = time.Now().Unix()
func F(text string) string { return url.QueryEscape(text) }
func G(url struct{ n int }) int { return url.n }
func Add(a, b int) int { return a + b }
func Check() error { return nil }
func Find() (*int, error) { return nil, nil }
func All() []int { return []int{} }
func Index() map[string]int { return nil }"""
    knockouts = [put_back(old, new, "revert"), put_back(old, new, "revert_body", "Add")]
    knockouts += [knockout(new, name, "drop") for name in ("Limit, Wait", "Names", "ErrGone", "Start")]
    knockouts += [knockout(new, name) for name in ("Check", "Find", "All", "Index")]
    test = """import "testing"
func TestA(t *testing.T) {
    found, _ := Find()
    println("shown:", F("a"), Add(1, 2))
    println("shown:", Limit, Wait, len(Names), ErrGone == nil, Start)
    println("shown:", Check() != nil, found != nil, len(All()), len(Index()))
}"""
    build(folder, knocked_out("shop.go", file(new), knockouts), test)
    assert shown(folder) == ["A! 1", "0 0 0 true 0", "true true 1 1"]


@pytest.mark.parametrize("code", ["var X = load()", "const X = iota", "var X = T{}", "var X *T = nil"])
def test_a_value_with_no_other_in_sight_cannot_be_dropped(code):
    assert not can_drop(file(code), knockout(code, "X", "drop"))


def test_a_nil_with_no_other_value_in_sight_promises_none():
    assert definitions("func F() io.Reader { return nil }")["F"].empty_value == ""
