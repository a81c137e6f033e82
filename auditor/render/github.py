"""Workflow commands that GitHub Actions shows as annotations."""

from auditor.model.phrases import count, shorten
from auditor.model.report import GateReport, ProveReport, Report
from auditor.model.result import Result
from auditor.render.backing import backing_lines, proving_of
from auditor.render.health import decision_line, extra_lines
from auditor.render.terminal import Screen, escape_controls
from auditor.render.text import tally

_MOST_ANNOTATIONS = 10  # of each kind: GitHub drops the rest of a step's annotations


def _escaped(text: str) -> str:
    return escape_controls(shorten(text, 2000)).replace("%", "%25")


def _property(name: str, value: str) -> str:
    escaped = _escaped(value).replace(":", "%3A").replace(",", "%2C")
    return f"{name}={escaped}"


def _annotation(kind: str, finding: Result, prefix: str) -> str:
    properties = []
    if finding.path:
        properties.append(_property("file", prefix + finding.path))
    if finding.line:
        properties.append(_property("line", str(finding.line)))
    properties.append(_property("title", f"{finding.rule} {finding.verdict}"))
    message = _escaped(finding.message)
    fix = _escaped(finding.fix or "")
    return f"::{kind} {','.join(properties)}::{message}%0AFix: {fix}"


def _worst_first(finding: Result) -> tuple[bool, bool]:
    return finding.level != "fail", finding.verdict != "unverified"


def render_github(report: Report, prefix: str) -> str:
    """`prefix` leads from the repository's root to the project's."""
    findings = sorted(report.findings, key=_worst_first)
    known_errors = set(report.errors)
    errors = [finding for finding in findings if finding in known_errors]
    warnings = [finding for finding in findings if finding not in known_errors]
    lines = [_annotation("error", finding, prefix) for finding in errors[:_MOST_ANNOTATIONS]]
    lines += [_annotation("warning", finding, prefix) for finding in warnings[:_MOST_ANNOTATIONS]]
    left_out = len(findings) - len(lines)
    if left_out:
        lines.append(f"::notice::{count(left_out, 'more finding')} left out; `auditor audit -v` shows each.")
    if proving := proving_of(report):
        lines += backing_lines(report, proving, Screen(report.root), verbose=False)
    lines += [escape_controls(line) for line in extra_lines(report, verbose=False)]
    if not isinstance(report, ProveReport):
        lines.append(escape_controls(tally(report)))
    if isinstance(report, GateReport):
        lines.append(escape_controls(decision_line(report)))
    return "\n".join(lines)
