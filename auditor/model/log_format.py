"""Log format version 1. It is for ever: fields may be added, and never changed or reused.

Each event is declared here once. mypy holds the writers to it, and the reader's validator and the published schema are
derived from it. A field's name has one type, whichever event it is on.
"""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from auditor.model.backing import BackingStatus, ConcernKind, Links
from auditor.model.receipt import Decision
from auditor.model.result import Verdict

Stage = Literal["detect", "route", "load", "execute", "verify", "write_back"]
RunOutcome = Literal["passed", "failed", "timed_out", "unstartable"]


class Subject(TypedDict, total=False):
    """What a line is about. One with no task is about its whole spec."""

    task: str
    wording: str
    twin: tuple[int, int]
    list: str


class _Line(Subject):
    v: Literal[1]
    id: str
    ts: int


class _Identity(TypedDict):
    host: str
    user: str
    commit: NotRequired[str]


# These two are unpacked into lines. mypy allows that only for a closed class, which can hold no other key.
class Stamp(_Line, closed=True):
    """What every line starts with."""


class Identity(_Identity, closed=True):
    """Who acted, and on which commit."""


class Counts(TypedDict):
    passed: int
    failed: int
    skipped: int


class Pointer(TypedDict):
    path: str
    sha256: str
    line: NotRequired[int]


class LoggedPlace(TypedDict):
    path: str
    line: int
    name: str


class LoggedConcern(TypedDict):
    kind: ConcernKind
    path: str
    line: int
    message: str


class LoggedBacking(TypedDict):
    status: BackingStatus
    reason: str
    code: list[LoggedPlace]
    untested: list[LoggedPlace]
    tests: list[str]
    concerns: NotRequired[list[LoggedConcern]]
    notes: NotRequired[list[LoggedConcern]]
    code_is_a_guess: NotRequired[bool]
    is_partly_tested: NotRequired[bool]
    is_proved_together: NotRequired[bool]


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
    note: NotRequired[str]


class RunLine(_Line, _Identity):
    """The auditor ran a check."""

    event: Literal["run"]
    check: str
    definition: str
    argv: list[str]
    outcome: RunOutcome
    duration_ms: int
    tree: str
    program: NotRequired[str]
    exit_code: NotRequired[int]
    stdout: NotRequired[str]
    stderr: NotRequired[str]
    counts: NotRequired[Counts]
    tasks: NotRequired[list[str]]
    red: NotRequired[list[str]]
    content: NotRequired[str]
    tries: NotRequired[int]
    void: NotRequired[bool]
    failed_tests: NotRequired[list[str]]
    flaky: NotRequired[list[str]]
    known_failures: NotRequired[list[str]]


class AdoptedLine(_Line):
    """A task was ticked before the project used the auditor."""

    event: Literal["adopted"]


class Evidence(TypedDict, total=False):
    """What a closure rests on, besides its checks."""

    subtasks: int
    own_checks: list[str]
    tests: dict[str, str]
    files: dict[str, str]
    missing: list[str]
    repros: dict[str, str]
    receipt: str
    seal: str
    isolated: bool
    backing: LoggedBacking
    links: Links
    vouch: str
    overrode: str
    red: list[str]


class ClosureLine(_Line, Evidence, _Identity):
    """A task was closed on this evidence."""

    event: Literal["finalize_ok"]
    checks: dict[str, str]
    tree: str
    completes: NotRequired[Literal[True]]


class SkipLine(_Line):
    """A task was declared not done."""

    event: Literal["finalize_skipped"]
    reason: str
    withdrawn: Literal[True]
    completes: NotRequired[Literal[True]]
    reopened: NotRequired[Literal[True]]


class RefusalLine(_Line):
    """Proving found against a task, so it was not closed."""

    event: Literal["refused"]
    title: str
    reason: str


class SealLine(_Line, _Identity):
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
    | RefusalLine
    | SealLine
    | ReproLine
    | ReceiptLine
)
