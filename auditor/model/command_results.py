"""What the commands that act give back. These fields are their JSON and their Python API alike."""

from dataclasses import dataclass, field
from typing import Literal

from auditor.model.backing import Backing
from auditor.model.check_run import CheckRun as CheckRun
from auditor.model.config import Proof
from auditor.model.lead import Lead
from auditor.model.log_format import Pointer
from auditor.model.result import Verdict
from auditor.model.status import State

FinishOutcome = Literal["closed", "already_closed", "skipped", "refused"]


@dataclass(frozen=True)
class TaskAnswer:
    path: str
    line: int
    task: str
    title: str


@dataclass(frozen=True)
class FinishedTask(TaskAnswer):
    outcome: FinishOutcome
    proof: Proof | None = None
    reasons: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    backing: Backing | None = None


@dataclass(frozen=True)
class Finished:
    ok: bool
    tasks: list[FinishedTask]
    runs: list[CheckRun]
    notes: list[str]
    base: str | None = None  # of the change that was proved


@dataclass(frozen=True)
class Recorded(TaskAnswer):
    id: str
    event: Literal["done", "stage", "finalize_skipped"]  # the last is how the log spells a reopening
    stage: str | None
    reopened: bool = False
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Handoff(TaskAnswer):
    state: State
    stage: str | None
    owed: list[str]
    mode: Literal["pointer", "retrieve"]
    pointers: list[Pointer]
    notes: list[str]
    fix: str
    note: str | None = None  # what is left to do, in the words of whoever passed it on
    details: list[str] = field(default_factory=list)  # its sub-bullets


@dataclass(frozen=True)
class ShownEntry:
    ts: int | None
    event: str
    detail: str
    path: str
    line: int
    output: str | None


@dataclass(frozen=True)
class ShownCheck:
    check: str
    status: Literal["open", "draft", "incomplete", "candidate"]
    reason: str


@dataclass(frozen=True)
class Shown(TaskAnswer):
    state: State
    proof: Proof | None
    checks: list[ShownCheck]
    entries: list[ShownEntry]
    backing: Backing | None = None
    leads: list[Lead] = field(default_factory=list)


@dataclass(frozen=True)
class AdoptedSpec:
    path: str
    ticks: int
    over_open_subtasks: list[str]  # the IDs of the parents among them that A-3 will no longer report


@dataclass(frozen=True)
class Initialised:
    dry_run: bool
    changed: list[str]
    adopted: int
    notes: list[str]
    steps: list[str]
    diff: str
    adopted_specs: list[AdoptedSpec] = field(default_factory=list)
    leads: list[Lead] = field(default_factory=list)


@dataclass(frozen=True)
class Sealed:
    path: str
    id: str
    counts: dict[str, int]
    uncollected: list[str]
    reason: str | None
    notes: list[str]


@dataclass(frozen=True)
class Reproduced:
    check: str
    verdict: Verdict
    message: str
    before: str
    after: str | None
    tail: str


@dataclass(frozen=True)
class ReceiptRequest:
    instructions: str
    checksum: str
    contract: object
    data: object


@dataclass(frozen=True)
class Receipt:
    verdict: Verdict
    valid: bool
    decision: str | None
    checksum: str
    reasons: list[str]


@dataclass(frozen=True)
class Trial:
    rule: str | None
    planted: str
    ok: bool


@dataclass(frozen=True)
class Calibration:
    ok: bool
    trials: list[Trial]
    notes: list[str]
