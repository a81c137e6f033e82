from collections.abc import Mapping

from auditor.model.config import Proof
from auditor.model.entry import Entry
from auditor.model.task import Task


def proof_of(task: Task, trace: Entry, by_id: Mapping[str, Entry]) -> Proof:
    return "trace"
