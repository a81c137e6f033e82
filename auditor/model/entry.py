"""A log line as the reader hands it on: whatever its spelling, with only the fields that a verdict can rest on."""

from typing import Literal, Required, TypedDict

LOG_VERSION = 1
LOG_NAME = "tasks.log"
LIST_NAME = "tasks.md"

Event = Literal[
    "stage", "done", "handoff", "run", "repro", "receipt", "seal", "adopted", "finalize_ok", "finalize_skipped"
]
TRACES = frozenset({"finalize_ok", "finalize_skipped"})


class Entry(TypedDict, total=False):
    event: Required[Event | Literal["note"]]  # a note claims nothing, as in `done=false`, but shows activity
    log: Required[str]
    line: Required[int]
    order: Required[int]  # `ts`, or for a line with none, that of the line above
    v: int  # only on lines in our own format
    ts: int
    id: str
    task: str
    wording: str
    twin: list[int]
    list: str
    reason: str
    withdrawn: bool
