"""The report for a step summary or a STATUS.md. It holds no time, so it changes only when a result does."""

import re

from auditor.model.phrases import shorten
from auditor.model.report import GateReport, ProveReport, Report
from auditor.model.result import Result
from auditor.render.backing import Row, backing_rows, headline, proving_of
from auditor.render.fold import fold
from auditor.render.health import decision_line, extra_lines
from auditor.render.terminal import escape_controls
from auditor.render.text import tally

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
        finding.rule,
        finding.verdict,
        _code(place),
        _code(finding.message),
        _code(finding.fix or ""),
    ]
    return f"| {' | '.join(map(_escape_pipes, cells))} |"


def _backing_row(row: Row) -> str:
    place = f"{row.at.path}:{row.at.line}" if row.at else ""
    cells = [_code(text) if text else "" for text in (row.subject, place, row.cause)]
    return f"| {row.label} | {' | '.join(map(_escape_pipes, cells))} |"


def _backing_lines(report: Report, verbose: bool) -> list[str]:
    proving = proving_of(report)
    if proving is None:
        return []
    lines = [_code(headline(report, proving)), ""]
    if rows := backing_rows(report, proving, verbose):
        lines += ["| Backing | Task | Place | Cause |", "|---|---|---|---|", *map(_backing_row, rows), ""]
    return lines


def _decision(report: GateReport) -> str:
    first_sentence, _, rest = decision_line(report).partition(". ")
    decision = f"**{first_sentence.rstrip('.')}.**"
    if rest:
        decision += f" {_code(rest)}"
    return decision


def render_markdown(report: Report, verbose: bool = False) -> str:
    lines = ["## Closure audit", ""]
    if isinstance(report, GateReport):
        lines += [_decision(report), ""]
    lines += _backing_lines(report, verbose)
    if isinstance(report, ProveReport):
        lines.pop()  # the blank line before a tally of closures, which `prove` does not judge
    else:
        lines.append(tally(report))
    for heading, findings in report.sections:
        shown = findings if verbose else fold(report, findings)
        lines += ["", f"### {heading}", ""]
        lines += ["| Level | Rule | Verdict | Place | Cause | Fix |", "|---|---|---|---|---|---|"]
        lines += [_row(finding) for finding in shown]
    lines = _fitting(lines)
    extras = [f"- {_code(line)}" for line in extra_lines(report, verbose)]
    if extras:
        lines += ["", *_fitting(extras)]
    return "\n".join(lines)
