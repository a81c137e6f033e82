"""Rust, tested with `cargo test` or nextest."""

from auditor.knockout.languages.kit.constant_cases import constant_cases_in
from auditor.knockout.languages.kit.values import values_on_line
from auditor.knockout.languages.rust.outline import outline
from auditor.knockout.languages.rust.paths import resolve, role
from auditor.knockout.languages.rust.rewriting import can_drop, knocked_out
from auditor.knockout.languages.rust.statements import statements
from auditor.knockout.languages.rust.switches import can_switch, may_not_build, with_switches
from auditor.knockout.languages.rust.syntax import parse
from auditor.knockout.languages.rust.test_code import names_in_doctests, with_tests_of
from auditor.knockout.languages.shape import Language, TestBody

LANGUAGE = Language(
    name="Rust",
    endings=(".rs",),
    role=role,
    outline=outline,
    statements=statements,
    can_switch=can_switch,
    can_drop=can_drop,
    with_switches=with_switches,
    knocked_out=knocked_out,
    resolve=resolve,
    test_body=lambda path, source, test: TestBody(values_on_line(parse(source), test.line)),
    constant_cases=lambda path, source: constant_cases_in(parse(source)),
    has_tests_in_sources=True,
    with_tests_of=with_tests_of,
    names_in_doctests=names_in_doctests,
    may_not_build=may_not_build,
    reports_loading=False,
)
