"""Leads, for people. They are a place to look, and never a verdict."""

from collections.abc import Sequence
from pathlib import Path

from auditor.judge.progress import standing_setback
from auditor.model.backing import Place
from auditor.model.lead import Lead
from auditor.model.phrases import count
from auditor.model.report import HealthReport, Overview, ProveReport, Report
from auditor.render.rows import Row, row_lines
from auditor.render.terminal import Screen

LEADS_HEADING = "Leads: ticks to look at first. Nothing was run, and a tick with no lead may still be false."
_NO_LEADS = "No leads. That does not show that the work is done: leads catch only a few kinds of false tick."
_FEW = 12
_ROWS_WHEN_FOLDED = 8


def _cause_and_grounds(lead: Lead) -> tuple[str, str]:
    """The grounds are the same for every lead of the kind."""
    if lead.kind != "missing_property_test":
        return lead.message, ""
    cause, _, share = lead.message.rpartition("; ")
    return cause, f"Such a test is expected, since {share}."


def lead_grounds(leads: Sequence[Lead]) -> list[str]:
    distinct = dict.fromkeys(_cause_and_grounds(lead)[1] for lead in leads)
    return [grounds for grounds in distinct if grounds]


def _lead_row(lead: Lead) -> Row:
    cause, _ = _cause_and_grounds(lead)
    return Row(lead.kind.replace("_", " "), lead.task, Place(lead.path, lead.line, ""), cause)


def lead_rows(leads: Sequence[Lead], verbose: bool) -> list[Row]:
    """Each kind gets its share of the rows, so that a common kind hides no other."""
    if verbose or len(leads) <= _FEW:
        return [_lead_row(lead) for lead in leads]
    by_kind: dict[str, list[Lead]] = {}
    for lead in leads:
        by_kind.setdefault(lead.kind, []).append(lead)
    share = max(1, _ROWS_WHEN_FOLDED // len(by_kind))
    rows = []
    for alike in by_kind.values():
        rows += [_lead_row(lead) for lead in alike[:share]]
        if rest := alike[share:]:
            more = f"and {len(rest):,} more, in {count(len({lead.path for lead in rest}), 'list')}"
            rows.append(Row(rows[-1].label, more, None, "`auditor show -v` lists each"))
    return rows


def lead_lines(leads: Sequence[Lead], root: Path, screen: Screen, verbose: bool = False) -> list[str]:
    if not leads:
        return []
    return [LEADS_HEADING, *row_lines(lead_rows(leads, verbose), root, screen), *lead_grounds(leads)]


def no_leads_lines(report: Report) -> list[str]:
    """Said only where leads were looked for, and there was a tick to look at. A refusal says more than a lead."""
    if report.leads or isinstance(report, HealthReport | ProveReport):
        return []
    states = ("claimed", "legacy") if isinstance(report, Overview) else ("claimed",)
    ticks = [status for spec in report.specs for status in spec.tasks if status.state in states]
    if not ticks or any(standing_setback(status.entries) for status in ticks):
        return []
    return [_NO_LEADS]
