"""What all four languages must say alike."""

import pytest

from auditor.knockout.languages import can_drop, can_switch, language_of
from auditor.knockout.languages.shape import Knockout, OldText

ENDINGS = ("py", "ts", "go", "rs")
FUNCTIONS = {
    "py": "def NAME(a):\n    BODY\n",
    "ts": "function NAME(a) {\nBODY\n}",
    "go": "func NAME(a int) int {\nBODY\n}",
    "rs": "fn NAME(a: u8) -> u8 {\nBODY\n}",
}
METHODS = {
    "py": "class T:\n  def NAME(self):\n    BODY\n",
    "ts": "class T { NAME() {\nBODY\n} }",
    "go": "func (t T) NAME() int {\nBODY\n}",
    "rs": "impl Trait for T { fn NAME(&self) -> u8 {\nBODY\n} }",
}
# Each statement in the order of ENDINGS.
STATEMENTS = {
    "fail": ('raise Failure("%s")', 'throw new Error("%s");', 'panic("%s")', 'panic!("%s");'),
    "note": ("# %s", "// %s", "// %s", "// %s"),
    "print": ("print(%s)", "console.log(%s);", "fmt.Println(%s)", "println!(%s);"),
    "log": ('logger.info("%s")', 'this.logger.info("%s");', 'slog.Info("%s")', 'log::info!("%s");'),
    "return": ("return %s", "return %s;", "return %s", "return %s;"),
    "return field": ("return self.%s", "return this.%s;", "return t.%s", "self.%s"),
    "work": ("save(%s)", "save(%s);", "save(%s)", "save(%s);"),
}

in_each_language = pytest.mark.parametrize("ending", ENDINGS)


def source_of(ending, code):
    return (f"package a\n{code}\n" if ending == "go" else code).encode()


def outline(ending, code, stem="src/a"):
    return language_of(f"a.{ending}").outline(f"{stem}.{ending}", source_of(ending, code))


def function(ending, statements, name="run", forms=FUNCTIONS):
    lines = [STATEMENTS[kind][ENDINGS.index(ending)] % words for kind, words in statements]
    code = forms[ending].replace("NAME", name).replace("BODY", "\n    ".join(lines))
    return outline(ending, code).definitions[-1]


@in_each_language
@pytest.mark.parametrize(
    ("statements", "stub"),
    [
        ([("fail", "NotYetImplemented")], "not_implemented"),
        ([("print", '"here"'), ("fail", "not yet implemented")], "not_implemented"),
        ([("fail", "TODO")], "not_implemented"),
        ([("fail", "todo: T004")], "not_implemented"),
        ([("fail", "未実装")], "not_implemented"),
        ([("note", "TODO: T004"), ("return", "0")], "todo"),
        ([("note", "for now"), ("return", "a")], "todo"),
        ([("note", "占位"), ("return", "0")], "todo"),
        ([("print", '"TODO: export"')], "todo"),
        ([("fail", "todo not found")], None),
        ([("fail", "TODO_LIMIT is too low")], None),
        ([("work", "a"), ("fail", "not implemented")], None),
        ([("note", "TODO: faster"), ("work", "a")], None),
        ([("note", "todo-list size"), ("return", "0")], None),
        ([("print", '"TODO list"')], None),
        ([("print", '"TODO: {}", a')], None),
        ([("return", '"not implemented"')], None),
        ([("return", "0")], None),
    ],
)
def test_one_policy_tells_stubs_from_work(ending, statements, stub):
    assert function(ending, statements).stub == stub


@in_each_language
def test_a_function_may_say_its_own_name(ending):
    statements = [("note", "the placeholder"), ("return", '"Name"')]
    assert function(ending, statements, "placeholder_text").stub is None
    assert function(ending, statements, "label").stub == "todo"


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        ("py", "class T:\n def seek(self): raise NotImplementedError('%s')"),
        ("ts", "class T { seek() { throw new NotImplementedError('%s') } }"),
        ("go", 'func (T) Seek() error { return NotImplemented("%s") }'),
        ("rs", 'impl Seek for T { fn seek(&self) { unimplemented!("%s") } }'),
    ],
)
def test_a_method_that_declines_on_purpose_is_no_stub(ending, code):
    assert outline(ending, code % "a pipe does not support this").definitions[-1].stub is None
    assert outline(ending, code % "not supported yet").definitions[-1].stub == "not_implemented"
    assert outline(ending, code % "TODO: unsupported").definitions[-1].stub == "not_implemented"
    assert outline(ending, code % "seek").definitions[-1].stub == "not_implemented"


