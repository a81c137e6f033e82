"""Reading and editing Rust, and the commands and output of its test runners."""

import json
import os
import shutil
import subprocess

import pytest

from auditor.act.test_runners import cargo_test
from auditor.act.test_runners.cargo_output import cases_in
from auditor.act.test_runners.cargo_test import RUNNER
from auditor.act.test_runners.shape import Launch, Selection
from auditor.knockout.change.harness import lines_leaving_tests_out
from auditor.knockout.languages import can_drop, can_switch, knocked_out, with_switches
from auditor.knockout.languages.rust import LANGUAGE as RUST
from auditor.knockout.languages.rust.test_code import names_in_doctests
from auditor.knockout.languages.shape import Knockout, OldText, Unparsable
from auditor.knockout.model import Line
from auditor.model.config import Check
from auditor.model.run import Case
from auditor.read.files import Unreadable

RUSTUP_HOME = os.environ.get("RUSTUP_HOME", os.path.expanduser("~/.rustup"))  # each test gets another home
needs_rust = pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not on PATH")


def outline(source, path="src/lib.rs"):
    return RUST.outline(path, source.encode())


def definitions(source):
    return {definition.name: definition for definition in outline(source).definitions}


def putting_back(old, new, name, kind="revert"):
    return Knockout("src/lib.rs", definitions(new)[name], kind, OldText(old.encode(), definitions(old)[name]))


def build(folder, source, edition="2021", *flags):
    """With no cap on lints."""
    (folder / "lib.rs").write_bytes(source)
    argv = ["rustc", "--edition", edition, "lib.rs", *flags]
    env = {**os.environ, "RUSTUP_HOME": RUSTUP_HOME}
    built = subprocess.run(argv, cwd=folder, env=env, capture_output=True, text=True, check=False)
    assert built.returncode == 0, built.stderr


def with_all_switches(source, control):
    functions = [found for found in outline(source).definitions if found.kind == "function"]
    knockouts = {number: Knockout("src/lib.rs", found, "empty") for number, found in enumerate(functions, 1)}
    assert all(can_switch(source.encode(), knockout) for knockout in knockouts.values())
    numbers = {knockout.definition.name: number for number, knockout in knockouts.items()}
    return with_switches("src/lib.rs", source.encode(), 0, knockouts, control), numbers


def test_a_file_is_cut_into_named_definitions_without_its_test_code():
    found = definitions("""
        const LIMIT: u8 = 3;
        struct Cart;
        impl Cart { fn add(&self) { fn inner() {} } #[cfg(test)] fn sample() {} }
        impl From<u8> for Cart { fn from(_: u8) -> Self { Cart } }
        impl From<u16> for Cart { fn from(_: u16) -> Self { Cart } }
        trait Priced { fn price(&self); fn tax(&self) {} }
        mod money { pub fn round() {} }
        macro_rules! twice { () => {} }
        #[cfg(all(test, unix))] mod tests { fn helper() {} }
    """)
    assert {name: definition.kind for name, definition in found.items()} == {
        "LIMIT": "value",
        "Cart": "declaration",
        "Cart.add": "function",
        "Cart.from#From<u8>": "function",
        "Cart.from#From<u16>": "function",
        "Priced": "declaration",
        "Priced.price": "declaration",
        "Priced.tax": "function",
        "money.round": "function",
        "twice": "value",
    }


@pytest.mark.parametrize(
    "same",
    [
        "\ufeff/// Docs.\r\n#[inline]\r\npub fn f(a: u8) -> u8 {\r\n  // why\r\n"
        "  match a { 0 => g(1, 2), _ => 1000 }\r\n}\r\n",
        "fn f(a: u8,) -> u8 { match a { 0 => { g(1, 2,) } _ => 1_000, } }",
    ],
)
def test_comments_and_layout_are_no_change(same):
    plain = "fn f(a: u8) -> u8 { match a { 0 => g(1, 2), _ => 1000 } }"
    assert definitions(same)["f"].digest == definitions(plain)["f"].digest
    assert definitions(plain.replace("2", "3"))["f"].digest != definitions(plain)["f"].digest


