"""Python, tested with pytest."""

from auditor.knockout.languages.python.outline import outline
from auditor.knockout.languages.python.paths import files_of, resolve, role
from auditor.knockout.languages.python.reports import error_type, failure_kind, is_case_of, key_of
from auditor.knockout.languages.python.rewriting import rewrite
from auditor.knockout.languages.python.switches import can_switch, instrument
from auditor.knockout.languages.shape import Language

LANGUAGE = Language(
    name="Python",
    endings=(".py", ".pyi"),
    role=role,
    outline=outline,
    can_switch=can_switch,
    instrument=instrument,
    rewrite=rewrite,
    resolve=resolve,
    key_of=key_of,
    files_of=files_of,
    is_case_of=is_case_of,
    failure_kind=failure_kind,
    error_type=error_type,
)
