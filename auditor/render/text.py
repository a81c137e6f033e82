"""The report for a person."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from auditor.model.backing import WORST_FIRST
from auditor.model.phrases import count
from auditor.model.report import GateReport, ProveReport, Report
from auditor.model.result import Result
from auditor.model.status import STATES, TaskStatus
from auditor.render.backing import backing_lines
from auditor.render.command_results import render_run
from auditor.render.fold import fold
from auditor.render.health import decision_line, extra_lines
from auditor.render.terminal import Screen, escape_controls, pad, width

_WIDEST_PLACE = 48


def _level_label(result: Result, screen: Screen) -> str:
    if result.verdict == "verified":
        return screen.paint("OK  ", "green")
    colour = "red" if result.level == "fail" else "yellow"
    return screen.paint(result.level.upper(), colour)


def result_line(result: Result, root: Path, screen: Screen, place_width: int = 0) -> str:
    level = _level_label(result, screen)
    place = pad(screen.place(root, result.path, result.line), place_width)
    message = escape_controls(result.message)
    return f"{level} {result.rule} {result.verdict:<14} {screen.paint(place, 'bold')}  {message}"


def finding_lines(report: Report, findings: Sequence[Result], screen: Screen, verbose: bool = False) -> list[str]:
    shown = findings if verbose else fold(report, findings)
    widths = (width(screen.place(report.root, finding.path, finding.line)) for finding in shown)
    place_width = max((columns for columns in widths if columns <= _WIDEST_PLACE), default=0)
    lines = []
    for finding in shown:
        lines.append(result_line(finding, report.root, screen, place_width))
        if finding.fix:
            lines.append(f"     {screen.paint('fix:', 'dim')} {escape_controls(finding.fix)}")
    return lines


def _closed_by_proof(statuses: Sequence[TaskStatus]) -> str:
    proofs = Counter(status.proof for status in statuses if status.state == "closed")
    return ", ".join(f"{proofs[proof]:,} {proof}" for proof in ("task", "suite", "trace") if proofs[proof])


def _tasks_by_state(statuses: Sequence[TaskStatus]) -> str:
    states = Counter(status.state for status in statuses)
    parts = []
    for state in STATES:
        if not states[state]:
            continue
        part = f"{states[state]:,} {state}"
        if state == "closed":
            part += f" (proof: {_closed_by_proof(statuses)})"
        parts.append(part)
    return ", ".join(parts)


def _logged_backings(report: Report, statuses: Sequence[TaskStatus]) -> str:
    if isinstance(report, GateReport):  # it has a line of its own for those that it found
        return ""
    backings = Counter(status.backing.status for status in statuses if status.backing and not status.task.children)
    return ", ".join(f"{backings[status]:,} {status}" for status in WORST_FIRST if backings[status])


def tally(report: Report) -> str:
    statuses = [status for spec in report.specs for status in spec.tasks]
    sizes = f"{count(len(report.specs), 'spec')}, {count(len(statuses), 'task')}"
    if statuses:
        sizes += f": {_tasks_by_state(statuses)}"
    if backings := _logged_backings(report, statuses):
        sizes += f". Backing: {backings}"
    verdicts = ", ".join(f"{number:,} {verdict}" for verdict, number in report.summary.items())
    return f"{sizes}. Results: {verdicts}."


def _render_prove(report: ProveReport, screen: Screen, verbose: bool) -> str:
    lines = backing_lines(report, report.proving, screen, verbose)
    rest = finding_lines(report, report.unread, screen, verbose)
    rest += [escape_controls(line) for line in extra_lines(report, verbose)]
    if rest:
        lines += ["", *rest]
    return "\n".join(lines)


def render_text(report: Report, screen: Screen, verbose: bool = False) -> str:
    if isinstance(report, ProveReport):
        return _render_prove(report, screen, verbose)
    lines = []
    if isinstance(report, GateReport) and report.proving:
        lines += [*backing_lines(report, report.proving, screen, verbose), ""]
    if isinstance(report, GateReport):
        lines += [render_run(run) for run in report.runs]
    for heading, findings in report.sections:
        if isinstance(report, GateReport):
            lines.append(f"{heading}:")
        lines += finding_lines(report, findings, screen, verbose)
    lines += [escape_controls(line) for line in extra_lines(report, verbose)]
    lines.append(tally(report))
    if isinstance(report, GateReport):
        colour = "red" if report.blocking else "green"
        lines.append(screen.paint(escape_controls(decision_line(report)), colour))
    return "\n".join(lines)
