"""The line that opens every report for people. It counts tasks, never rules."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from auditor.model.backing import BackingStatus, Proving, TaskProof
from auditor.model.phrases import count
from auditor.model.report import GateReport, ProveReport, Report
from auditor.model.status import TaskStatus
from auditor.render.gaps import GAPS, gap_of, logged_gaps

GOOD: tuple[BackingStatus, ...] = ("proved", "present")
# What people read for a backing, worst first.
WORDS = ("contradicted", "doubtful", "untested", "unknown", "shared", "proved together", "vouched", *GOOD)

# Worst first. A closed task is counted by its backing, or with none by its proof.
_STANDINGS = {
    "claimed": "claimed but not closed",
    "doubted": "closed but in doubt",
    "contradicted": "closed but contradicted",
    "untested": "closed but untested",
    "unknown": "closed but unknown",
    "shared": "share code",
    "vouched": "vouched",
    "trace": "closed with no check",
    "suite": "closed on a passing suite",
    "task": "verified",
    "proved": "proved",
    "present": "present",
    "skipped": "skipped",
    "legacy": "legacy (not judged)",
    "open": "open",
}

Doubted = Collection[tuple[str | None, str | None]]  # the list and ID of each task that has a finding


def proving_of(report: Report) -> Proving | None:
    return report.proving if isinstance(report, ProveReport | GateReport) else None


def doubted_tasks(report: Report) -> Doubted:
    return {(finding.path, finding.task) for finding in report.findings}


def tasks_by_standing(tasks: Iterable[tuple[str, TaskStatus]], doubted: Doubted) -> str:
    """Each task comes with the path of its list."""
    standings: list[str | None] = []
    for path, status in tasks:
        if status.state != "closed":
            standings.append(status.state)
        elif doubted and (path, status.task.id) in doubted:
            standings.append("doubted")
        elif backing := status.backing or gap_of(status):
            standings.append(backing.status)
        else:
            standings.append(status.proof)
    numbers = Counter(standings)
    return ", ".join(f"{numbers[key]:,} {words}" for key, words in _STANDINGS.items() if numbers[key])


def word_for(proof: TaskProof) -> str:
    return "proved together" if proof.is_proved_together else proof.backing.word


def _by_backing(proofs: Iterable[TaskProof]) -> str:
    numbers = Counter(map(word_for, proofs))
    parts = (f"{numbers[word]:,} {'share code' if word == 'shared' else word}" for word in WORDS if numbers[word])
    return ", ".join(parts)


def new_claims(report: GateReport) -> list[tuple[str, TaskStatus]]:
    keys = set(report.new_claims or ())
    return [(spec.path, status) for spec in report.specs for status in spec.tasks if (spec.path, status.id) in keys]


def _with_counts(subject: str, counts: str) -> str:
    return f"{subject}: {counts}" if counts else subject


def _task_counts(report: Report) -> str:
    if proving := proving_of(report):
        is_chosen = isinstance(report, ProveReport) and not report.is_whole_change
        which = "in the change" if is_chosen else "ticked"
        subject = f"{count(len(proving.tasks), 'task')} {which} since {proving.base}"
        return _with_counts(subject, _by_backing(proving.tasks))
    doubted = doubted_tasks(report)
    if isinstance(report, GateReport) and report.new_claims is not None:
        claims = new_claims(report)
        subject = f"{count(len(claims), 'task')} ticked since {report.base}"
        return _with_counts(subject, tasks_by_standing(claims, doubted))
    total = sum(len(spec.tasks) for spec in report.specs)
    tasks = ((spec.spec.path, status) for spec in report.specs for status in spec.tasks)
    subject = f"{count(total, 'task')} in {count(len(report.specs), 'spec')}"
    return _with_counts(subject, tasks_by_standing(tasks, doubted))


def _proving_remarks(proving: Proving) -> Iterator[str]:
    if overrides := sum(proof.overrode is not None for proof in proving.tasks):
        yield f"{overrides:,} overrode a finding"
    if proving.findings:
        yield f"{count(len(proving.findings), 'finding')} on the change"
    if proving.red:
        yield f"{count(len(proving.red), 'test')} failing"
    if proving.crashed_checks:
        yield f"{count(len(proving.crashed_checks), 'check')} with no report"
    if proving.lost_tests:
        yield count(len(proving.lost_tests), "lost test")
    if proving.review and proving.review.not_reviewed:
        yield f"{len(proving.review.not_reviewed):,} not reviewed"
    if proving.timed_out:
        yield "time ran out (prove_timeout_s)"


def _unclosed_remarks(report: GateReport, proving: Proving) -> Iterator[str]:
    """A contradicted task cannot be closed, so the findings leave it out, and so does this count."""
    unclosed = {
        (path, status.id)
        for path, status in new_claims(report)
        if status.state == "claimed" and not status.task.children
    }
    rest = unclosed - {(proof.path, proof.task) for proof in proving.tasks if proof.backing.status == "contradicted"}
    if rest and rest != unclosed:
        yield f"{len(rest):,} not closed, besides the contradicted"
    elif rest:
        yield f"{len(rest):,} not closed"


def _earlier_gap_remarks(report: GateReport) -> Iterator[str]:
    if report.new_claims is None and report.proving is None:
        return  # the line counts every task already
    new = set(report.new_claims or ())
    numbers = Counter(gap.backing.status for gap in logged_gaps(report) if (gap.path, gap.task) not in new)
    for status in GAPS:
        if numbers[status]:
            yield f"{numbers[status]:,} closed earlier but {status}"


def _gate_remarks(report: GateReport) -> Iterator[str]:
    if report.proving:
        yield from _unclosed_remarks(report, report.proving)
    yield from _earlier_gap_remarks(report)
    changes = Counter(dropped.change.replace("_", " ") for dropped in report.dropped)
    changes.update(reworded=len(report.reworded), undone=len(report.undone))
    for change, number in changes.items():
        if number:
            yield f"{number:,} {change}"


def headline(report: Report) -> str:
    parts = [_task_counts(report)]
    if proving := proving_of(report):
        parts += _proving_remarks(proving)
    if isinstance(report, GateReport):
        parts += _gate_remarks(report)
    if report.leads:
        parts.append(count(len(report.leads), "lead"))
    return "; ".join(parts)
