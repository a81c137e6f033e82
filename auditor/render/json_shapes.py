"""The JSON that commands print. The published schemas are made from these types."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from auditor.model.backing import Backing, BackingStatus, ChangeFinding, LostTest
from auditor.model.check_run import CheckRun
from auditor.model.config import Proof
from auditor.model.gate import DroppedTask, PastRefusal, RewordedTask, UndoneTask
from auditor.model.health import Band, HookState, PluginState
from auditor.model.lead import Lead
from auditor.model.result import Level, Verdict
from auditor.model.review import ReviewSummary
from auditor.model.seal import SealSummary
from auditor.model.status import State


class TaskJson(TypedDict):
    id: str
    line: int
    title: str
    ticked: bool
    state: State
    proof: Proof | None
    backing: Backing | None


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
    seals: list[SealSummary]


class RequirementJson(TypedDict):
    """A criterion, a story or an `FR-` ID of a spec, with the IDs of the tasks that cite it."""

    path: str
    line: int
    id: str
    tasks: list[str]


class AuditJson(ReportJson):
    leads: list[Lead]
    requirements: NotRequired[list[RequirementJson]]  # from `show SPEC`
    unread_requirements: NotRequired[list[str]]


class OverrideJson(TypedDict):
    """A finding that --vouch or --code set aside."""

    path: str
    task: str
    finding: str


class ProvingJson(TypedDict):
    """What proving found out about the change as a whole."""

    base: str
    base_commit: str | None
    counts: dict[BackingStatus, int]
    overrides: list[OverrideJson]
    findings: list[ChangeFinding]
    lost_tests: list[LostTest]
    red: list[str]
    crashed_checks: list[str]
    timed_out: bool
    interrupted: bool
    checksum: str
    review: ReviewSummary | None


class ProveJson(ReportJson):
    ok: bool
    base: str
    proving: ProvingJson
    notes: list[str]


class ProbeJson(TypedDict):
    name: str
    state: PluginState
    verdict: Verdict
    reason: str


class PluginsJson(TypedDict):
    band: Band | None
    ready: int
    total: int
    probes: list[ProbeJson]


class HealthJson(ReportJson):
    plugins: PluginsJson
    hooks: dict[str, HookState]


class GateJson(HealthJson):
    decision: Literal["pass", "block"]
    reasons: list[str]
    replayed: list[str]
    left_out: list[str]
    tree: str
    base: str | None
    runs: list[CheckRun]
    dropped: list[DroppedTask]
    notes: list[str]
    proving: ProvingJson | None
    refusals: list[PastRefusal]
    reworded: list[RewordedTask]
    undone: list[UndoneTask]
    requirements: list[RequirementJson]
    unread_requirements: list[str]
