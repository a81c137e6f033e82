"""Go, tested with `go test` or gotestsum."""

from auditor.knockout.languages.go.outline import outline
from auditor.knockout.languages.go.paths import files_of, resolve, role
from auditor.knockout.languages.go.reports import error_type, failure_kind, is_case_of, key_of
from auditor.knockout.languages.go.rewriting import rewrite
from auditor.knockout.languages.go.switches import can_switch, instrument, may_not_build
from auditor.knockout.languages.shape import Language

LANGUAGE = Language(
    name="Go",
    endings=(".go",),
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
    runs_folders_whole=True,
    may_not_build=may_not_build,
)
