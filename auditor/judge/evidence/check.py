"""`(check: NAME)`: that check passes."""

from collections.abc import Mapping

from auditor.judge.evidence.citations import cited_pass
from auditor.judge.evidence.kind import Kind, Observed
from auditor.model.entry import Entry
from auditor.model.log_format import Evidence
from auditor.model.task import Tag


class CheckKind(Kind):
    names_a_check = True

    def record(self, tag: Tag, observed: Observed, closure: Evidence) -> None:
        # Every task needs the required checks, and only the gate runs the hidden ones.
        config = observed.config
        own_checks = closure.setdefault("own_checks", [])
        if tag.value not in config.require and not config.checks[tag.value].hidden:
            own_checks.append(tag.value)

    def is_shown(self, tag: Tag, closure: Entry, by_id: Mapping[str, Entry]) -> bool:
        return cited_pass(closure, tag.value, by_id) is not None

    def is_own(self, tag: Tag, closure: Entry) -> bool:
        if "own_checks" not in closure:  # the first release did not log it, and counted every tag
            return True
        return tag.value in closure["own_checks"]
