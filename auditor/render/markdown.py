"""The report for a step summary or a STATUS.md. It holds no time, so it changes only when a result does."""

import re

from auditor.model.phrases import shorten
from auditor.model.report import GateReport, Report
from auditor.model.result import Result
from auditor.render.backing import change_rows, way_out_of_rows
from auditor.render.fold import sections_for_people
from auditor.render.headline import headline
from auditor.render.health import decision_line, extra_lines
from auditor.render.leads import LEADS_HEADING, lead_rows, no_leads_lines
from auditor.render.rows import Row
from auditor.render.terminal import escape_controls
from auditor.render.words import rule_title, verdict_words

_HARMLESS = re.compile(r"[A-Za-z0-9 ,;:()/-]+")
_MOST_BYTES = 450_000  # for the findings, and again for the rest: GitHub takes a summary of up to 1 MiB


def _code(text: str) -> str:
    """A code span, in which nothing is markup, a link or a mention."""
    text = escape_controls(shorten(text, 2000))
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest_run + 1)
    return f"{fence} {text} {fence}"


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


def _row(finding: Result) -> str:
    place = finding.path or "."
    if finding.line:
        place += f":{finding.line}"
    cells = [
        finding.level.upper(),
        rule_title(finding.rule),
        verdict_words(finding.verdict),
        _code(place),
        _code(finding.message),
        _code(finding.fix) if finding.fix else "",
    ]
    return f"| {' | '.join(map(_escape_pipes, cells))} |"


def _backing_row(row: Row) -> str:
    place = f"{row.at.path}:{row.at.line}" if row.at else ""
    cells = [_code(text) if text else "" for text in (row.subject, place, row.cause)]
    return f"| {row.label} | {' | '.join(map(_escape_pipes, cells))} |"


def _table(first_column: str, rows: list[Row]) -> list[str]:
    if not rows:
        return []
    return ["", f"| {first_column} | Task | Place | Cause |", "|---|---|---|---|", *map(_backing_row, rows)]


def _opening(report: Report) -> str:
    """It holds the base's name, which anyone may have chosen."""
    line = headline(report)
    return f"### {line if _HARMLESS.fullmatch(line) else _code(line)}"


def _decision(report: GateReport) -> str:
    first_sentence, _, rest = decision_line(report).partition(". ")
    decision = f"**{first_sentence.rstrip('.')}.**"
    if rest:
        decision += f" {_code(rest)}"
    return decision


def _passes_with_remarks(report: Report) -> list[str]:
    """A failure has a finding of its own."""
    runs = report.runs if isinstance(report, GateReport) else ()
    passes = [run for run in runs if run.outcome == "passed"]
    return [run.message for run in passes if run.flaky or run.known_failures or run.passing_again]


def render_markdown(report: Report, verbose: bool = False) -> str:
    lines = [_opening(report)]
    if isinstance(report, GateReport):
        lines += ["", _decision(report)]
    lines += _table("Backing", change_rows(report, verbose))
    for heading, findings in sections_for_people(report, verbose):
        lines += ["", f"#### {heading}", ""]
        lines += ["| Level | Rule | Verdict | Place | Cause | Fix |", "|---|---|---|---|---|---|"]
        lines += [_row(finding) for finding in findings]
    if report.leads:
        lines += ["", LEADS_HEADING, *_table("Lead", lead_rows(report.leads, verbose))]
    lines = _fitting(lines)
    remarks = [*no_leads_lines(report), *way_out_of_rows(report), *extra_lines(report, verbose)]
    remarks += _passes_with_remarks(report)
    if remarks:
        lines += ["", *_fitting([f"- {_code(line.strip())}" for line in remarks])]
    return "\n".join(lines)
