"""The rows of `show` and `watch`: one for each spec, or for each task of one."""

from collections import Counter
from collections.abc import Sequence

from auditor.judge.progress import setback_verb, standing_setback
from auditor.model.backing import Place
from auditor.model.phrases import count, join_limited, shorten, shorten_title
from auditor.model.report import Report
from auditor.model.result import Result
from auditor.model.status import SpecStatus, TaskStatus
from auditor.render.gaps import GAPS, gap_of
from auditor.render.headline import Doubted, doubted_tasks, tasks_by_standing
from auditor.render.rows import Row
from auditor.render.words import bare_title, rule_title

_SPEC_ORDER = ("could not check", "in doubt", "open", "closed, with gaps", "legacy", "closed")
_TASK_ORDER = (
    *("contradicted", "refused", "reopened", "in doubt", "claimed", "doubtful", "untested", "unknown"),
    *("shared", "vouched", "open", "skipped", "legacy", "closed", "present", "verified", "proved"),
)
_FEW_ALIKE = 5
_MOST_IDS = 6
_PROOF_WORDS = {"trace": "no check was run", "suite": "the suite passed", "task": "it has evidence of its own"}


def _spec_label(spec: SpecStatus, paths_in_doubt: set[str | None]) -> str:
    if spec.spec.problems or not spec.tasks:
        return "could not check"
    if spec.path in paths_in_doubt:
        return "in doubt"
    if any(status.state == "open" and not status.task.optional for status in spec.tasks):
        return "open"
    if any(map(gap_of, spec.tasks)):
        return "closed, with gaps"
    if any(status.state == "legacy" for status in spec.tasks):
        return "legacy"
    return "closed"


def _spec_summary(spec: SpecStatus, doubted: Doubted, leads: int) -> str:
    summary = count(len(spec.tasks), "task")
    if spec.tasks:
        summary += f": {tasks_by_standing(((spec.path, status) for status in spec.tasks), doubted)}"
    if leads:
        summary += f"; {count(leads, 'lead')}"
    return summary


def _only_spec_summary(spec: SpecStatus) -> str:
    """The first line has its counts, so this names the tasks."""
    parts = []
    for word in GAPS:
        ids = [status.id for status in spec.tasks if (gap := gap_of(status)) and gap.status == word]
        if ids:
            parts.append(f"{word}: {join_limited(ids, _MOST_IDS)}")
    return "; ".join([*parts, "`auditor show SPEC` lists its tasks"])


def spec_rows(report: Report) -> list[Row]:
    doubted = doubted_tasks(report)
    paths_in_doubt = {path for path, _ in doubted} | {lead.path for lead in report.leads}
    leads = Counter(lead.path for lead in report.leads)
    rows = [
        Row(_spec_label(spec, paths_in_doubt), spec.spec.name, None, _spec_summary(spec, doubted, leads[spec.path]))
        for spec in sorted(report.specs, key=lambda spec: -leads[spec.path])
    ]
    if len(rows) == 1:
        return [rows[0]._replace(cause=_only_spec_summary(report.specs[0]))]
    return sorted(rows, key=lambda row: _SPEC_ORDER.index(row.label))


def _label_and_cause(status: TaskStatus, findings: Sequence[Result]) -> tuple[str, str]:
    if status.state in ("open", "claimed") and (setback := standing_setback(status.entries)):
        return setback_verb(setback), shorten(setback.get("reason", ""), 300)
    if findings:
        label = "claimed" if status.state == "claimed" else "in doubt"
        first = findings[0]
        return label, f"{first.cause or first.message} ({rule_title(first.rule)})"
    if status.state == "closed" and status.backing:
        start = "closed all the same: " if gap_of(status) else ""
        return status.backing.word, start + status.backing.reason
    if status.state == "closed":
        label = "verified" if status.proof == "task" else "closed"
        return label, _PROOF_WORDS.get(status.proof or "", "")
    if status.state == "skipped" and status.trace:
        return "skipped", shorten(status.trace.get("reason", ""), 200)
    if status.state == "legacy":
        return "legacy", "ticked before `auditor init`, and not judged"
    return status.state, "optional" if status.task.optional else ""


def _folded(rows: Sequence[Row], ids: Sequence[str]) -> list[Row]:
    """Many ticks that lack a closure in the same way are one row."""
    groups: dict[object, list[tuple[Row, str]]] = {}
    for number, (row, task_id) in enumerate(zip(rows, ids, strict=True)):
        key = (row.label, row.cause) if row.label in ("claimed", "legacy") else number
        groups.setdefault(key, []).append((row, task_id))
    folded = []
    for group in groups.values():
        if len(group) <= _FEW_ALIKE:
            folded += [row for row, _ in group]
            continue
        first = group[0][0]
        subject = join_limited((task_id for _, task_id in group), _MOST_IDS)
        folded.append(Row(first.label, subject, None, f"{first.cause}; -v shows each"))
    return folded


def task_rows(report: Report, spec: SpecStatus, verbose: bool) -> list[Row]:
    findings: dict[str | None, list[Result]] = {}
    for finding in report.findings:
        findings.setdefault(finding.task, []).append(finding)
    rows = []
    for status in spec.statuses:
        label, cause = _label_and_cause(status, findings.get(status.id, ()))
        at = Place(spec.path_of(status), status.line, "")
        if status.backing and (places := status.backing.untested or status.backing.code):
            at = places[0]
        if status.backing and label == "doubtful":
            at = Place(status.backing.concerns[0].path, status.backing.concerns[0].line, "")
        rows.append(Row(label, f"{status.id} {shorten_title(bare_title(status.title), 44)}", at, cause))
    if not verbose:
        rows = _folded(rows, [status.id for status in spec.statuses])
    return sorted(rows, key=lambda row: _TASK_ORDER.index(row.label))
