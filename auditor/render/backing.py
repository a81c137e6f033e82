"""The rows that say what backs each task. `prove` and `gate` show them, in text and in Markdown."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from auditor.model.backing import WORST_FIRST, BackingStatus, Place, Proving, TaskProof
from auditor.model.phrases import count, join_limited, shorten
from auditor.model.report import GateReport, ProveReport, Report
from auditor.render.terminal import Screen, escape_controls, pad, width

_GOOD: tuple[BackingStatus, ...] = ("proved", "present")
_ORDER: tuple[BackingStatus, ...] = (*(status for status in WORST_FIRST if status not in _GOOD), *_GOOD)
_FEW = 10
_MOST_IDS = 12
_WIDEST_SUBJECT = 44
_COLOURS = {"contradicted": "red", "proved": "green", "present": "green"}


class Row(NamedTuple):
    label: str
    subject: str
    at: Place | None
    cause: str


def proving_of(report: Report) -> Proving | None:
    return report.proving if isinstance(report, ProveReport | GateReport) else None


def headline(report: Report, proving: Proving) -> str:
    tasks = count(len(proving.tasks), "task")
    if isinstance(report, ProveReport) and not report.is_whole_change:
        line = f"{tasks} in the change since {proving.base}"
    else:
        line = f"{tasks} ticked since {proving.base}"
    statuses = Counter(proof.backing.status for proof in proving.tasks)
    parts = []
    for status in _ORDER:
        if statuses[status]:
            words = "share code" if status == "shared" else status
            parts.append(f"{statuses[status]:,} {words}")
    if parts:
        line += f": {', '.join(parts)}"
    if overrides := sum(proof.overrode is not None for proof in proving.tasks):
        line += f"; {overrides:,} overrode a finding"
    if proving.findings:
        line += f"; {count(len(proving.findings), 'finding')} on the change"
    if proving.red:
        line += f"; {count(len(proving.red), 'test')} failing"
    if proving.timed_out:
        line += "; time ran out (prove_timeout_s)"
    return line


class _Names:
    """A bare ID is enough while all the tasks are in one spec."""

    def __init__(self, report: Report, proving: Proving) -> None:
        self._specs = {spec.path: spec for spec in report.specs}
        self._is_one_spec = len({proof.path for proof in proving.tasks}) <= 1

    def ref(self, path: str, task_id: str) -> str:
        return self._specs[path].ref(task_id)

    def short(self, path: str, task_id: str) -> str:
        return task_id if self._is_one_spec else self.ref(path, task_id)

    def several(self, proofs: Sequence[TaskProof], verbose: bool) -> str:
        most = len(proofs) if verbose else _MOST_IDS
        return join_limited((self.short(proof.path, proof.task) for proof in proofs), most)


def _task_row(proof: TaskProof, names: _Names) -> Row:
    ref = names.ref(proof.path, proof.task)
    cause = proof.backing.reason
    if proof.overrode:
        cause += f"; it overrode: {proof.overrode}"
    elif proof.may_vouch:
        cause += f': auditor finish {ref} --vouch "what you saw"'
    elif proof.may_point:
        cause += f": auditor finish {ref} --code PATH[::NAME]"
    subject = f"{names.short(proof.path, proof.task)} {shorten(proof.title, 36)}"
    return Row(proof.backing.status, subject, proof.at, cause)


def _shared_rows(proofs: Sequence[TaskProof], names: _Names, verbose: bool) -> list[Row]:
    groups: dict[tuple[str, frozenset[Place]], list[TaskProof]] = {}
    for proof in proofs:
        groups.setdefault((proof.backing.reason, frozenset(proof.backing.code)), []).append(proof)
    return [Row("shared", names.several(group, verbose), None, group[0].backing.reason) for group in groups.values()]


def _task_rows(proving: Proving, names: _Names, verbose: bool) -> list[Row]:
    rows = [_task_row(proof, names) for proof in proving.tasks if proof.overrode]
    rest = [proof for proof in proving.tasks if not proof.overrode]
    folds_good_rows = not verbose and sum(proof.backing.status in _GOOD for proof in rest) > _FEW
    for status in _ORDER:
        proofs = [proof for proof in rest if proof.backing.status == status]
        if status == "shared":
            rows += _shared_rows(proofs, names, verbose)
        elif status in _GOOD and folds_good_rows and len(proofs) > 1:
            rows.append(Row(status, names.several(proofs, verbose), None, "-v shows each"))
        else:
            rows += [_task_row(proof, names) for proof in proofs]
    return rows


def backing_rows(report: Report, proving: Proving, verbose: bool) -> list[Row]:
    """The tasks, worst first, and then what belongs to the change and to no one task."""
    names = _Names(report, proving)
    rows = _task_rows(proving, names, verbose)
    for finding in proving.findings:
        owners = join_limited((names.short(*owner) for owner in finding.owners), _MOST_IDS)
        rows.append(Row(finding.rule, owners, finding.at, finding.message))
    if proving.red:
        tests = join_limited(proving.red, len(proving.red) if verbose else 3)
        rows.append(Row("failing", count(len(proving.red), "test"), None, f"with nothing taken out: {tests}"))
    lost_tests = proving.lost_tests if verbose else proving.lost_tests[:_FEW]
    rows += [Row("lost test", shorten(lost.at.name, 40), lost.at, lost.message) for lost in lost_tests]
    if left_out := len(proving.lost_tests) - len(lost_tests):
        rows.append(Row("lost test", f"and {left_out:,} more", None, "-v shows each"))
    if isinstance(report, GateReport):
        for refusal in report.refusals:
            cause = f'as "{shorten(refusal.title, 120)}": {shorten(refusal.reason, 300)}'
            rows.append(Row("once refused", names.short(refusal.path, refusal.task), None, cause))
    return rows


def backing_lines(report: Report, proving: Proving, screen: Screen, verbose: bool) -> list[str]:
    rows = backing_rows(report, proving, verbose)
    widths = [width(escape_controls(row.subject)) for row in rows]
    subject_width = max((columns for columns in widths if columns <= _WIDEST_SUBJECT), default=0)
    lines = [escape_controls(headline(report, proving))]
    if rows:
        lines.append("")
    for row in rows:
        label = screen.paint(pad(row.label, len("contradicted")), _COLOURS.get(row.label, "yellow"))
        cells = [label, pad(escape_controls(row.subject), subject_width)]
        if row.at:
            cells.append(screen.paint(screen.place(report.root, row.at.path, row.at.line), "bold"))
        cells.append(escape_controls(row.cause))
        lines.append("  ".join(cells))
    return lines
