from dataclasses import dataclass, field

from auditor.model.seal import SealSummary


@dataclass(frozen=True)
class ListedTask:
    path: str
    line: int
    task: str
    title: str
    fix: str


@dataclass(frozen=True)
class SpecProgress:
    path: str
    total: int
    open: int


@dataclass(frozen=True)
class CheckProgram:
    check: str
    program: str | None
    found: bool


@dataclass(frozen=True)
class OpenPointer:
    spec: str
    task: str
    path: str
    line: int | None


@dataclass(frozen=True)
class TaskBrief:
    spec: str
    task: str
    note: str | None  # from its handoff
    setback: str | None  # why it was refused or reopened
    details: list[str]  # its sub-bullets


@dataclass(frozen=True)
class Preflight:
    ok: bool
    reasons: list[str]
    notes: list[str]
    config: str | None
    specs: list[SpecProgress]
    next: list[ListedTask]
    unclosed: list[ListedTask]
    pointers: list[OpenPointer]
    checks: list[CheckProgram]
    seals: list[SealSummary]
    isolated: bool | None
    briefs: list[TaskBrief] = field(default_factory=list)
