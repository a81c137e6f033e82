from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from auditor.model.backing import Proving
from auditor.model.check_run import CheckRun
from auditor.model.gate import DroppedTask, PastRefusal, RewordedTask, UndoneTask
from auditor.model.health import HookState, Plugins
from auditor.model.lead import Lead
from auditor.model.requirement import Requirements
from auditor.model.result import Result
from auditor.model.seal import SealSummary
from auditor.model.status import SpecStatus
from auditor.model.task import TaskKey


@dataclass(frozen=True)
class Report:
    root: Path
    now: int
    specs: Sequence[SpecStatus]
    results: Sequence[Result]
    seals: Sequence[SealSummary]
    leads: Sequence[Lead] = field(default=(), kw_only=True)  # only `audit` and `show` look for them
    requirements: Requirements | None = field(default=None, kw_only=True)  # only `show SPEC` and `gate` look for them
    has_config: bool = field(default=True, kw_only=True)

    @property
    def findings(self) -> list[Result]:
        return [result for result in self.results if result.verdict != "verified"]

    @property
    def errors(self) -> Sequence[Result]:
        """The findings that make the command exit 1."""
        return [finding for finding in self.findings if finding.level == "fail"]

    @property
    def sections(self) -> list[tuple[str, Sequence[Result]]]:
        findings = self.findings
        return [("Findings", findings)] if findings else []

    @property
    def summary(self) -> dict[str, int]:
        verdicts = Counter(result.verdict for result in self.results)
        return {verdict: verdicts[verdict] for verdict in ("verified", "unverified", "not_applicable")}

    def exit_code(self, strict: bool = False) -> int:
        failures = self.findings if strict else self.errors
        return 1 if failures else 0


@dataclass(frozen=True)
class Overview(Report):
    """What `show` says of every spec, or of one."""

    spec: str | None  # the list that was asked for


@dataclass(frozen=True)
class ProveReport(Report):
    proving: Proving
    blocking: Sequence[Result]
    notes: Sequence[str]
    is_whole_change: bool  # false when tasks were asked for by name

    @property
    def base(self) -> str:
        return self.proving.base

    @property
    def unread(self) -> list[Result]:
        """The findings that no row of backings shows."""
        return [finding for finding in self.findings if finding.rule == "L-1"]

    @property
    def sections(self) -> list[tuple[str, Sequence[Result]]]:
        return [("Not read", self.unread)] if self.unread else []

    @property
    def errors(self) -> Sequence[Result]:
        return self.blocking


@dataclass(frozen=True)
class HealthReport(Report):
    plugins: Plugins
    hooks: Mapping[str, HookState]
    # Their config cannot be read, so `hooks` has no state for them.
    unreadable_agents: tuple[str, ...] = field(default=(), kw_only=True)


@dataclass(frozen=True)
class GateReport(HealthReport):
    blocking: Sequence[Result]
    runs: Sequence[CheckRun]
    tree: str
    base: str | None
    dropped: Sequence[DroppedTask]
    notes: Sequence[str]
    proving: Proving | None = None
    refusals: Sequence[PastRefusal] = ()
    reworded: Sequence[RewordedTask] = ()
    undone: Sequence[UndoneTask] = ()
    new_claims: Sequence[TaskKey] | None = None  # None when every claim was judged
    left_out: Sequence[str] = ()
    complete: Sequence[str] = ()  # the lists that `--complete` names

    @property
    def decision(self) -> Literal["pass", "block"]:
        return "block" if self.blocking else "pass"

    @property
    def reasons(self) -> list[str]:
        reasons = []
        for finding in self.blocking:
            place = finding.path or "."
            if finding.line:
                place += f":{finding.line}"
            reasons.append(f"{finding.rule} {place}: {finding.message}")
        return reasons

    @property
    def replayed(self) -> list[str]:
        return [run.check for run in self.runs if run.outcome != "unstartable" and run.report is None]

    @property
    def errors(self) -> Sequence[Result]:
        return self.blocking

    @property
    def sections(self) -> list[tuple[str, Sequence[Result]]]:
        blocking = set(self.blocking)
        rest = [finding for finding in self.findings if finding not in blocking]
        sections = [("Blocking", self.blocking), ("Not blocking", rest)]
        return [(heading, findings) for heading, findings in sections if findings]


class Interrupted(KeyboardInterrupt):
    """A signal ended `prove` or `gate`. Its report has what was settled by then, and never passes."""

    def __init__(self, report: Report) -> None:
        self.report = report
