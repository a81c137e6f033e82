"""Rust, tested with `cargo test` or nextest."""

from auditor.knockout.languages.rust.outline import outline
from auditor.knockout.languages.rust.paths import resolve, role
from auditor.knockout.languages.rust.rewriting import rewrite
from auditor.knockout.languages.rust.switches import can_switch, instrument, may_not_build
from auditor.knockout.languages.rust.test_code import with_tests_of
from auditor.knockout.languages.shape import Language

LANGUAGE = Language(
    name="Rust",
    endings=(".rs",),
    role=role,
    outline=outline,
    can_switch=can_switch,
    instrument=instrument,
    rewrite=rewrite,
    resolve=resolve,
    has_tests_in_sources=True,
    with_tests_of=with_tests_of,
    may_not_build=may_not_build,
    reports_loading=False,
)
