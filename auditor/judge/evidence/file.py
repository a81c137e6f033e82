"""`(file: PATH)`: a file in the project matches."""

from collections.abc import Mapping

from auditor.judge.evidence.kind import Kind, Observed
from auditor.model.entry import Entry
from auditor.model.log_format import Evidence
from auditor.model.task import Tag


class FileKind(Kind):
    def failure(self, tag: Tag, observed: Observed) -> str | None:
        if tag.value in observed.files:
            return None
        return "no file in the project matches"

    def record(self, tag: Tag, observed: Observed, closure: Evidence) -> None:
        closure.setdefault("files", {})[tag.value] = observed.files[tag.value]

    def is_shown(self, tag: Tag, closure: Entry, by_id: Mapping[str, Entry]) -> bool:
        return tag.value in closure.get("files", {})