def test_a_file_that_cannot_be_read_names_the_cause():
    source = b"// \xff"
    with pytest.raises(Unparsable, match="UTF-8"):
        RUST.outline("src/lib.rs", source)


@pytest.mark.parametrize(
    ("body", "stub"),
    [
        ("todo!()", "not_implemented"),
        ('let _ = path; unimplemented!("T7");', "not_implemented"),
        ('Err(Error::Other("not implemented".into()))', "not_implemented"),
        ("// TODO: read it\nOk(Vec::new())", "todo"),
        ("// 待实现\nNone", "todo"),
        ("", "empty"),
        ("// TODO: quicker\nread(path)", None),
        ("match path { 0 => read(), _ => todo!() }", None),
        ('Err("no such todo".into())', None),
        ("Ok(())", None),
    ],
)
def test_stubs(body, stub):
    assert definitions(f"fn load(path: u8) -> T {{\n{body}\n}}")["load"].stub == stub


def test_a_trait_s_default_and_a_method_that_is_declined_are_no_placeholders():
    found = definitions("""
        trait Store { fn seek(&self) { unimplemented!() } }
        impl Store for Pipe { fn seek(&self) { unimplemented!("a pipe does not support seeking") } }
    """)
    assert found["Store.seek"].is_interface
    assert found["Pipe.seek"].stub is None


def test_tests_are_found_with_their_marks_and_assertions():
    tests = outline("""
        #[cfg(test)] mod tests {
            fn same(a: u8) { assert_eq!(price(a), 1) }
            macro_rules! case { ($name:ident, $a:expr) => { #[test] fn $name() { same($a) } } }
            #[test] fn by_helper() { same(1) }
            #[tokio::test(flavor = "multi_thread")] async fn waits() { assert!(ready().await) }
            #[test] #[should_panic] fn panics() { price(0); }
            #[test] #[ignore = "slow"] fn skipped() { same(2) }
            #[test] #[cfg_attr(miri, ignore)] fn only_calls() { price(1).unwrap(); }
            #[test] fn always_holds() { let a = price(1); assert!(true); assert_eq!(a, a); }
            case!(generated, 3);
            proptest! { #[test] fn property(a in 0..9u8) { prop_assert!(price(a) > 0); } }
        }
    """).tests
    assert {test.name.removeprefix("tests::"): (test.asserts, test.mark) for test in tests} == {
        "by_helper": (True, None),
        "waits": (True, None),
        "panics": (True, None),
        "skipped": (True, "skip"),
        "only_calls": (False, None),
        "always_holds": (False, None),
        "generated": (True, None),
        "property": (True, None),
    }
    assert "price" in tests[0].mentions


def test_a_module_of_tests_in_a_file_of_any_name_holds_no_code():
    found = outline("use super::*;\nfn helper() {}\n#[test] fn works() { todo!() }", "src/cart/checks.rs")
    assert found.definitions == []
    assert found.tests[0].is_stub


def test_one_version_s_code_takes_another_s_tests():
    def version(code, test):
        doctest = f"/// ```\n/// f({test});\n/// ```\n"
        return (
            f"{doctest}fn f() {{ {code} }}\n/// Tests.\n#[cfg(test)] mod tests {{ #[test] fn {test}() {{}} }}".encode()
        )

    mixed = RUST.with_tests_of(version("1", "old"), version("2", "new"))
    assert outline(mixed.decode()).digest == outline(version("1", "new").decode()).digest
    assert names_in_doctests(mixed) == {"f", "new"}


