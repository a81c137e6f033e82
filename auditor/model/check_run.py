"""A run of a check, as a command reports it. These fields are its JSON and its Python API alike."""

from dataclasses import dataclass, field

from auditor.model.log_format import Counts, RunOutcome
from auditor.model.result import Verdict
from auditor.model.run import Run

_VERDICTS: dict[RunOutcome, Verdict] = {"passed": "verified", "unstartable": "not_applicable"}


@dataclass(frozen=True)
class CheckRun:
    check: str
    id: str
    verdict: Verdict
    outcome: RunOutcome
    message: str
    exit_code: int | None
    duration_ms: int
    counts: Counts | None
    reused: bool
    tail: str
    output: str | None
    failed_tests: list[str] = field(default_factory=list)
    flaky: list[str] = field(default_factory=list)
    known_failures: list[str] = field(default_factory=list)
    passing_again: list[str] = field(default_factory=list)
    fail_on_base: list[str] | None = None
    report: str | None = None

    @classmethod
    def of(cls, run: Run) -> "CheckRun":
        entry = run.entry
        return cls(
            check=entry["check"],
            id=entry["id"],
            verdict=_VERDICTS.get(entry["outcome"], "unverified"),
            outcome=entry["outcome"],
            message=run.message,
            exit_code=entry.get("exit_code"),
            duration_ms=entry["duration_ms"],
            counts=entry.get("counts"),
            reused=run.reused,
            tail="" if run.passed and not run.excused else run.tail,
            output=run.output,
            failed_tests=list(run.tests.failed),
            flaky=list(run.tests.flaky),
            known_failures=list(run.tests.known_failures),
            passing_again=list(run.tests.passing_again),
            fail_on_base=None if run.fail_on_base is None else list(run.fail_on_base),
            report=run.report,
        )
