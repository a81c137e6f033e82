"""Tasks that were skipped, or closed though proving them showed nothing. They do not block, so people must be told."""

from auditor.judge.backing import logged_backing
from auditor.model.backing import Backing, BackingStatus, TaskProof
from auditor.model.report import GateReport, Report
from auditor.model.status import TaskStatus

_GAPS: tuple[BackingStatus, ...] = ("untested", "unknown")


def backing_in_log(status: TaskStatus) -> Backing | None:
    """The gate drops a logged backing that it has not checked, so this looks in the closure too."""
    if status.state != "closed":
        return None
    if status.backing is None and status.trace and "backing" in status.trace:
        return logged_backing(status.trace)
    return status.backing


def gap_of(status: TaskStatus) -> Backing | None:
    """A logged backing that admits a gap needs no check."""
    backing = backing_in_log(status)
    return backing if backing and backing.status in _GAPS else None


def logged_gaps(report: Report) -> list[TaskProof]:
    """Those that the gate did not prove itself, among the new claims and in the specs that must be complete."""
    if not isinstance(report, GateReport):
        return []
    new = set(report.new_claims or ())
    examined = {(proof.path, proof.task) for proof in report.proving.tasks} if report.proving else set()
    gaps = []
    for spec in report.specs:
        for status in spec.tasks:
            key = (spec.path, status.id)
            is_asked_about = spec.path in report.complete or key in new
            if not is_asked_about or key in examined or status.task.children:
                continue
            if backing := gap_of(status):
                at = next(iter(backing.untested), None)
                gaps.append(TaskProof(spec.path, status.line, status.id, status.title, backing, at, "P-4"))
    return gaps


def earlier_skips(report: Report) -> list[tuple[str, TaskStatus]]:
    """In the specs that must be complete, each with its list. A skip that the change made has a row of its own."""
    if not isinstance(report, GateReport):
        return []
    in_the_change = {(dropped.path, dropped.task) for dropped in report.dropped}
    tasks = [(spec.path, status) for spec in report.specs if spec.path in report.complete for status in spec.tasks]
    return [(path, one) for path, one in tasks if one.state == "skipped" and (path, one.id) not in in_the_change]
