"""Go, tested with `go test` or gotestsum."""

from auditor.knockout.languages.go.outline import outline
from auditor.knockout.languages.go.paths import resolve, role
from auditor.knockout.languages.go.rewriting import can_drop, knocked_out
from auditor.knockout.languages.go.statements import statements
from auditor.knockout.languages.go.switches import can_switch, may_not_build, with_switches
from auditor.knockout.languages.go.syntax import parse
from auditor.knockout.languages.kit.constant_cases import constant_cases_in
from auditor.knockout.languages.kit.values import values_on_line
from auditor.knockout.languages.shape import Language, TestBody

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
    test_body=lambda path, source, test: TestBody(values_on_line(parse(source), test.line)),
    constant_cases=lambda path, source: constant_cases_in(parse(source)),
    may_not_build=may_not_build,
)
