"""The report for a person."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from auditor.model.report import GateReport, Overview, Report
from auditor.model.result import Result
from auditor.render.change_rows import change_rows, way_out_of_rows
from auditor.render.fold import sections_for_people
from auditor.render.headline import headline
from auditor.render.last_line import last_line
from auditor.render.leads import lead_lines, no_leads_lines
from auditor.render.overview import spec_rows, task_rows
from auditor.render.remarks import closing_time_lines, extra_lines
from auditor.render.requirements import requirement_rows, requirement_summary
from auditor.render.rows import row_lines
from auditor.render.terminal import Screen, escape_controls, pad, width
from auditor.render.words import rule_title, verdict_words

_WIDEST_PLACE = 64


def _level_label(result: Result, screen: Screen) -> str:
    if result.verdict == "verified":
        return screen.paint("OK  ", "green")
    colour = "red" if result.level == "fail" else "yellow"
    return screen.paint(result.level.upper(), colour)


def _what(result: Result) -> str:
    return f"{rule_title(result.rule)}: {verdict_words(result.verdict)}"


def result_line(result: Result, root: Path, screen: Screen, what_width: int = 0, place_width: int = 0) -> str:
    level = _level_label(result, screen)
    place = screen.paint(pad(screen.place(root, result.path, result.line), place_width), "bold")
    return f"{level} {pad(_what(result), what_width)}  {place}  {escape_controls(result.message)}"


def _finding_lines(findings: Sequence[Result], root: Path, screen: Screen) -> list[str]:
    widths = (width(screen.place(root, finding.path, finding.line)) for finding in findings)
    place_width = max((columns for columns in widths if columns <= _WIDEST_PLACE), default=0)
    what_width = max(len(_what(finding)) for finding in findings)
    lines = []
    for finding in findings:
        lines.append(result_line(finding, root, screen, what_width, place_width))
        if finding.fix:
            lines.append(f"     {screen.paint('fix:', 'dim')} {escape_controls(finding.fix)}")
    return lines


def _section_lines(report: Report, screen: Screen, verbose: bool) -> list[str]:
    lines = []
    for heading, findings in sections_for_people(report, verbose):
        if isinstance(report, GateReport):
            lines.append(f"{heading}:")
        lines += _finding_lines(findings, report.root, screen)
    return lines


def _paragraphs(*paragraphs: Iterable[str]) -> str:
    """An empty one is left out."""
    texts = ("\n".join(lines) for lines in paragraphs)
    return "\n\n".join(text for text in texts if text)


def _opening(report: Report) -> list[str]:
    return [escape_controls(headline(report))]


def _requirement_lines(report: Report, screen: Screen) -> list[str]:
    summary = map(escape_controls, requirement_summary(report))
    return [*summary, *row_lines(requirement_rows(report), report.root, screen)]


def _ending(report: Report, screen: Screen) -> list[str]:
    line = escape_controls(last_line(report))
    if isinstance(report, GateReport):
        line = screen.paint(line, "red" if report.blocking else "green")
    return [line] if line else []


def render_text(report: Report, screen: Screen, verbose: bool = False) -> str:
    runs = []
    if isinstance(report, GateReport):
        from auditor.render.command_results import render_run  # slow to load, and `audit` runs no check

        runs = [render_run(run) for run in report.runs]
    remarks = [*way_out_of_rows(report), *extra_lines(report, verbose)]
    return _paragraphs(
        _opening(report),
        row_lines(change_rows(report, verbose), report.root, screen),
        _section_lines(report, screen, verbose),
        lead_lines(report.leads, report.root, screen, verbose),
        _requirement_lines(report, screen),
        [*no_leads_lines(report), *runs, *map(escape_controls, remarks), *_ending(report, screen)],
    )


def render_overview(report: Overview, screen: Screen, verbose: bool) -> str:
    rows = task_rows(report, report.specs[0], verbose) if report.spec else spec_rows(report)
    not_in_rows = replace(report, results=[finding for finding in report.findings if finding.task is None])
    remarks = [*no_leads_lines(report), *extra_lines(report, verbose), *closing_time_lines(report)]
    return _paragraphs(
        _opening(report),
        row_lines(rows, report.root, screen),
        _section_lines(not_in_rows, screen, verbose),
        lead_lines(report.leads, report.root, screen, verbose),
        _requirement_lines(report, screen),
        [*map(escape_controls, remarks), *_ending(report, screen)],
    )