@in_each_language
@pytest.mark.parametrize(("returned", "phrase"), [("0", "returns 1"), ("7", "returns 0")])
def test_a_constant_is_emptied_to_another_value(ending, returned, phrase):
    found = function(ending, [("return", returned)])
    assert found.constant == returned
    assert found.empty_value == phrase
    assert function(ending, [("return", "a")]).constant == ""


@in_each_language
def test_only_a_loggers_calls_are_left_out_of_the_second_digest(ending):
    plain = function(ending, [("work", "a")])
    logged = function(ending, [("log", "saving"), ("work", "a")])
    printed = function(ending, [("print", "a"), ("work", "a")])
    assert logged.digest != plain.digest
    assert logged.digest_without_logging == plain.digest_without_logging == plain.digest
    assert printed.digest_without_logging != plain.digest


@pytest.mark.parametrize(
    ("ending", "code", "log"),
    [
        ("py", "def f(a):\n try: g()\n except E:\n  %s\n  raise", "self._log.exception('no')"),
        ("ts", "function f(a) { if (a) { %s g() } }", "logger.warn(a);"),
        ("go", "func f(a int) { switch a { case 1: %s g() } }", 'log.Printf("%d", a);'),
        ("rs", "fn f(a: u8) -> u8 { match a { _ => { %s g() } } }", 'debug!("{a}");'),
    ],
)
def test_logging_is_left_out_at_any_depth(ending, code, log):
    [plain] = outline(ending, code % "").definitions
    [logged] = outline(ending, code % log).definitions
    assert logged.digest_without_logging == plain.digest


@in_each_language
@pytest.mark.parametrize(
    ("statements", "forms", "incidental"),
    [
        ([("return field", "size")], METHODS, "getter"),
        ([("return", "3")], METHODS, "getter"),
        ([("log", "started")], FUNCTIONS, "logging"),
        ([("return field", "size + 1")], METHODS, None),
        ([("return", "3")], FUNCTIONS, None),
        ([("log", "saving"), ("work", "a")], FUNCTIONS, None),
        ([("print", "a")], FUNCTIONS, None),
    ],
)
def test_what_is_incidental(ending, statements, forms, incidental):
    assert function(ending, statements, forms=forms).incidental == incidental


@pytest.mark.parametrize(
    ("ending", "code", "incidental"),
    [
        ("py", "class T:\n def __repr__(self): return show(self)", "text"),
        ("ts", "class T { toString() { return show(this) } }", "text"),
        ("go", "func (t T) String() string { return show(t) }", "text"),
        ("rs", "impl fmt::Debug for T { fn fmt(&self, f: &mut F) -> R { show(f) } }", "text"),
        ("py", "logging.basicConfig(level=LEVEL)", "logging"),
        ("py", "def start():\n handler = logging.StreamHandler()\n root.addHandler(handler)", "logging"),
        ("ts", "logger.info('ready')", "logging"),
        ("ts", "function f(a) { console.debug(a) }", "logging"),
        ("go", "func init() { log.SetFlags(0) }", "logging"),
        ("rs", "fn start() { env_logger::init(); }", "logging"),
        ("py", "audit_log.append(entry)", None),
        ("py", "catalog.error(entry)", None),
        ("ts", "function f(a) { return Math.log(a) }", None),
        ("go", "func stop() { log.Fatal(1) }", None),
    ],
)
def test_texts_and_logging_in_each_languages_own_words(ending, code, incidental):
    assert outline(ending, code).definitions[-1].incidental == incidental


@pytest.mark.parametrize(
    ("ending", "code", "data", "work"),
    [
        ("py", "X = %s", ["60 * 60", 'Path("x")', "timedelta(days=1)", "frozenset({1})"], ["load(1)", "Path(home)"]),
        ("ts", "const X = %s", ["[1, 'a']", "Symbol()", "Object.freeze({ a: 1 })"], ["load(1)", "{ a: b }"]),
        ("go", "var X = %s", ["[]int{1}", 'errors.New("x")', "5 * time.Second"], ["load(1)", "time.Now()"]),
        ("rs", "static X: T = %s;", ["&[1, 2]", "Duration::from_secs(5)"], ["load(1)", "Lazy::new(|| 1)"]),
    ],
)
def test_a_value_that_only_declares_data_is_a_constant(ending, code, data, work):
    constants = [outline(ending, code % value).definitions[0].constant for value in data + work]
    assert constants == data + [""] * len(work)


