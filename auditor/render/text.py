"""The report for a person."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from auditor.model.phrases import count
from auditor.model.report import GateReport, Report
from auditor.model.result import Result
from auditor.model.status import STATES
from auditor.render.command_results import render_run
from auditor.render.fold import fold
from auditor.render.health import decision_line, extra_lines
from auditor.render.terminal import Screen, escape_controls, pad, width

_WIDEST_PLACE = 48


def result_line(result: Result, root: Path, screen: Screen, place_width: int = 0) -> str:
    if result.verdict == "verified":
        level = screen.paint("OK  ", "green")
    else:
        level = screen.paint(result.level.upper(), "red" if result.level == "fail" else "yellow")
    place = pad(screen.place(root, result.path, result.line), place_width)
    return (
        f"{level} {result.rule} {result.verdict:<14} {screen.paint(place, 'bold')}  {escape_controls(result.message)}"
    )


def finding_lines(report: Report, findings: Sequence[Result], screen: Screen, verbose: bool = False) -> list[str]:
    shown = findings if verbose else fold(report, findings)
    widths = (width(screen.place(report.root, each.path, each.line)) for each in shown)
    place_width = max((each for each in widths if each <= _WIDEST_PLACE), default=0)
    lines = []
    for finding in shown:
        lines.append(result_line(finding, report.root, screen, place_width))
        if finding.fix:
            lines.append(f"     {screen.paint('fix:', 'dim')} {escape_controls(finding.fix)}")
    return lines


def tally(report: Report) -> str:
    statuses = [status for spec in report.specs for status in spec.tasks]
    states = Counter(status.state for status in statuses)
    proofs = Counter(status.proof for status in statuses if status.state == "closed")
    by_proof = ", ".join(f"{proofs[proof]:,} {proof}" for proof in ("task", "suite", "trace") if proofs[proof])
    parts = [f"{states[s]:,} {s}{f' (proof: {by_proof})' if s == 'closed' else ''}" for s in STATES if states[s]]
    tasks = f"{count(len(report.specs), 'spec')}, {count(len(statuses), 'task')}{': ' if parts else ''}"
    verdicts = ", ".join(f"{number:,} {verdict}" for verdict, number in report.summary.items())
    return f"{tasks}{', '.join(parts)}. Results: {verdicts}."


def render_text(report: Report, screen: Screen, verbose: bool = False) -> str:
    is_gate = isinstance(report, GateReport)
    lines = [render_run(run) for run in report.runs] if isinstance(report, GateReport) else []
    for heading, findings in report.sections:
        lines += [*([f"{heading}:"] if is_gate else []), *finding_lines(report, findings, screen, verbose)]
    lines += [*map(escape_controls, extra_lines(report, verbose)), tally(report)]
    if isinstance(report, GateReport):
        lines.append(screen.paint(escape_controls(decision_line(report)), "red" if report.blocking else "green"))
    return "\n".join(lines)
