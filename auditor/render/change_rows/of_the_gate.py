"""The rows that only the gate has: what it did not prove, and what else the change did to tasks."""

from auditor.judge.backing import cause_of
from auditor.model.backing import Place
from auditor.model.phrases import join_limited, shorten
from auditor.model.report import GateReport
from auditor.render.change_rows.of_proofs import task_row
from auditor.render.change_rows.wording import FEW, Wording, keys_of
from auditor.render.gaps import earlier_skips, logged_gaps
from auditor.render.headline import new_claims
from auditor.render.rows import Row
from auditor.render.standing import WORDS, doubted_tasks, is_parent

_PROOF_ROWS = {
    "trace": ("unchecked", "closed with no check"),
    "suite": ("closed", "the suite passed, which shows nothing of this task alone"),
    "task": ("verified", "it has evidence of its own"),
}


def closure_rows(report: GateReport, wording: Wording) -> list[Row]:
    """For a gate that proved nothing. A claim with a finding or a gap is named elsewhere."""
    doubted = {*doubted_tasks(report), *keys_of(logged_gaps(report))}
    claims = [(spec.path, status) for spec, status in new_claims(report) if not is_parent(spec, status)]
    claims = [(path, status) for path, status in claims if (path, status.id) not in doubted]
    rows = []
    for proof, (label, cause) in _PROOF_ROWS.items():
        alike = [(path, status) for path, status in claims if status.proof == proof]
        if len(claims) > FEW and len(alike) > 1 and not wording.verbose:
            rows.append(Row(label, wording.several([(path, status.id) for path, status in alike]), None, cause))
            continue
        for path, status in alike:
            rows.append(Row(label, wording.titled(path, status.id, status.title), Place(path, status.line, ""), cause))
    return rows


def gap_rows(report: GateReport, wording: Wording) -> list[Row]:
    gaps = logged_gaps(report)
    rows = []
    for word in WORDS:
        rows += wording.first([task_row(gap, wording) for gap in gaps if gap.backing.word == word])
    return [row._replace(cause=f"as logged when it was closed: {row.cause}") for row in rows]


def edit_rows(report: GateReport, wording: Wording) -> list[Row]:
    """What the change did to tasks, other than claim them. None of it blocks."""
    rows = []
    proofs = report.proving.tasks if report.proving else []
    said = {
        (proof.path, proof.task, proof.title, cause_of(proof))
        for proof in proofs
        if proof.backing.status == "contradicted"
    }
    for refusal in report.refusals:
        if (refusal.path, refusal.task, refusal.title, refusal.reason) in said:
            continue
        cause = f'as "{wording.title(refusal.title)}": {shorten(refusal.reason, 300)}'
        rows.append(Row("once refused", wording.short(refusal.path, refusal.task), None, cause))
    for dropped in report.dropped:
        subject = wording.titled(dropped.path, dropped.task, dropped.title)
        rows.append(Row(dropped.change.replace("_", " "), subject, None, shorten(dropped.reason or "", 200)))
    for path, status in earlier_skips(report):
        reason = status.trace.get("reason", "") if status.trace else ""
        rows.append(Row("skipped", wording.titled(path, status.id, status.title), None, shorten(reason, 200)))
    for reworded in report.reworded:
        cause = f'was "{shorten(reworded.before, 300)}", is now "{shorten(reworded.after, 300)}"'
        rows.append(Row("reworded", wording.short(reworded.path, reworded.task), None, cause))
    for undone in report.undone:
        cause = f"closed earlier, and this change deletes {join_limited(undone.files, 3)}"
        rows.append(Row("undone", wording.titled(undone.path, undone.task, undone.title), None, cause))
    by_label: dict[str, list[Row]] = {}
    for row in rows:
        by_label.setdefault(row.label, []).append(row)
    return [row for alike in by_label.values() for row in wording.first(alike)]
