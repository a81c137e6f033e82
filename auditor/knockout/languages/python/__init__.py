"""Python, tested with pytest or unittest."""

from auditor.knockout.languages.python.loading import LOADING
from auditor.knockout.languages.python.outline import outline
from auditor.knockout.languages.python.paths import resolve, role
from auditor.knockout.languages.python.reading_tests import test_body
from auditor.knockout.languages.python.rewriting import knocked_out
from auditor.knockout.languages.python.shortcuts import constant_cases, fallbacks
from auditor.knockout.languages.python.statements import statements
from auditor.knockout.languages.python.switches import can_switch, with_switches
from auditor.knockout.languages.shape import Language

LANGUAGE = Language(
    name="Python",
    endings=(".py", ".pyi"),
    role=role,
    outline=outline,
    statements=statements,
    can_switch=can_switch,
    with_switches=with_switches,
    knocked_out=knocked_out,
    resolve=resolve,
    test_body=test_body,
    constant_cases=constant_cases,
    fallbacks=fallbacks,
    loads_files_by_import=True,
    loading=LOADING,
)
