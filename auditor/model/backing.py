"""What proving found out about each task of a change."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from typing_extensions import TypedDict

from auditor.model.cut import Cut
from auditor.model.review import ReviewSummary
from auditor.model.task import TaskKey

BackingStatus = Literal["contradicted", "untested", "unknown", "shared", "vouched", "present", "proved"]
WORST_FIRST: tuple[BackingStatus, ...] = (
    "contradicted",
    "untested",
    "unknown",
    "shared",
    "vouched",
    "present",
    "proved",
)
Strength = Literal["declared", "named", "observed", "matched", "guessed"]  # of a link, strongest first
ConcernKind = Literal[
    "missing", "hollow_test", "fake", "special_cased", "unwired", "weakened_test", "reopened", "reviewer"
]
HowLost = Literal["deleted", "stopped", "not_run", "skipped"]  # `skipped` only in a change that claims nothing
ProofRule = Literal["P-1", "P-2", "P-3", "P-4", "P-5"]


@dataclass(frozen=True)
class Place:
    path: str
    line: int
    name: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line} {self.name}".rstrip()


@dataclass(frozen=True)
class Concern:
    """Something specific that looks wrong with one task, and where to look."""

    kind: ConcernKind
    path: str
    line: int
    message: str


@dataclass(frozen=True)
class Backing:
    status: BackingStatus
    reason: str
    code: list[Place] = field(default_factory=list)
    untested: list[Place] = field(default_factory=list)
    tests: list[str] = field(default_factory=list)
    concerns: list[Concern] = field(default_factory=list)
    notes: list[Concern] = field(default_factory=list)  # these change no status
    code_is_a_guess: bool = False
    is_partly_tested: bool = False  # it is `untested`, and tests notice some of it
    is_proved_together: bool = False  # it is `shared`, and tests notice every piece

    @property
    def word(self) -> str:
        """Its status, as people read it."""
        if self.status == "unknown":
            return "doubtful" if self.concerns else "not checked"
        if self.status == "untested" and self.is_partly_tested:
            return "partly tested"
        if self.status == "shared" and self.is_proved_together:
            return "proved together"
        return self.status

    @property
    def further_concerns(self) -> list[Concern]:
        """Those that its reason leaves unsaid. That a contradicted task lacks its work needs no second saying."""
        is_contradicted = self.status == "contradicted"
        unsaid = [concern for concern in self.concerns if concern.message not in self.reason]
        return [concern for concern in unsaid if not (is_contradicted and concern.kind == "missing")]


class Links(TypedDict, total=False):
    """What `finish` found to be a task's own. It is logged, so that a squash loses none of it."""

    pointed: list[str]  # each --code, as PATH or PATH::NAME from the root
    own: dict[str, str]  # each function and test, as PATH::NAME, with a digest of what it did then
    shared: dict[str, str]  # likewise, for those that it shares with other tasks
    matched: list[str]  # those of its own that only its words gave it. They can prove it, and cannot block it.
    statements: dict[str, list[str]]  # for each function of its own, a digest of each statement that it wrote
    passages: dict[str, str]  # for each other file that it wrote in, such as a document, a digest of those lines


class Reopening(NamedTuple):
    reason: str
    closed_with: Links  # as the closure before it logged them


class Claim(NamedTuple):
    """A task to prove, and what its closure says, or is about to say."""

    path: str  # of its list
    task: str
    links: Links | None = None  # None where no closure has logged any
    vouch: str | None = None
    red: Sequence[str] = ()  # its tests that were closed while they failed
    reopening: Reopening | None = None  # the latest


@dataclass(frozen=True)
class ShownLink:
    """Some code, a test or a file that is taken for a task's work."""

    at: Place
    rule: str
    strength: Strength
    is_shared: bool


@dataclass(frozen=True)
class TaskProof:
    """One row of the report. A parent has none."""

    path: str  # of its list
    line: int
    task: str
    title: str
    backing: Backing
    at: Place | None = None  # where to look
    # Whose finding this is. P-4 is for `untested` and `unknown`, and for `shared` code that no test notices.
    # A failing test of its own is `contradicted` under no rule of these: E-2 reports it.
    rule: ProofRule | None = None
    overrode: str | None = None  # the finding that --vouch or --code set aside
    may_vouch: bool = False  # a manual step, an empty change, a concern, or what no edit could settle: we offer --vouch
    may_point: bool = False  # --code would help
    is_left_to_gate: bool = False  # it is `unknown` since this machine can confine no altered code
    links: Links = field(default_factory=lambda: Links())
    shown_links: list[ShownLink] = field(default_factory=list)
    asks: Sequence[str] = ()  # the clauses of its title, its bullets, and the lines below it
    under: Sequence[str] = ()  # its heading and its parent

    @property
    def places(self) -> list[Place]:
        """Where to look: its row's place, its remarks, and the guesses at its code."""
        backing = self.backing
        remarks = [Place(remark.path, remark.line, "") for remark in (*backing.concerns, *backing.notes)]
        return [*filter(None, [self.at]), *remarks, *(backing.code if backing.code_is_a_guess else ())]


@dataclass(frozen=True)
class ChangeFinding:
    """A stub, a skip or a silenced test that several tasks could own."""

    rule: ProofRule
    at: Place
    message: str
    owners: list[tuple[str, str]]  # each one's list and ID


@dataclass(frozen=True)
class LostTest:
    at: Place
    how: HowLost
    message: str


@dataclass(frozen=True)
class Proving:
    base: str  # as a person would name it
    base_commit: str | None  # None before the first commit
    tasks: list[TaskProof] = field(default_factory=list)  # worst first
    parents: dict[tuple[str, str], Backing] = field(default_factory=dict)  # by list and ID
    findings: list[ChangeFinding] = field(default_factory=list)
    lost_tests: list[LostTest] = field(default_factory=list)
    red: list[str] = field(default_factory=list)  # tests that failed with nothing taken out
    crashed_checks: list[str] = field(default_factory=list)  # those that gave no report with nothing taken out
    notes: list[str] = field(default_factory=list)
    timed_out: bool = False
    interrupted: bool = False  # by a signal
    checksum: str = ""  # of the tasks and the content, for a second reader to repeat
    changed_files: Sequence[str] = ()
    review: ReviewSummary | None = None
    legacy: Collection[TaskKey] = ()  # at the gate, these are shown and never block
    cut: Cut = field(default_factory=Cut)
