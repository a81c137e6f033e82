"""Tasks that are closed, though proving them showed nothing. They do not block, so people must be told."""

from auditor.judge.backing import logged_backing
from auditor.model.backing import Backing, BackingStatus, TaskProof
from auditor.model.report import GateReport, Report
from auditor.model.status import TaskStatus

_GAPS: tuple[BackingStatus, ...] = ("untested", "unknown")


def gap_of(status: TaskStatus) -> Backing | None:
    """The gate drops a logged backing that it has not checked. One that admits a gap needs no check."""
    if status.state != "closed":
        return None
    backing = status.backing
    if backing is None and status.trace and "backing" in status.trace:
        backing = logged_backing(status.trace)
    return backing if backing and backing.status in _GAPS else None


def logged_gaps(report: Report) -> list[TaskProof]:
    """Those that the gate did not prove itself, among the new claims and in the specs that must be complete."""
    if not isinstance(report, GateReport):
        return []
    must_be_complete = {result.path for result in report.results if result.rule == "C-1"}
    new = set(report.new_claims or ())
    examined = {(proof.path, proof.task) for proof in report.proving.tasks} if report.proving else set()
    gaps = []
    for spec in report.specs:
        for status in spec.tasks:
            key = (spec.path, status.id)
            is_asked_about = spec.path in must_be_complete or key in new
            if not is_asked_about or key in examined or status.task.children:
                continue
            if backing := gap_of(status):
                at = next(iter(backing.untested), None)
                gaps.append(TaskProof(spec.path, status.line, status.id, status.title, backing, at, "P-4"))
    return gaps