def test_an_example_that_does_not_run_is_no_doctest():
    assert names_in_doctests(b"//! ```text\n//! a\n//! ```\n//! b\n//! ```rust\n//! c\n//! ```\n") == {"c"}


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("src/lib.rs", "source"),
        ("src/commands/test.rs", "source"),
        ("src/build.rs", "source"),
        ("examples/shop/src/main.rs", "source"),
        ("tests/common/mod.rs", "test"),
        ("crates/a/src/cart/tests.rs", "test"),
        ("benches/speed.rs", "support"),
        ("build.rs", "config"),
    ],
)
def test_roles(path, role):
    assert RUST.role(path) == role


FILES = ["a/src/lib.rs", "a/src/main.rs", "a/src/cart.rs", "a/src/cart/tests.rs", "a/src/bin/tool.rs"]
FILES += ["a/tests/it/main.rs", "a/tests/it/pay.rs", "a/tests/smoke.rs", "b/src/lib.rs"]


@pytest.mark.parametrize(
    ("classname", "name", "path"),
    [
        ("shop-a", "tests::works", "a/src/lib.rs"),
        ("shop-b", "tests::works", "b/src/lib.rs"),
        ("shop-a", "cart::tests::works", "a/src/cart/tests.rs"),
        ("shop-a::bin/shop-a", "tests::works", "a/src/main.rs"),
        ("shop-a::it", "pay::works", "a/tests/it/pay.rs"),
        ("shop-a::smoke", "works", "a/tests/smoke.rs"),
    ],
)
def test_a_case_is_traced_to_its_file(classname, name, path):
    assert RUNNER.identify.files_of(Case(classname, name, "", "passed"), FILES) == [path]


def test_imports_lead_to_modules_and_to_other_crates():
    assert RUST.resolve("a/src/lib.rs", "self::cart", FILES) == ["a/src/cart.rs"]
    assert RUST.resolve("a/tests/smoke.rs", "shop_a::cart::Cart", FILES) == ["a/src/cart.rs"]
    assert RUST.resolve("a/src/cart.rs", "b::pay", FILES) == ["b/src/lib.rs"]


@pytest.mark.parametrize(
    ("failure", "kind"),
    [
        ("assertion `left == right` failed", "assertion"),
        ("the total is wrong", "assertion"),
        ("note: test did not panic as expected", "assertion"),
        ("AUDITOR_NO_EMPTY_VALUE", "our_crash"),
        ("called `Option::unwrap()` on a `None` value", "crash"),
        ("error[E0425]: cannot find function\nCouldn't compile the test.", "not_loaded"),
    ],
)
def test_failure_kinds(failure, kind):
    assert RUNNER.read_failure(Case("shop", "works", "", "failed", failure)).kind == kind


SHAPES = """
#![no_std]
#![deny(warnings, missing_docs, unused_results, unreachable_pub, unused_qualifications)]
#![forbid(unsafe_code)]
//! Shapes.
/// It has no default.
pub struct Plain<'a, T>(pub &'a T);
impl<'a, T> Plain<'a, T> {
    /// Generic.
    pub fn get<U>(&mut self, other: U) -> (&T, U) { (self.0, other) }
    /// Constant.
    pub const fn size() -> usize { #![allow(unused_parens)] (3) }
}
/// Nested.
pub mod outer { /** Inner. */ pub mod inner {
    /// Opaque.
    pub fn label() -> impl Into<u16> { 3u8 }
    /// Never.
    pub fn stop() -> ! { loop {} }
    /// Unit.
    pub fn clear(bytes: &mut [u8]) { bytes[0] = 0 } // no line end follows
} }"""
LATER_SHAPES = "\n/// Async.\npub async fn wait(text: &str) -> &str { text } // nor here"


@pytest.mark.slow
@needs_rust
@pytest.mark.parametrize("edition", ["2015", "2018", "2021", "2024"])
def test_switches_compile_in_a_strict_crate(tmp_path, edition):
    source = SHAPES if edition == "2015" else SHAPES + LATER_SHAPES
    switched, _ = with_all_switches(source, tmp_path / 'odd "名" \\')
    build(tmp_path, switched, edition, "--crate-type=lib", "--emit=metadata")


