"""Go, tested with `go test` or gotestsum."""

from auditor.knockout.languages.go.outline import outline
from auditor.knockout.languages.go.paths import resolve, role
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
    may_not_build=may_not_build,
)
