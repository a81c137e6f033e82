"""Workflow commands that GitHub Actions shows as annotations."""

from auditor.model.phrases import count, shorten
from auditor.model.report import GateReport, Report
from auditor.model.result import Result
from auditor.render.health import decision_line, extra_lines
from auditor.render.terminal import escape_controls
from auditor.render.text import tally

_MOST = 10  # of each kind: GitHub drops the rest of a step's annotations


def _escaped(text: str) -> str:
    return escape_controls(shorten(text, 2000)).replace("%", "%25")


def _annotation(kind: str, finding: Result, prefix: str) -> str:
    properties = {
        "file": finding.path and prefix + finding.path,
        "line": finding.line,
        "title": f"{finding.rule} {finding.verdict}",
    }
    values = (
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
        if value
    )
    return f"::{kind} {','.join(values)}::{_escaped(finding.message)}%0AFix: {_escaped(finding.fix or '')}"


def render_github(report: Report, prefix: str) -> str:
    """`prefix` leads from the repository's root to the project's."""
    errors = set(report.errors)
    worst_first = sorted(report.findings, key=lambda each: (each.level != "fail", each.verdict != "unverified"))
    lines = []
    for kind in ("error", "warning"):
        findings = [each for each in worst_first if (each in errors) == (kind == "error")]
        lines += [_annotation(kind, each, prefix) for each in findings[:_MOST]]
    if left_out := len(worst_first) - len(lines):
        lines.append(f"::notice::{count(left_out, 'more finding')} left out; `auditor audit -v` shows each.")
    lines += map(escape_controls, [*extra_lines(report, verbose=False), tally(report)])
    return "\n".join([*lines, escape_controls(decision_line(report))] if isinstance(report, GateReport) else lines)