ITERATORS = """
pub fn plain() -> impl Iterator<Item = u8> { 0..3 }
pub fn bounded<'a, T: Sync>(all: &'a [T]) -> impl DoubleEndedIterator<Item = &'a T> + Clone + Send + 'a { all.iter() }
pub fn nested() -> impl std::iter::IntoIterator<Item = Vec<u8>> { vec![vec![1]] }
pub fn boxed(all: &[u8]) -> Box<dyn Iterator<Item = &u8> + Send + '_> { Box::new(all.iter()) }
pub fn sized() -> impl Send + Iterator<Item = u8> + ExactSizeIterator + std::fmt::Debug { 0..3 }
pub fn tried() -> Result<impl Iterator<Item = u8>, String> { Ok(0..3) }
pub fn read() -> std::io::Result<Box<dyn Iterator<Item = u8>>> { Ok(Box::new(0..3)) }
pub fn found() -> Option<impl Iterator<Item = u8>> { Some(0..3) }
pub type Bytes<'a> = Box<dyn Iterator<Item = &'a u8> + 'a>;
pub fn aliased(all: &[u8]) -> Bytes<'_> { Box::new(all.iter()) }
pub struct Cart;
impl IntoIterator for Cart {
    type Item = u8;
    type IntoIter = Box<dyn Iterator<Item = u8>>;
    fn into_iter(self) -> Self::IntoIter { Box::new(0..3) }
}
#[test] fn empty() {
    assert_eq!([plain().count(), bounded(&[1]).count(), nested().into_iter().count(), boxed(&[1]).count()], [0; 4]);
    assert_eq!([sized().len(), tried().unwrap().count(), read().unwrap().count(), aliased(&[1]).count()], [0; 4]);
    assert_eq!(Cart.into_iter().count(), 0);
    assert!(found().is_none());
}
"""


@pytest.mark.slow
@needs_rust
@pytest.mark.parametrize("edition", ["2015", "2024"])
def test_an_emptied_iterator_yields_nothing(tmp_path, edition):
    knockouts = [
        Knockout("src/lib.rs", found, "empty") for found in outline(ITERATORS).definitions if found.kind == "function"
    ]
    assert not any(can_switch(ITERATORS.encode(), knockout) for knockout in knockouts)
    build(tmp_path, knocked_out("src/lib.rs", ITERATORS.encode(), knockouts), edition, "--test")
    ran = subprocess.run([tmp_path / "lib"], capture_output=True, text=True, check=False)
    assert "1 passed" in ran.stdout


@pytest.mark.parametrize(
    "returned", ["impl Iterator<Item = impl Debug>", "impl Iterator", "impl Iterator<Item = u8> + Own"]
)
def test_a_function_panics_where_an_empty_iterator_would_not_compile(returned):
    assert definitions(f"fn all() -> {returned} {{ make() }}")["all"].empty_value == "panics"


