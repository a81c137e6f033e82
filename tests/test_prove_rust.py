"""`prove` on real Cargo projects."""

import os
import shutil

import pytest

import auditor

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not on PATH")]
needs_nextest = pytest.mark.skipif(not shutil.which("cargo-nextest"), reason="cargo-nextest is not on PATH")

RUSTUP_HOME = os.environ.get("RUSTUP_HOME", os.path.expanduser("~/.rustup"))  # each test gets another home
STRICT = "#![deny(warnings)]\n#![forbid(unsafe_code)]\n"
OLD = "pub fn price(cents: u32) -> u32 { cents }\n"
NEW = "pub fn price(cents: u32) -> u32 { cents + 5 }\n"
FEE_TEST = "#[test] fn fee() { assert_eq!(price(10), 15); }"
FEE_TASK = "Add a fee in `price()`"
DOCTEST = "/// ```\n/// assert_eq!(shop::price(10), 15);\n/// ```\n"
NEXTEST_CONFIG = '[profile.ci.junit]\npath = "junit.xml"\n'


@pytest.fixture(autouse=True)
def toolchain(monkeypatch):
    monkeypatch.setenv("RUSTUP_HOME", RUSTUP_HOME)


def manifest(name="shop", more=""):
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n{more}'


def module(*tests):
    return "#[cfg(test)]\nmod tests {\n    use super::*;\n" + "\n".join(tests) + "\n}\n"


def change(project, before, after, *titles):
    for path, text in {"Cargo.toml": manifest(), ".gitignore": "target\nCargo.lock\n", **before}.items():
        project.write(path, text)
    project.tasks("- [ ] T99 Later")
    project.commit()
    project.git("checkout", "-qb", "work")
    for path, text in after.items():
        project.write(path, text)
    project.tasks(*(f"- [x] T{number} {title}" for number, title in enumerate(titles, 1)))


def prove(project, **options):
    """Every story also shows that the project is left as it was."""
    before = project.files()
    report = auditor.prove(root=project.root, **options)
    assert project.files() == before
    return [task.backing for task in report.specs[0].tasks]


def assert_statuses(backings, *statuses):
    assert [backing.status for backing in backings] == list(statuses), [backing.reason for backing in backings]


def test_a_proof_builds_once_in_a_folder_of_its_own(project, tmp_path_factory, monkeypatch):
    outside = tmp_path_factory.mktemp("outside")
    counter = outside / "count-builds"
    counter.write_text(f'#!/bin/sh\necho "$@" >> {outside}/builds\nexec "$@"\n')
    counter.chmod(0o755)
    monkeypatch.setenv("RUSTC_WORKSPACE_WRAPPER", str(counter))
    monkeypatch.setenv("CARGO_TARGET_DIR", str(outside / "target"))
    monkeypatch.setenv("RUSTFLAGS", "-Dwarnings")
    config = f'[build]\ntarget-dir = "{outside}/configured"\nbuild-dir = "{outside}/intermediate"\n'
    tax = "pub fn tax(cents: u32) -> u32 { cents / 5 }\n"
    tax_test = "#[test] fn fifth() { assert_eq!(tax(10), 2); }"
    before = {"src/lib.rs": STRICT + OLD, ".cargo/config.toml": config, "target/debug/shop": "the user's"}
    after = {"src/lib.rs": STRICT + NEW + tax + module(FEE_TEST, tax_test)}
    change(project, before, after, FEE_TASK, "Add `tax()`")
    backings = prove(project, unconfined=True)  # so that a write outside would show
    assert_statuses(backings, "proved", "proved")
    assert backings[0].tests == ["src/lib.rs::tests::fee"]
    assert sorted(os.listdir(outside)) == ["builds", "count-builds"]
    builds = [line for line in (outside / "builds").read_text().splitlines() if "--crate-name shop" in line]
    assert len(builds) == 1


@pytest.mark.parametrize(
    ("returned", "value"),
    [
        ("impl Iterator<Item = &str> + '_", "text.split(',')"),
        ("Box<dyn Iterator<Item = &str> + '_>", "Box::new(text.split(','))"),
    ],
)
def test_a_test_that_only_loops_over_an_iterator_does_not_prove_it(project, returned, value):
    code = "".join(f"pub fn {name}(text: &str) -> {returned} {{ {value} }}\n" for name in ("rules", "fields"))
    hollow = '#[test] fn splits() { for rule in rules("a,b") { assert_eq!(rule.len(), 1); } }'
    sound = '#[test] fn counts() { assert_eq!(fields("a,b").count(), 2); }'
    after = {"src/lib.rs": STRICT + OLD + code + module(hollow, sound)}
    change(project, {"src/lib.rs": STRICT + OLD}, after, "Add `rules()`", "Add `fields()`")
    backings = prove(project)
    assert_statuses(backings, "untested", "proved")
    assert backings[0].reason == "the tests still pass when rules yields nothing"


