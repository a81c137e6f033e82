"""The line that opens every report for people. It counts tasks, never rules."""

from collections import Counter
from collections.abc import Iterator

from auditor.model.backing import Proving
from auditor.model.phrases import count
from auditor.model.report import GateReport, ProveReport, Report
from auditor.render.gaps import earlier_skips, gap_of, logged_gaps
from auditor.render.standing import COUNTED_AS, Listed, Tally, doubted_tasks, every_task, is_parent


def proving_of(report: Report) -> Proving | None:
    return report.proving if isinstance(report, ProveReport | GateReport) else None


def new_claims(report: GateReport) -> list[Listed]:
    keys = set(report.new_claims or ())
    return [(spec, status) for spec, status in every_task(report.specs) if (spec.path, status.id) in keys]


def _task_counts(report: Report) -> str:
    if proving := proving_of(report):
        is_chosen = isinstance(report, ProveReport) and not report.is_whole_change
        which = "in the change" if is_chosen else "ticked"
        return Tally.of_backings(proof.backing for proof in proving.tasks).line(f"{which} since {proving.base}")
    doubted = doubted_tasks(report)
    if isinstance(report, GateReport) and report.new_claims is not None:
        return Tally.of_tasks(new_claims(report), doubted, trusted=gap_of).line(f"ticked since {report.base}")
    return Tally.of_tasks(every_task(report.specs), doubted).line(f"in {count(len(report.specs), 'spec')}")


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
    if proving.interrupted:
        yield "a signal ended the run"


def _unclosed_remarks(report: GateReport, proving: Proving) -> Iterator[str]:
    """A contradicted task cannot be closed, so the findings leave it out, and so does this count."""
    unclosed = {
        (spec.path, status.id)
        for spec, status in new_claims(report)
        if status.state == "claimed" and not is_parent(spec, status)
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
    earlier = [gap for gap in logged_gaps(report) if (gap.path, gap.task) not in new]
    numbers = Counter(COUNTED_AS[gap.backing.word] for gap in earlier)
    for words in dict.fromkeys(COUNTED_AS.values()):
        if numbers[words]:
            yield f"{numbers[words]:,} closed earlier but {words}"


def _gate_remarks(report: GateReport) -> Iterator[str]:
    if report.proving:
        yield from _unclosed_remarks(report, report.proving)
    yield from _earlier_gap_remarks(report)
    changes = Counter(dropped.change.replace("_", " ") for dropped in report.dropped)
    if report.proving or report.new_claims is not None:  # else the line counts every task already
        changes["skipped"] += len(earlier_skips(report))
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
