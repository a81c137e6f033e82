"""The JSON that commands print. The published schemas are made from these types."""

from typing import Literal

from typing_extensions import TypedDict

from auditor.model.config import Proof
from auditor.model.result import Level, Verdict
from auditor.model.standing import State


class TaskJson(TypedDict):
    id: str
    line: int
    title: str
    ticked: bool
    state: State
    proof: Proof | None


class SpecJson(TypedDict):
    path: str
    tasks: list[TaskJson]


class ResultJson(TypedDict):
    rule: str
    verdict: Verdict
    level: Level
    path: str | None
    line: int | None
    task: str | None
    message: str
    fix: str | None


class SummaryJson(TypedDict):
    verified: int
    unverified: int
    not_applicable: int


class CountsJson(TypedDict):
    """Tasks by state and by proof."""

    states: dict[State, int]
    proofs: dict[Proof, int]


class ReportJson(TypedDict):
    schema: Literal[1]
    now: int
    specs: list[SpecJson]
    results: list[ResultJson]
    summary: SummaryJson
    counts: CountsJson