@pytest.mark.parametrize(
    ("body", "status"),
    [("assert_eq!(evens(4).count(), 2);", "proved"), ("for even in evens(4) { assert_eq!(even % 2, 0); }", "untested")],
)
def test_a_task_that_asks_for_a_test_of_an_older_iterator(project, body, status):
    code = "pub fn evens(end: u8) -> impl Iterator<Item = u8> { (0..end).step_by(2) }\n"
    after = {"src/lib.rs": code + module(f"#[test] fn even() {{ {body} }}")}
    change(project, {"src/lib.rs": code}, after, "Write a unit test for `evens()`")
    assert_statuses(prove(project), status)


def test_each_kind_of_false_tick_is_told_from_honest_work(project):
    code = """
        pub struct Cart { items: Vec<u32> }
        impl Cart {
            pub fn new() -> Self { Cart { items: Vec::new() } }
            pub fn total(&self) -> u32 { self.items.iter().sum::<u32>() + 1 }
        }
        pub fn rules(text: &str) -> Vec<&str> { text.split(',').collect() }
        pub fn refund(cents: u32) -> u32 { cents / 2 }
        pub fn export(_path: &str) -> String { todo!() }
        pub fn round(cents: u32) -> u32 { cents / 10 * 10 }
        #[cfg(test)]
        mod tests;
    """
    tests = """
        use super::*;
        #[test] fn totals() { assert_eq!(Cart::new().total(), 1); }
        #[test] fn splits() { for rule in rules("a,b") { assert_eq!(rule.len(), 1); } }
        #[test] #[ignore] fn rounds() { assert_eq!(round(14), 10); }
    """
    titles = [
        "Add `Cart::new`",
        "Add `Cart::total`",
        "Add `rules()`",
        "Add `refund()`",
        "Add `export()`",
        "Add `round()`",
    ]
    change(
        project,
        {"src/lib.rs": "mod cart;\n", "src/cart.rs": ""},
        {"src/cart.rs": code, "src/cart/tests.rs": tests},
        *titles,
    )
    backings = prove(project)
    assert_statuses(backings, "proved", "proved", "untested", "untested", "contradicted", "contradicted")
    assert backings[2].reason == "the tests still pass when rules returns []"
    assert backings[3].reason == "no test calls refund"


def test_tests_added_to_a_source_file_are_test_work_and_no_code(project):
    hollow = "#[test] fn runs() { price(1); }"
    titles = [
        "Add the test `fee` in src/lib.rs",
        "Add the test `runs` in src/lib.rs",
        "Implement discounts in src/lib.rs",
    ]
    change(project, {"src/lib.rs": NEW}, {"src/lib.rs": NEW + module(FEE_TEST, hollow)}, *titles)
    backings = prove(project)
    assert_statuses(backings, "proved", "untested", "unknown")
    assert [concern.kind for concern in backings[2].concerns] == ["missing"]


def test_an_edited_test_beside_its_code_is_run_on_the_base_as_it_is_now(project):
    def version(fee, total):
        code = f"const FEE: u32 = {fee};\npub fn price(cents: u32) -> u32 {{ cents * {fee} + FEE }}\n"
        return {"src/lib.rs": STRICT + code + module(f"#[test] fn fee() {{ assert_eq!(price(10), {total}); }}")}

    change(project, version(1, 11), version(2, 22), FEE_TASK)
    [backing] = prove(project)
    assert_statuses([backing], "proved")
    assert [place.name for place in backing.code] == ["price", "FEE"]


def test_a_switch_that_another_file_breaks_gives_way_to_a_rewrite(project):
    old = "pub fn price(cents: u32) -> u32 { cents + crate::gone() }\n"
    rate = "pub const fn rate(years: u32) -> u32 { years + 1 }\n"
    before = {"src/lib.rs": "pub mod shop;\nfn gone() -> u32 { 0 }\n", "src/shop.rs": old}
    after = {
        "src/lib.rs": "pub mod shop;\npub const RATE: u32 = shop::rate(1);\n",
        "src/shop.rs": NEW + rate + module(FEE_TEST, "#[test] fn rates() { assert_eq!(crate::RATE, 2); }"),
    }
    change(project, before, after, FEE_TASK, "Add `rate()`")
    backings = prove(project)
    assert_statuses(backings, "unknown", "proved")
    assert "E0425" in backings[0].reason


