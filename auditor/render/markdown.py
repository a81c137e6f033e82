"""The report for a step summary or a STATUS.md. It holds no time, so it changes only when a result does."""

import re

from auditor.model.phrases import shorten
from auditor.model.report import GateReport, Report
from auditor.render.fold import fold
from auditor.render.health import decision_line, extra_lines
from auditor.render.terminal import escape_controls
from auditor.render.text import tally

_MOST_BYTES = 450_000  # for the findings, and again for the rest: GitHub takes a summary of up to 1 MiB


def _code(text: str) -> str:
    """A code span, in which nothing is markup, a link or a mention."""
    text = escape_controls(shorten(text, 2000))
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


def _fitting(lines: list[str]) -> list[str]:
    size = 0
    for number, line in enumerate(lines):
        if (size := size + len(line.encode()) + 1) > _MOST_BYTES:
            return [*lines[:number], "", f"{len(lines) - number:,} more lines are left out; the JSON report has all."]
    return lines


def render_markdown(report: Report, verbose: bool = False) -> str:
    parts = ["## Closure audit", ""]
    if isinstance(report, GateReport):
        head, _, rest = decision_line(report).partition(". ")
        parts += [f"**{head.rstrip('.')}.**" + (f" {_code(rest)}" if rest else ""), ""]
    parts.append(tally(report))
    for heading, findings in report.sections:
        rows = []
        for each in findings if verbose else fold(report, findings):
            place = f"{each.path or '.'}{f':{each.line}' if each.line else ''}"
            cells = [
                each.level.upper(),
                each.rule,
                each.verdict,
                _code(place),
                _code(each.message),
                _code(each.fix or ""),
            ]
            rows.append("| " + " | ".join(re.sub(r"(\\*)\|", r"\1\1\\|", cell) for cell in cells) + " |")
        parts += [
            "",
            f"### {heading}",
            "",
            "| Level | Rule | Verdict | Place | Cause | Fix |",
            "|---|---|---|---|---|---|",
            *rows,
        ]
    extras = [f"- {_code(line)}" for line in extra_lines(report, verbose)]
    return "\n".join([*_fitting(parts), *(["", *_fitting(extras)] if extras else [])])
