"""`(test: NAME)`: a test of that name ran and passed."""

from collections.abc import Mapping

from auditor.judge.evidence.kind import Kind, Observed
from auditor.judge.runs import cases_named, stand_in, why_test_is_no_pass
from auditor.model.entry import Entry
from auditor.model.log_format import Evidence
from auditor.model.task import Tag


class TestKind(Kind):
    needs_test_report = True

    def failure(self, tag: Tag, observed: Observed) -> str | None:
        if not observed.checks_passed:
            return None
        return why_test_is_no_pass(tag.value, observed.cases)

    def record(self, tag: Tag, observed: Observed, closure: Evidence) -> None:
        passed = [case for case in cases_named(tag.value, observed.cases) if case.status == "passed"]
        closure.setdefault("tests", {})[tag.value] = passed[0].bare_name

    def note(self, tag: Tag, observed: Observed, now: int) -> str | None:
        case = stand_in(tag.value, observed.cases)
        if case is None:
            return None
        return f"{tag}: no test has exactly that name, so {case.name_before_brackets} stood in for it"

    def is_shown(self, tag: Tag, closure: Entry, by_id: Mapping[str, Entry]) -> bool:
        return tag.value in closure.get("tests", {})
