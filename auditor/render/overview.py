"""The rows of `show` and `watch`: one for each spec, or for each task of one."""

from collections import Counter
from collections.abc import Sequence

from auditor.judge.fresh_backing import backings
from auditor.judge.progress import setback_verb, standing_setback
from auditor.model.backing import Place
from auditor.model.phrases import count, join_limited, shorten, shorten_title
from auditor.model.report import Report
from auditor.model.result import Result
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import TaskKey
from auditor.render.gaps import gap_of
from auditor.render.headline import proving_of
from auditor.render.rows import Row
from auditor.render.standing import BACKED, WORDS, Doubted, Tally, doubted_tasks, every_task, is_parent
from auditor.render.words import TITLE, bare_title, rule_title

_SPEC_ORDER = ("could not check", "in doubt", "open", "closed, with gaps", "legacy", "closed")
LABELS_WORST_FIRST = (
    *("contradicted", "refused", "reopened", "in doubt", "claimed", "doubtful", "untested", "partly tested"),
    *("not checked", "shared", "vouched", "open", "skipped", "legacy", "closed", "verified", *BACKED),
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
    summary = Tally.of_tasks(every_task([spec]), doubted).line()
    if leads:
        summary += f"; {count(leads, 'lead')}"
    return summary


def _only_spec_summary(spec: SpecStatus) -> str:
    """The first line has its counts, so this names the tasks."""
    parts = []
    gaps = {status.id: gap_of(status) for status in spec.tasks if not is_parent(spec, status)}
    for word in WORDS:
        ids = [task_id for task_id, gap in gaps.items() if gap and gap.word == word]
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
        return status.backing.word, status.backing.reason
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


def _findings_by_task(report: Report) -> dict[tuple[str | None, str | None], list[Result]]:
    findings: dict[tuple[str | None, str | None], list[Result]] = {}
    for finding in report.findings:
        findings.setdefault((finding.path, finding.task), []).append(finding)
    return findings


def labels_of_tasks(report: Report) -> dict[TaskKey, str]:
    """What a proof has just found comes before what the log says."""
    findings = _findings_by_task(report)
    labels = {
        (spec.path, status.id): _label_and_cause(status, findings.get((spec.path, status.id), ()))[0]
        for spec, status in every_task(report.specs)
    }
    proving = proving_of(report)
    return labels | {key: backing.word for key, backing in (backings(proving) if proving else {}).items()}


def task_rows(report: Report, spec: SpecStatus, verbose: bool) -> list[Row]:
    findings: dict[str | None, list[Result]] = {}
    for finding in report.findings:
        findings.setdefault(finding.task, []).append(finding)
    rows = []
    for status in spec.statuses:
        label, cause = _label_and_cause(status, findings.get(status.id, ()))
        at = None if label == "open" else Place(spec.path_of(status), status.line, "")
        if status.backing and (places := status.backing.untested or status.backing.code):
            at = places[0]
        if status.backing and label == "doubtful":
            at = Place(status.backing.concerns[0].path, status.backing.concerns[0].line, "")
        rows.append(Row(label, f"{status.id} {shorten_title(bare_title(status.title), TITLE)}", at, cause))
    if not verbose:
        rows = _folded(rows, [status.id for status in spec.statuses])
    return sorted(rows, key=lambda row: LABELS_WORST_FIRST.index(row.label))
