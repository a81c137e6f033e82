"""A log line as the reader hands it on, whatever its spelling."""

from collections.abc import Mapping, Sequence
from typing import Final, Literal, Required, cast

from auditor.model.log_format import Evidence, LogLine, Pointer, Subject
from auditor.model.log_format import RunOutcome as RunOutcome
from auditor.model.log_format import Stage as Stage

LOG_VERSION: Final = 1
LOG_NAME = "tasks.log"
LIST_NAME = "tasks.md"
DRAFT_LIST = ".tasks.md.tmp"  # the first release wrote a list here first, and a kill could leave it

Event = Literal[
    "stage",
    "done",
    "handoff",
    "run",
    "repro",
    "receipt",
    "seal",
    "adopted",
    "finalize_ok",
    "finalize_skipped",
    "refused",
]
TRACES = frozenset({"finalize_ok", "finalize_skipped"})


class Entry(Subject, Evidence, total=False):
    """An entry holds every field of `log_format` that its line has. This only tells mypy of those that rules read.

    Anyone can write a log, so even a field that the auditor always writes may be absent.
    """

    event: Required[Event | Literal["note"]]  # a note claims nothing, as in `done=false`, but shows activity
    log: Required[str]
    line: Required[int]
    order: Required[int]  # `ts`, or for a line with none, that of the line above
    v: int  # only on lines in our own format
    ts: int
    id: str
    commit: str
    reason: str
    withdrawn: bool
    reopened: bool
    title: str
    stage: str
    pointers: Sequence[Pointer]
    query: str
    documents: str
    note: str
    check: str
    definition: str
    outcome: str
    tree: str
    content: str
    void: bool
    failed_tests: Sequence[str]
    tasks: Sequence[str]
    verdict: str
    reproduced: Sequence[str]
    checks: Mapping[str, str]
    completes: bool
    wordings: Mapping[str, str]
    require: Sequence[str]
    hidden: int
    paths: Sequence[str]
    sealed_tests: Mapping[str, Sequence[str]]
    uncollected: Mapping[str, str]


def as_entry(line: LogLine) -> Entry:
    """A line that is yet to be written, for a judge that does not ask where in a log it stands."""
    return cast(Entry, line)