VALUES = """
use std::{cmp::Ordering, collections::HashMap, fs::File, path::PathBuf};
#[derive(Debug)] struct Plain;
#[derive(Debug)] struct Money(pub u32);
#[derive(Debug)] enum Tier { Custom(u8), Basic, Pro }
#[derive(Debug)] struct Order { id: u64, price: Money, tier: Tier, path: PathBuf, tags: HashMap<u8, u8> }
#[derive(Debug)] struct Stack<'a, T> { items: Vec<T>, name: &'a str }
#[derive(Debug)] struct Ring(u8);
impl Ring { fn new() -> Self { Ring(8) } fn grown(mut self) -> Self { self.0 += 1; self } }
#[derive(Debug)] struct Cart { prices: Vec<u32> }
impl Cart { fn new() -> Self { Cart { prices: none(1) } } }
type Outcome<T> = Result<T, Plain>;
fn none(_: u8) -> Vec<u32> { Vec::with_capacity(9) }
fn values(a: u8) -> (u8, bool, String, &'static str, Vec<u8>, Option<Plain>) {
    (a, true, "a".into(), "b", vec![a], Some(Plain))
}
fn outcome(a: u8) -> Outcome<f32> { Ok(a.into()) }
fn price(a: u32) -> Result<Box<Money>, Plain> { Ok(Box::new(Money(a))) }
fn order(all: Vec<Order>) -> Order { all.into_iter().next().unwrap() }
fn stack<T>(a: T) -> Stack<'static, T> { Stack { items: vec![a], name: "a" } }
fn ring(a: u8) -> Ring { Ring(a) }
fn cheapest(all: &[Money]) -> &Money { &all[0] }
fn compare(a: u8) -> Ordering { a.cmp(&2) }
fn basic() -> Tier { Tier::Basic }
fn nothing() -> Option<u8> { None }
fn check() -> Result<(), String> { Ok(()) }
fn open(path: &str) -> File { File::open(path).unwrap() }
fn show<T: std::fmt::Debug>(value: T) { println!("shown: {:?}", value) }
#[test] fn 值() {
    show((values(1), outcome(1)));
    show((price(1), stack(1), ring(1), Ring(3).grown(), cheapest(&[Money(1)]), compare(1)));
    show(order(vec![]));
    show((basic(), nothing(), check()));
}
#[test] fn again() { values(1); }
#[test] #[should_panic(expected = "AUDITOR_NO_EMPTY_VALUE")] fn no_value() { open("a"); }
"""
EMPTIED = [
    '((0, false, "", "", [], None), Ok(0.0))',
    '(Ok(Money(0)), Stack { items: [], name: "" }, Ring(8), Ring(3), Money(0), Equal)',
    'Order { id: 0, price: Money(0), tier: Basic, path: "", tags: {} }',
    '(Pro, Some(1), Err("knocked out"))',
]


