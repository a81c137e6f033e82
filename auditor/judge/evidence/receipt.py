"""`(receipt)`: `auditor receipt verify` accepted a reviewer's go."""

from collections.abc import Mapping

from auditor.judge.evidence.citations import is_verified, latest_if_verified
from auditor.judge.evidence.kind import Kind, Observed
from auditor.model.entry import Entry
from auditor.model.log_format import Evidence
from auditor.model.phrases import duration
from auditor.model.receipt import MAX_AGE_S
from auditor.model.status import TaskStatus
from auditor.model.task import Tag


class ReceiptKind(Kind):
    is_replayed = False

    def obstacle(self, tag: Tag, status: TaskStatus, ref: str) -> str | None:
        if latest_if_verified(status.entries, "receipt"):
            return None
        return f"{tag} needs a verified receipt: auditor receipt verify PAYLOAD REPLY --task {ref}"

    def record(self, tag: Tag, observed: Observed, closure: Evidence) -> None:
        if receipt := latest_if_verified(observed.entries, "receipt"):
            closure["receipt"] = receipt["id"]

    def note(self, tag: Tag, observed: Observed, now: int) -> str | None:
        receipt = latest_if_verified(observed.entries, "receipt")
        age_ms = now - receipt["order"] if receipt else 0
        if age_ms <= MAX_AGE_S * 1000:
            return None
        return f"its receipt was given {duration(age_ms)} ago"

    def is_shown(self, tag: Tag, closure: Entry, by_id: Mapping[str, Entry]) -> bool:
        return is_verified(by_id.get(closure.get("receipt", "")), "receipt")