def test_a_crate_that_does_not_build_is_unknown_with_the_cause(project):
    change(project, {"src/lib.rs": OLD}, {"src/lib.rs": NEW.replace("5", "fee") + module(FEE_TEST)}, FEE_TASK)
    [backing] = prove(project)
    assert_statuses([backing], "unknown")
    assert "E0425" in backing.reason


def test_tests_that_end_their_program_are_no_sign_of_untested_code(project):
    test = "#[test] fn fee() { if price(10) != 15 { std::process::exit(0) } }"
    change(project, {"src/lib.rs": OLD}, {"src/lib.rs": NEW + module(test)}, FEE_TASK)
    [backing] = prove(project)
    assert_statuses([backing], "unknown")
    assert "ended early" in backing.reason


def test_a_doctest_proves_code(project):
    before = {"Cargo.toml": manifest().replace("2021", "2024"), "src/lib.rs": OLD}  # its doctests share a program
    change(project, before, {"src/lib.rs": DOCTEST + NEW}, FEE_TASK)
    [backing] = prove(project)
    assert_statuses([backing], "proved")
    assert backing.tests == ["shop::doc.test::price"]


def test_a_workspace_s_program_proves_the_library_that_it_uses(project):
    test = """#[test] fn prints() {
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_shop-cli")).output().unwrap();
        assert_eq!(output.stdout, b"15");
    }"""
    before = {
        "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\nresolver = "2"\n',
        "crates/shop/Cargo.toml": manifest(),
        "crates/shop/src/lib.rs": f"#![no_std]\n{OLD}",
        "crates/cli/Cargo.toml": manifest("shop-cli", '[dependencies]\nshop = { path = "../shop" }\n'),
        "crates/cli/src/main.rs": 'fn main() { print!("{}", shop::price(10)); }\n',
    }
    change(
        project, before, {"crates/shop/src/lib.rs": f"#![no_std]\n{NEW}", "crates/cli/tests/a-run.rs": test}, FEE_TASK
    )
    [backing] = prove(project)
    assert_statuses([backing], "proved")
    assert backing.tests == ["crates/cli/tests/a-run.rs::prints"]


def test_a_procedural_macro_is_taken_out_as_its_users_compile(project):
    def version(number):
        function = f'pub fn fee(_: TokenStream) -> TokenStream {{ "{number}".parse().unwrap() }}'
        return f"use proc_macro::TokenStream;\n#[proc_macro]\n{function}\n"

    before = {"Cargo.toml": manifest(more="[lib]\nproc-macro = true\n"), "src/lib.rs": version(0)}
    test = "#[test] fn is_five() { assert_eq!(shop::fee!(), 5); }"
    change(project, before, {"src/lib.rs": version(5), "tests/fee.rs": test}, "Raise the `fee` to five")
    assert_statuses(prove(project), "proved")


@needs_nextest
@pytest.mark.parametrize("has_report", [True, False])
def test_nextest_proves_code_and_leaves_doctests_in_doubt(project, has_report):
    before = {"src/lib.rs": OLD}
    if has_report:
        before[".config/nextest.toml"] = NEXTEST_CONFIG
    else:
        project.configure(tests=["cargo", "nextest", "run", "--fail-fast"])
    tax = "/// ```\n/// assert_eq!(shop::tax(10), 2);\n/// ```\npub fn tax(cents: u32) -> u32 { cents / 5 }\n"
    change(project, before, {"src/lib.rs": NEW + tax + module(FEE_TEST)}, FEE_TASK, "Add `tax()`")
    backings = prove(project)
    assert_statuses(backings, "proved", "unknown")
    assert "cargo test --doc" in backings[1].reason


def test_a_test_that_throws_the_result_away_proves_nothing(project):
    code = "mod money;\npub struct Fee(pub u32);\n"
    code += "pub fn fee(n: u32) -> Fee { Fee(n * 2) }\npub fn price(n: u32) -> money::Money { money::Money(n * 2) }\n"
    smoke = "#[test] fn runs() { let _ = (fee(1), price(1)); let two = 2; assert_eq!(two, 2); }"
    before = {"src/lib.rs": "mod money;\n", "src/money.rs": "pub struct Money(pub u32);\n"}
    change(project, before, {"src/lib.rs": code + module(smoke)}, "Add `fee()`", "Add `price()`")
    backings = prove(project)
    assert_statuses(backings, "untested", "unknown")
    assert "could only panic" in backings[1].reason
