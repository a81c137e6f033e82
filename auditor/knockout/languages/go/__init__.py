"""Go, tested with `go test` or gotestsum."""

from auditor.knockout.languages.go.outline import outline
from auditor.knockout.languages.go.paths import resolve, role
from auditor.knockout.languages.go.rewriting import can_drop, knocked_out
from auditor.knockout.languages.go.statements import statements
from auditor.knockout.languages.go.switches import can_switch, may_not_build, with_switches
from auditor.knockout.languages.shape import Language

LANGUAGE = Language(
    name="Go",
    endings=(".go",),
    role=role,
    outline=outline,
    statements=statements,
    can_switch=can_switch,
    can_drop=can_drop,
    with_switches=with_switches,
    knocked_out=knocked_out,
    resolve=resolve,
    may_not_build=may_not_build,
)
