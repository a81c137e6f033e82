"""The reviewer's rows: what backs each task of a change, and what else the change did to tasks and tests."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from auditor.model.backing import Proving
from auditor.model.report import GateReport, ProveReport, Report
from auditor.model.task import TaskKey
from auditor.render.change_rows.of_proofs import change_finding_rows, rows_of_tests, task_row, task_rows
from auditor.render.change_rows.of_the_gate import closure_rows, edit_rows, gap_rows
from auditor.render.change_rows.wording import Wording, tasks_named
from auditor.render.headline import proving_of
from auditor.render.rows import Row

_MOST_HEADINGS = 6  # more specs than this are folded together, to fit a screen


def _rows_besides_proofs(report: ProveReport | GateReport, wording: Wording) -> list[Row]:
    rows = rows_of_tests(report.proving, wording) if report.proving else []
    if isinstance(report, GateReport):
        rows += gap_rows(report, wording)
        if report.proving is None:
            rows += closure_rows(report, wording)
        rows += edit_rows(report, wording)
    return rows


def _rows(report: ProveReport | GateReport, wording: Wording) -> list[Row]:
    of_proofs = task_rows(report.proving, wording) if report.proving else []
    return of_proofs + _rows_besides_proofs(report, wording)


class WholeRows(NamedTuple):
    """With nothing folded or cut."""

    of_tasks: Mapping[TaskKey, Row]  # for each task that was examined
    others: Sequence[Row]


def whole_rows(report: Report) -> WholeRows:
    if not isinstance(report, ProveReport | GateReport):
        return WholeRows({}, [])
    wording = Wording(report, verbose=True, whole_titles=True)
    others = _rows_besides_proofs(report, wording)
    if report.proving is None:
        return WholeRows({}, others)
    of_tasks = {(proof.path, proof.task): task_row(proof, wording) for proof in report.proving.tasks}
    return WholeRows(of_tasks, [*change_finding_rows(report.proving, wording), *others])


def _part_about(report: ProveReport | GateReport, path: str) -> ProveReport | GateReport:
    """What the report says of one spec's tasks."""
    report = replace(report, specs=[spec for spec in report.specs if spec.path == path])
    if proving := report.proving:
        proofs = [proof for proof in proving.tasks if proof.path == path]
        report = replace(report, proving=Proving(proving.base, proving.base_commit, proofs, legacy=proving.legacy))
    if not isinstance(report, GateReport):
        return report
    return replace(
        report,
        new_claims=[key for key in report.new_claims or () if key[0] == path],
        dropped=[task for task in report.dropped if task.path == path],
        reworded=[task for task in report.reworded if task.path == path],
        undone=[task for task in report.undone if task.path == path],
        refusals=[task for task in report.refusals if task.path == path],
    )


def change_rows(report: Report, verbose: bool, whole_titles: bool = False) -> list[Row]:
    """The tasks, worst first, and then what belongs to the change and to no one claim. Specs get a heading each."""
    if not isinstance(report, ProveReport | GateReport):
        return []
    wording = Wording(report, verbose, whole_titles)
    paths = list(dict.fromkeys(path for path, _ in tasks_named(report)))
    if not 1 < len(paths) <= _MOST_HEADINGS:
        return _rows(report, wording)
    rows = []
    for path in paths:
        part = _part_about(report, path)
        heading = part.specs[0].spec.name if part.specs else path
        rows += [row._replace(heading=heading) for row in _rows(part, Wording(part, verbose, whole_titles))]
    if report.proving:
        of_no_spec = [*change_finding_rows(report.proving, wording), *rows_of_tests(report.proving, wording)]
        rows += [row._replace(heading="The change as a whole") for row in of_no_spec]
    return rows


def way_out_of_rows(report: Report) -> list[str]:
    """Said once for all the rows that block."""
    rules = {finding.rule for finding in report.errors if finding.rule.startswith("P-")}
    if proving_of(report) is None or not rules:
        return []
    lines = ["Fix what blocks. If a task is not done, say so: auditor finish TASK --skip REASON"]
    if any(finding.rule == "P-4" and finding.verdict == "unverified" for finding in report.errors):
        lines.append("Under strict, untested code needs a test that fails without it.")
    elif "P-4" not in rules and isinstance(report, GateReport) and report.complete:
        lines.append('If an old task has changed on purpose: auditor finish TASK --vouch "why"')
    return lines