def shown(folder):
    ran = subprocess.run([folder / "lib", "--show-output"], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stdout
    return [line.removeprefix("shown: ") for line in ran.stdout.splitlines() if line.startswith("shown: ")]


@pytest.mark.slow
@needs_rust
def test_an_emptied_function_gives_a_value_wherever_its_file_shows_one(tmp_path):
    switched, numbers = with_all_switches(VALUES, tmp_path)
    build(tmp_path, switched, "2021", "--test")
    on = [number for name, number in numbers.items() if name not in ("Ring.new", "show")]
    (tmp_path / "plan.json").write_text(json.dumps(on))
    (tmp_path / "reached.jsonl").touch()
    assert shown(tmp_path) == EMPTIED
    reached = [json.loads(line) for line in (tmp_path / "reached.jsonl").read_text().splitlines()]
    assert sorted(key for number, key in reached if number == numbers["values"]) == ["again", "值"]


def test_a_function_with_one_answer_gets_another():
    found = definitions("""
        struct Cart { count: u8 }
        impl Cart { fn new() -> Self { Cart { count: 0 } } }
        struct Ring(u8);
        impl Ring { fn new() -> Self { sized(8) } }
        fn sized(size: u8) -> Ring { Ring(size) }
        fn least() -> Ordering { Ordering::Less }
        impl Elsewhere { fn new() -> Self { Self::default() } }
    """)
    assert found["Cart.new"].empty_value == "returns Cart { count: 1 }"
    assert found["Ring.new"].empty_value == "returns Ring(0)"
    assert found["sized"].empty_value == "returns Ring(0)"
    assert found["least"].empty_value == "returns Ordering::Equal"
    assert found["Elsewhere.new"].empty_value == "panics"


@pytest.mark.parametrize(("name", "is_unsure"), [("price", True), ("check", True), ("values", False), ("open", False)])
def test_only_a_value_that_we_wrote_out_may_not_build(name, is_unsure):
    knockout = Knockout("src/lib.rs", definitions(VALUES)[name], "empty")
    assert RUST.may_not_build(VALUES.encode(), knockout) is is_unsure


@pytest.mark.parametrize(
    ("code", "dropped"),
    [
        ("const X: u8 = 3;", "const X: u8 = 0;"),
        ("const X: bool = false;", "const X: bool = true;"),
        ("static X: &[&str] = &[A, B];", "static X: &[&str] = &[];"),
        ("const X: Duration = Duration::from_secs(5);", "const X: Duration = Duration::from_secs(0);"),
        ("register!(X);", ""),
        ("static X: Lazy<Regex> = Lazy::new(make);", None),
        ("macro_rules! X { () => {} }", None),
    ],
)
def test_what_can_be_dropped(code, dropped):
    knockout = Knockout("src/lib.rs", outline(code).definitions[0], "drop")
    assert can_drop(code.encode(), knockout) is (dropped is not None)
    if dropped is not None:
        assert knocked_out("src/lib.rs", code.encode(), [knockout]) == dropped.encode()


@pytest.mark.slow
@needs_rust
def test_an_old_body_brings_what_it_needs_and_allows_for_new_variants(tmp_path):
    old = """
        use std::{cmp::max, fmt::Write};
        pub enum Size { Small }
        impl Size { fn base(&self) -> u8 { helper() } }
        fn helper() -> u8 { 1 }
        pub fn price(size: Size) -> u8 {
            write!(String::new(), "").unwrap();
            match size { Size::Small => max(size.base(), 2) }
        }
    """
    new = "pub enum Size { Small, Large }\npub fn price(size: Size, more: u8) -> u8 { size as u8 + more }"
    knockout = putting_back(old, new, "price", "revert_body")
    assert can_switch(new.encode(), knockout)
    switched = with_switches("src/lib.rs", new.encode(), 0, {1: knockout}, tmp_path)
    build(tmp_path, switched, "2021", "--crate-type=lib", "--emit=metadata", "-Dwarnings")


@pytest.mark.parametrize(("count", "filled"), [("1", "open: false"), ("2", "open: true")])
def test_an_old_struct_literal_gets_the_field_that_is_new(count, filled):
    old = "fn make() -> Cart { Cart { count: 1 } }"
    new = "struct Cart { count: u8, open: bool }"
    new += f"fn make() -> Cart {{ Cart {{ count: {count}, open: true }} }}"
    rewritten = knocked_out("src/lib.rs", new.encode(), [putting_back(old, new, "make")]).decode()
    assert filled in rewritten
    assert "count: 1" in rewritten


@pytest.mark.slow
@needs_rust
def test_a_rewrite_puts_back_what_no_switch_can(tmp_path):
    old = "pub const STEPS: [u8; 1] = [1];\npub fn evens(a: u8) -> impl Iterator<Item = u8> { 0..a }"
    new = "pub const STEPS: [u8; 2] = [1, 2];\npub fn evens(b: u8) -> impl Iterator<Item = u8> { (0..b).step_by(2) }"
    knockouts = [putting_back(old, new, name) for name in ("STEPS", "evens")]
    assert not any(can_switch(new.encode(), knockout) for knockout in knockouts)
    rewritten = knocked_out("src/lib.rs", new.encode(), knockouts)
    assert b"step_by" not in rewritten
    build(tmp_path, rewritten, "2021", "--crate-type=lib", "--emit=metadata")


@pytest.mark.parametrize(
    ("run", "files", "narrowed"),
    [
        ("cargo test", ["src/cart/tests.rs"], "cargo test --no-fail-fast --bins --lib -- cart"),
        ("cargo test", ["src/lib.rs", "src/cart.rs"], "cargo test --no-fail-fast --bins --lib"),
        ("cargo +stable test -F a", ["tests/it.rs"], "cargo +stable test -F a --no-fail-fast --test=it"),
        ("cargo test", ["tests/common/mod.rs"], "cargo test --no-fail-fast --tests"),
        ("cargo test -p other", ["tests/it.rs"], "cargo test -p other --no-fail-fast --tests"),
        ("cargo test --lib quick", ["src/cart.rs"], "cargo test --lib quick --no-fail-fast"),
        ("cargo nextest run --max-fail 2", [], "cargo nextest run --no-fail-fast"),
    ],
)
def test_a_check_is_narrowed_within_what_it_chose_itself(tmp_path, run, files, narrowed):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/lib.rs").touch()
    (tmp_path / "Cargo.toml").write_text('[package]\nname = "shop"\n')
    launch = Launch(Check(run.split()), run.split(), tmp_path, tmp_path)
    assert " ".join(cargo_test.RUNNER.narrow(launch, Selection(files)).run) == narrowed


@pytest.mark.parametrize("run", ["cargo clippy --tests", "cargo run test", "cargo nextest list", "go test"])
def test_other_commands_are_not_taken_for_tests(run):
    assert not cargo_test.RUNNER.recognises(Check(run.split()), run.split())


def test_a_check_s_own_target_folder_is_not_used(tmp_path):
    check, _ = cargo_test.RUNNER.in_copy(Check(["cargo", "test", "--target-dir", "/mine", "--lib"]), tmp_path)
    assert check.run == ["cargo", "test", "--lib"]
    assert check.env["CARGO_TARGET_DIR"] == str(tmp_path / "target")


def test_a_setting_that_turns_tests_off_is_listed():
    lines = [Line("Cargo.toml", 1, "[package]"), Line("Cargo.toml", 2, "autotests = false")]
    assert lines_leaving_tests_out(lines) == lines[1:]


PRINTED = """{"reason":"build-finished","success":true}
     Running tests/no_harness.rs (target/debug/deps/no_harness-1)
all is well
     Running unittests src/main.rs (target/debug/deps/tool-2)

running 3 tests
test a::skips ... ignored, slow
test a::panics - should panic ... words of a child
ok
test a::fails ... FAILED

failures:

---- a::fails stdout ----
its own words

thread 'a::fails' (7) panicked at src/main.rs:9:2:
assertion failed: false

failures:
    a::fails

test result: FAILED. 1 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s
"""


def with_artifacts(folder, printed):
    (folder / "Cargo.toml").write_text('[package]\nname = "shop"\n')
    lines = []
    for kind, name, file in [("test", "no_harness", "no_harness-1"), ("bin", "tool", "tool-2")]:
        artifact = {"reason": "compiler-artifact", "manifest_path": str(folder / "Cargo.toml")}
        artifact |= {"target": {"kind": [kind], "name": name}, "executable": f"/target/{file}"}
        lines.append(json.dumps(artifact, separators=(",", ":")))
    return "\n".join([*lines, printed])


def test_printed_cases_are_spelt_as_nextest_spells_them(tmp_path):
    assert cases_in(with_artifacts(tmp_path, PRINTED)) == [
        Case("shop::bin/tool", "a::fails", "", "failed", "assertion failed: false"),
        Case("shop::bin/tool", "a::panics", "", "passed"),
        Case("shop::bin/tool", "a::skips", "", "skipped"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("true", "false", "build failed"), ("test result", "", "ended early"), ("1 failed", "2 failed", "which tests")],
)
def test_output_that_does_not_add_up_is_no_result(tmp_path, old, new, cause):
    with pytest.raises(Unreadable, match=cause):
        cases_in(with_artifacts(tmp_path, PRINTED.replace(old, new)))


@pytest.mark.parametrize(
    ("body", "is_constant"),
    [("Tier::Basic", True), ("std::iter::empty()", True), ("Tier::of(cents)", False), ("Self::default()", False)],
)
def test_a_variant_or_an_empty_iterator_is_a_constant(body, is_constant):
    [function] = RUST.outline("src/lib.rs", f"fn f(cents: u8) -> T {{ {body} }}".encode()).definitions
    assert bool(function.constant) == is_constant
