"""`(repro: CHECK)`: `auditor repro` saw that check fail before the fix and pass after it."""

from collections.abc import Mapping

from auditor.judge.evidence.citations import is_verified, latest_if_verified
from auditor.judge.evidence.kind import Kind, Observed
from auditor.model.entry import Entry
from auditor.model.log_format import Evidence
from auditor.model.phrases import join_limited
from auditor.model.status import TaskStatus
from auditor.model.task import Tag


class ReproKind(Kind):
    names_a_check = True
    is_replayed = False

    def obstacle(self, tag: Tag, status: TaskStatus, ref: str) -> str | None:
        if latest_if_verified(status.entries, "repro", tag.value):
            return None
        return f"{tag} needs a verified repro: auditor repro CHECK --before REF --expect TEXT --task {ref}"

    def failure(self, tag: Tag, observed: Observed) -> str | None:
        """A repro may be older than the tree, so the tests that showed the bug must pass now too."""
        run = observed.runs.get(tag.value)
        repro = latest_if_verified(observed.entries, "repro", tag.value)
        if not (repro and run and run.passed):
            return None
        passed: set[str] = set()
        for case in run.cases:
            if case.status == "passed":
                passed.update((case.bare_name, case.name_before_brackets))
        gone = [name for name in repro.get("reproduced", ()) if name not in passed]
        if not gone:
            return None
        return f"{join_limited(gone, 3)} showed the bug, and no longer runs; restore it, or run `repro` again"

    def record(self, tag: Tag, observed: Observed, closure: Evidence) -> None:
        if repro := latest_if_verified(observed.entries, "repro", tag.value):
            closure.setdefault("repros", {})[tag.value] = repro["id"]

    def is_shown(self, tag: Tag, closure: Entry, by_id: Mapping[str, Entry]) -> bool:
        repro_id = closure.get("repros", {}).get(tag.value, "")
        return is_verified(by_id.get(repro_id), "repro")
