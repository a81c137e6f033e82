"""A log line as the reader hands it on: whatever its spelling, with only the fields that are looked at again."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Required, TypedDict

LOG_VERSION = 1
LOG_NAME = "tasks.log"
LIST_NAME = "tasks.md"
DRAFT_LIST = ".tasks.md.tmp"  # where a list is written before it replaces the real one

Event = Literal[
    "stage", "done", "handoff", "run", "repro", "receipt", "seal", "adopted", "finalize_ok", "finalize_skipped"
]
TRACES = frozenset({"finalize_ok", "finalize_skipped"})
Stage = Literal["detect", "route", "load", "execute", "verify", "write_back"]
Outcome = Literal["passed", "failed", "timed_out", "unstartable"]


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
    twin: Sequence[int]
    list: str
    reason: str
    withdrawn: bool
    stage: str
    pointers: Sequence[Any]
    query: str
    documents: str
    check: str
    definition: str
    outcome: str
    tree: str
    tasks: Sequence[str]
    verdict: str
    reproduced: Sequence[str]
    checks: Mapping[str, str]
    tests: Mapping[str, str]
    files: Mapping[str, str]
    repros: Mapping[str, str]
    receipt: str
    isolated: bool
    completes: bool
    wordings: Mapping[str, str]
    require: Sequence[str]
    hidden: int
    paths: Sequence[str]
    sealed_tests: Mapping[str, Sequence[str]]
    uncollected: Mapping[str, str]
