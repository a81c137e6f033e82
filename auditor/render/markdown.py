"""The report for a step summary or a STATUS.md. It holds no time, so it changes only when a result does."""

import re
from itertools import groupby

from auditor.judge.rule import named
from auditor.model.report import GateReport, Report
from auditor.model.result import Result
from auditor.render.change_rows import change_rows, way_out_of_rows
from auditor.render.fold import sections_for_people
from auditor.render.headline import headline
from auditor.render.inert import code, prose
from auditor.render.last_line import last_sentences
from auditor.render.leads import LEADS_HEADING, lead_grounds, lead_rows, no_leads_lines
from auditor.render.remarks import extra_lines, replay_lines
from auditor.render.requirements import requirement_rows, requirement_summary
from auditor.render.rows import Row
from auditor.render.words import bare_title, rule_title, verdict_words

_MOST_BYTES = 450_000  # for the findings, and again for the rest: GitHub takes a summary of up to 1 MiB


def _fitting(lines: list[str]) -> list[str]:
    size = 0
    for number, line in enumerate(lines):
        size += len(line.encode()) + 1
        if size > _MOST_BYTES:
            return [*lines[:number], "", f"{len(lines) - number:,} more lines are left out; the JSON report has all."]
    return lines


def _escape_pipes(cell: str) -> str:
    """A pipe would end the cell. Backslashes before it are doubled, or they would undo the escape."""
    return re.sub(r"(\\*)\|", r"\1\1\\|", cell)


def _with_whole_titles(report: Report, findings: list[Result]) -> list[Result]:
    statuses = {(spec.path, status.id): status for spec in report.specs for status in spec.tasks}
    whole = []
    for finding in findings:
        status = statuses.get((finding.path or "", finding.task or ""))
        message = finding.message
        if status and status.title:
            message = message.replace(named(status), f'{status.id} "{bare_title(status.title)}"', 1)
        whole.append(finding._replace(message=message))
    return whole


def _row(finding: Result) -> str:
    place = finding.path or "."
    if finding.line:
        place += f":{finding.line}"
    cells = [
        finding.level.upper(),
        rule_title(finding.rule),
        verdict_words(finding.verdict),
        code(place),
        prose(finding.message),
        prose(finding.fix) if finding.fix else "",
    ]
    return f"| {' | '.join(map(_escape_pipes, cells))} |"


def _backing_row(row: Row) -> str:
    place = code(f"{row.at.path}:{row.at.line}") if row.at else ""
    cause = f"{row.cause}: {row.command}" if row.command else row.cause
    cells = [prose(row.subject), place, prose(cause)]
    return f"| {row.label} | {' | '.join(map(_escape_pipes, cells))} |"


def _table(first_column: str, rows: list[Row], second_column: str = "Task") -> list[str]:
    lines = []
    for heading, alike in groupby(rows, lambda row: row.heading):
        if heading:
            lines += ["", f"#### {prose(heading)}"]
        lines += ["", f"| {first_column} | {second_column} | Place | Cause |", "|---|---|---|---|"]
        lines += map(_backing_row, alike)
    return lines


def _verdict(report: Report) -> list[str]:
    """It stands at the top, where a summary is read. A gate's decision is in bold."""
    sentences = [prose(sentence) for sentence in last_sentences(report)]
    if isinstance(report, GateReport):
        sentences[0] = f"**{sentences[0]}**"
    return ["", " ".join(sentences)] if sentences else []


def _passes_with_remarks(report: Report) -> list[str]:
    """A failure has a finding of its own."""
    runs = report.runs if isinstance(report, GateReport) else ()
    passes = [run for run in runs if run.outcome == "passed"]
    return [run.message for run in passes if run.flaky or run.known_failures or run.passing_again]


def render_markdown(report: Report, verbose: bool = False) -> str:
    lines = [f"### {prose(headline(report))}", *_verdict(report)]
    lines += _table("Backing", change_rows(report, verbose, whole_titles=True))
    for heading, findings in sections_for_people(report, verbose):
        lines += ["", f"#### {heading}", ""]
        lines += ["| Level | Rule | Verdict | Place | Cause | Fix |", "|---|---|---|---|---|---|"]
        lines += [_row(finding) for finding in _with_whole_titles(report, findings)]
    if report.leads:
        lines += ["", LEADS_HEADING, *_table("Lead", lead_rows(report.leads, verbose))]
    for summary in requirement_summary(report):
        lines += ["", prose(summary)]
    lines += _table("Status", requirement_rows(report), "Requirement")
    lines = _fitting(lines)
    remarks = [*lead_grounds(report.leads), *no_leads_lines(report)]
    remarks += [*way_out_of_rows(report), *replay_lines(report), *extra_lines(report, verbose)]
    items = [*map(prose, remarks), *map(code, _passes_with_remarks(report))]
    if items:
        lines += ["", *_fitting([f"- {item}" for item in items])]
    return "\n".join(lines)
