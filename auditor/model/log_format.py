"""Log format version 1, as the auditor writes it. It is for ever: fields may be added, and never changed or reused."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from auditor.model.entry import Outcome, Stage
from auditor.model.receipt import Decision
from auditor.model.result import Verdict


class _Line(TypedDict):
    v: Literal[1]
    id: str
    ts: int
    task: NotRequired[str]
    wording: NotRequired[str]
    twin: NotRequired[tuple[int, int]]
    list: NotRequired[str]


class Identity(TypedDict):
    host: str
    user: str
    commit: NotRequired[str]


class Counts(TypedDict):
    passed: int
    failed: int
    skipped: int


class Pointer(TypedDict):
    path: str
    sha256: str
    line: NotRequired[int]


class StageLine(_Line):
    """Work on a task reached a stage."""

    event: Literal["stage"]
    stage: Stage
    reply: NotRequired[str]


class DoneLine(_Line):
    """A claim that a task is done."""

    event: Literal["done"]
    reply: NotRequired[str]


class HandoffLine(_Line):
    """A task was passed on."""

    event: Literal["handoff"]
    mode: Literal["pointer", "retrieve"]
    pointers: list[Pointer]
    query: NotRequired[str]
    documents: NotRequired[str]


class RunLine(_Line, Identity):
    """The auditor ran a check."""

    event: Literal["run"]
    check: str
    definition: str
    argv: list[str]
    outcome: Outcome
    duration_ms: int
    tree: str
    program: NotRequired[str]
    exit_code: NotRequired[int]
    stdout: NotRequired[str]
    stderr: NotRequired[str]
    counts: NotRequired[Counts]
    tasks: NotRequired[list[str]]


class AdoptedLine(_Line):
    """A task was ticked before the project used the auditor."""

    event: Literal["adopted"]


class Evidence(TypedDict):
    checks: dict[str, str]
    subtasks: NotRequired[int]
    tests: NotRequired[dict[str, str]]
    files: NotRequired[dict[str, str]]
    missing: NotRequired[list[str]]
    repros: NotRequired[dict[str, str]]
    receipt: NotRequired[str]
    seal: NotRequired[str]
    isolated: NotRequired[bool]


class ClosureLine(_Line, Evidence, Identity):
    """A task was closed on this evidence."""

    event: Literal["finalize_ok"]
    tree: str
    completes: NotRequired[Literal[True]]


class SkipLine(_Line):
    """A task was declared not done."""

    event: Literal["finalize_skipped"]
    reason: str
    withdrawn: Literal[True]
    completes: NotRequired[Literal[True]]


class SealLine(_Line, Identity):
    """A spec's tasks, checks and test files were frozen as they stood."""

    event: Literal["seal"]
    wordings: dict[str, str]
    checks: dict[str, str]
    require: list[str]
    paths: list[str]
    files: dict[str, str]
    sealed_tests: dict[str, list[str]]
    tree: str
    uncollected: NotRequired[dict[str, str]]
    hidden: NotRequired[int]
    reason: NotRequired[str]


class ReproLine(_Line):
    """A fix was tried from both ends."""

    event: Literal["repro"]
    verdict: Verdict
    check: str
    definition: str
    expect: str
    before: str
    after: NotRequired[str]
    tree: NotRequired[str]
    files: NotRequired[dict[str, str]]
    reproduced: NotRequired[list[str]]


class ReceiptLine(_Line):
    """A reviewer's reply was checked."""

    event: Literal["receipt"]
    verdict: Verdict
    checksum: str
    reply: str
    max_age_s: float
    decision: NotRequired[Decision]


LogLine = (
    StageLine
    | DoneLine
    | HandoffLine
    | RunLine
    | AdoptedLine
    | ClosureLine
    | SkipLine
    | SealLine
    | ReproLine
    | ReceiptLine
)
