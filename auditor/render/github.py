"""Workflow commands that GitHub Actions shows as annotations."""

from auditor.model.phrases import count, shorten
from auditor.model.report import Report
from auditor.model.result import Result
from auditor.render.annotations import annotations
from auditor.render.change_rows import change_rows
from auditor.render.concerns import KINDS
from auditor.render.fold import without_echoes
from auditor.render.headline import headline
from auditor.render.last_line import last_line
from auditor.render.leads import lead_lines
from auditor.render.remarks import extra_lines, replay_lines
from auditor.render.rows import row_lines
from auditor.render.terminal import Screen, escape_controls
from auditor.render.words import rule_title, verdict_words

_MOST_ANNOTATIONS = 10  # of each kind: GitHub drops the rest of a step's annotations
_KINDS_OF_ANNOTATION = {"error": "error", "warning": "warning", "note": "notice"}


def _escaped(text: str) -> str:
    return escape_controls(shorten(text, 2000)).replace("%", "%25")


def _property(name: str, value: str) -> str:
    escaped = _escaped(value).replace(":", "%3A").replace(",", "%2C")
    return f"{name}={escaped}"


def _title(kind: str, finding: Result) -> str:
    if finding.rule in KINDS:
        return f"{finding.rule.replace('_', ' ')} ({'note' if kind == 'notice' else 'concern'})"
    return f"{rule_title(finding.rule)} ({verdict_words(finding.verdict)})"


def _annotation(kind: str, finding: Result, prefix: str) -> str:
    properties = []
    if finding.path:
        properties.append(_property("file", prefix + finding.path))
    if finding.line:
        properties.append(_property("line", str(finding.line)))
    properties.append(_property("title", _title(kind, finding)))
    message = _escaped(finding.message)
    fix = _escaped(finding.fix or "")
    return f"::{kind} {','.join(properties)}::{message}%0AFix: {fix}"


def _worst_first(finding: Result) -> tuple[bool, ...]:
    """What points at code comes before what points at the list."""
    is_about_code = finding.rule.startswith("P-")
    return finding.level != "fail", finding.rule not in KINDS, not is_about_code, finding.verdict != "unverified"


def render_github(report: Report, prefix: str) -> str:
    """`prefix` leads from the repository's root to the project's."""
    found = sorted(annotations(report), key=lambda annotation: _worst_first(annotation[0]))
    lines = []
    left_out = 0
    for level, kind in _KINDS_OF_ANNOTATION.items():
        findings = without_echoes(report, [finding for finding, its_level in found if its_level == level])
        most = _MOST_ANNOTATIONS - (kind == "notice")  # the last notice may have to count the rest
        lines += [_annotation(kind, finding, prefix) for finding in findings[:most]]
        left_out += len(findings[most:])
    if left_out:
        lines.append(f"::notice::{count(left_out, 'more finding')} left out; the text report with -v shows each.")
    screen = Screen(report.root)
    lines.append(escape_controls(headline(report)))
    lines += row_lines(change_rows(report, verbose=False), report.root, screen)
    lines += lead_lines(report.leads, report.root, screen)
    ending = [*replay_lines(report), *extra_lines(report, verbose=False), last_line(report)]
    lines += [escape_controls(line) for line in ending if line]
    return "\n".join(lines)
