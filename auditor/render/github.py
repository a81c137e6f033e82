"""Workflow commands that GitHub Actions shows as annotations."""

from auditor.model.phrases import count, shorten
from auditor.model.report import GateReport, Report
from auditor.model.result import Result
from auditor.render.annotations import annotations
from auditor.render.backing import change_rows
from auditor.render.fold import without_echoes
from auditor.render.headline import headline
from auditor.render.health import decision_line, extra_lines
from auditor.render.leads import lead_lines
from auditor.render.rows import row_lines
from auditor.render.terminal import Screen, escape_controls
from auditor.render.words import rule_title, verdict_words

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
    properties.append(_property("title", f"{rule_title(finding.rule)} ({verdict_words(finding.verdict)})"))
    message = _escaped(finding.message)
    fix = _escaped(finding.fix or "")
    return f"::{kind} {','.join(properties)}::{message}%0AFix: {fix}"


def _worst_first(finding: Result) -> tuple[bool, bool, bool]:
    """What points at code comes before what points at the list."""
    return finding.level != "fail", not finding.rule.startswith("P-"), finding.verdict != "unverified"


def render_github(report: Report, prefix: str) -> str:
    """`prefix` leads from the repository's root to the project's."""
    found = sorted(annotations(report), key=lambda annotation: _worst_first(annotation[0]))
    errors = without_echoes(report, [finding for finding, is_error in found if is_error])
    warnings = without_echoes(report, [finding for finding, is_error in found if not is_error])
    lines = [_annotation("error", finding, prefix) for finding in errors[:_MOST_ANNOTATIONS]]
    lines += [_annotation("warning", finding, prefix) for finding in warnings[:_MOST_ANNOTATIONS]]
    left_out = len(errors) + len(warnings) - len(lines)
    if left_out:
        lines.append(f"::notice::{count(left_out, 'more finding')} left out; the text report with -v shows each.")
    screen = Screen(report.root)
    lines.append(escape_controls(headline(report)))
    lines += row_lines(change_rows(report, verbose=False), report.root, screen)
    lines += lead_lines(report.leads, report.root, screen)
    lines += [escape_controls(line) for line in extra_lines(report, verbose=False)]
    if isinstance(report, GateReport):
        lines.append(escape_controls(decision_line(report)))
    return "\n".join(lines)