@pytest.mark.parametrize(
    ("ending", "code", "imports", "named_files"),
    [
        (
            "py",
            "import a; import_module('b'); run(['-m', 'c']); open('tools/d.py')",
            ["a", "b", "-m c"],
            ["tools/d.py"],
        ),
        ("ts", "import './a.js'; await import('./b.js'); readFileSync('src/c.js')", ["./a.js", "./b.js"], ["src/c.js"]),
    ],
)
def test_naming_a_file_is_not_importing_it(ending, code, imports, named_files):
    assert outline(ending, code).imports == imports
    assert outline(ending, code).named_files == named_files


def test_the_kind_decides_what_can_be_done():
    source = b"def f(): return 1"
    [definition] = outline("py", source.decode()).definitions
    old = OldText(b"def f(): return 2", definition)
    assert can_switch(source, Knockout("a.py", definition, "revert_body", old))
    assert not can_switch(source, Knockout("a.py", definition, "revert", old))
    assert not can_drop(source, Knockout("a.py", definition, "drop"))
    assert Knockout("a.py", definition, "empty").id == "a.py::f::empty"


SAMPLES = {
    "py": """
LIMIT: int = 1_000
class A(B):
    def f(self, a=1): log.info(f"{a}"); return self.f((a, 'x'))
def test_a(): assert A().f() == 1
def test_a(): assert LIMIT
""",
    "ts": """
const LIMIT: number = 1000;
class A extends B { f(a = 1) { if (a) { log.info(`${a}`) } return [, 'x'] } }
it("a", () => { expect(new A().f()).toBe(1) }); it("a", () => {});
""",
    "go": """
var rows = []int{1}
func init() { log.Print(rows) }
func init() { for range rows { init() } }
func TestA(t *testing.T) { if len(rows) != 1 { t.Fail() } }
""",
    "rs": """
#[derive(Debug)] struct A(u8);
impl From<u8> for A { fn from(a: u8) -> Self { match a { 0 => { A(1_0,) } _ => A(a), } } }
impl From<i8> for A { fn from(_: i8) -> Self { info!("x"); A(0) } }
#[test] fn a() { assert_eq!(A::from(1u8).0, 1); }
""",
}
RELEASED_DIGESTS = {
    "py": [
        "LIMIT eb7f74a161802ef6582e",
        "A bbd0cde7d9dd01e51480",
        "A.f 9e1b454fd5b0dec3af6d",
        "test_a 3afc901d0cdb5009877f",
        "test_a#2 036fa139239c0a947cbe",
        "test_a#2 8743bdb6fee5210fe947",
        "test_a d6737b85c7010706e1ef",
    ],
    "ts": [
        "LIMIT 82da1161c2e27cb73720",
        "A c3bd5857c0026a747077",
        "A.f ab9827c60a4bf3ea98a1",
        "it(a) 12d95d19142e3b22d624",
        "it(a) #2 dbd3ef8d9b28ec0324a7",
        "a 58992fa59b071f098610",
        "a #2 e3b0c44298fc1c149afb",
    ],
    "go": [
        "rows 7fb44388ac27d5befa7d",
        "init 227ce1525a4ff9238db7",
        "init#2 ba5c2cdc413d317dcffa",
        "TestA 970fc4dde2c25c152433",
        "TestA 034c38895bc8a9082a5f",
    ],
    "rs": [
        "A 05f63879afd590a0353e",
        "A.from#From<u8> 40827d02dc34c72002bc",
        "A.from#From<i8> 91a1282b00aeeb565e5c",
        "a 2a35ad5bb0c8f49e7043",
    ],
}


@in_each_language
def test_names_and_digests_stay_as_released_logs_hold_them(ending):
    definitions = outline(ending, SAMPLES[ending]).definitions
    tests = outline(ending, SAMPLES[ending], "tests/a_test").tests
    assert [f"{found.name} {found.digest}" for found in (*definitions, *tests)] == RELEASED_DIGESTS[ending]
