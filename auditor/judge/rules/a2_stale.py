from collections.abc import Iterator

from auditor.judge.facts import Facts
from auditor.judge.rule import Rule, finish_command, named
from auditor.model.limits import CLOCK_SKEW_MS
from auditor.model.phrases import duration
from auditor.model.result import Result
from auditor.model.status import SpecStatus, TaskStatus

NO_TIME = "the log has no time to measure from"


def _is_under_way(status: TaskStatus) -> bool:
    if status.state == "open":
        return any(entry["event"] != "adopted" for entry in status.entries)
    return status.state == "claimed"


def _no_time(spec: SpecStatus, status: TaskStatus) -> Result:
    message = f"{named(status)} may be stale, but {NO_TIME}"
    return RULE.on_task(spec, status, "not_applicable", message, finish_command(spec, status), NO_TIME)


def _untraced(spec: SpecStatus, status: TaskStatus, now: int, stale_ms: int) -> Result:
    if spec.newest_ts is None:
        return _no_time(spec, status)
    quiet_ms = now - spec.newest_ts
    if -quiet_ms > CLOCK_SKEW_MS:
        message = f"{named(status)} may be stale, but the log's newest time is {duration(-quiet_ms)} ahead"
        fix = "correct the clock, or that line of the log"
        return RULE.on_task(spec, status, "not_applicable", message, fix, "the log's newest time is in the future")
    if quiet_ms > stale_ms:
        quiet = f"the log has been quiet for {duration(quiet_ms)} (limit: {duration(stale_ms)})"
        message = f"{named(status)} is not closed, and {quiet}"
        fix = finish_command(spec, status)
        return RULE.on_task(spec, status, "unverified", message, fix, "not closed, and the log has gone quiet")
    return RULE.on_task(spec, status, "verified", "the time has not run out")


def _judge(facts: Facts) -> Iterator[Result]:
    for spec in facts.specs:
        for status in spec.statuses:
            if not spec.spec.log_readable and status.claims_done:
                # The part that could not be read may hold any time at all.
                yield _no_time(spec, status)
            elif status.trace:
                if not facts.findings_only:
                    yield RULE.on_task(spec, status, "verified", "traced")
            elif _is_under_way(status):
                yield _untraced(spec, status, facts.snapshot.now, facts.snapshot.config.stale_ms)


def next_deadline(spec: SpecStatus, now: int, stale_ms: int) -> int | None:
    """The next moment at which this rule's verdicts for a spec change, though no file does."""
    if spec.newest_ts is None or not any(not status.trace and _is_under_way(status) for status in spec.statuses):
        return None
    moments = (spec.newest_ts - CLOCK_SKEW_MS, spec.newest_ts + stale_ms + 1)
    return next((moment for moment in moments if moment > now), None)


RULE = Rule(
    id="A-2",
    name="stale",
    level="warn",
    meaning="A task that is claimed, or has entries, has no trace, and its log has been quiet for longer than "
    "`stale_ms`. It cannot be checked when the log has no time at all, or one that is over 5 minutes ahead.",
    fix="Close or skip it with `auditor finish`. If work goes on, log that: `auditor record TASK --stage NAME`.",
    judge=_judge,
    blocks="on_claimed_tasks",
    changes_with_time=True,
    echo_causes=(NO_TIME,),
)
