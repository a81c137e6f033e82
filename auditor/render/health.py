"""What `health` and `gate` add to a report, as plain lines that text and Markdown share."""

from auditor.model.health import Plugins
from auditor.model.phrases import count, join_limited, shorten
from auditor.model.report import GateReport, HealthReport, ProveReport, Report

_MOST_PROBES = 10
_WORST_FIRST = ("degraded", "failing", "unavailable", "ready")


def _probe_lines(plugins: Plugins, verbose: bool) -> list[str]:
    probes = sorted(plugins.probes, key=lambda probe: _WORST_FIRST.index(probe.state))
    if not verbose:
        probes = [probe for probe in probes if probe.state != "ready"]
    lines = [f"plugin {probe.name}: {probe.state} ({probe.reason})" for probe in probes]
    if verbose or len(lines) <= _MOST_PROBES:
        return lines
    return [*lines[:_MOST_PROBES], f"and {len(lines) - _MOST_PROBES:,} more; -v shows each"]


def health_lines(report: HealthReport, verbose: bool) -> list[str]:
    plugins = report.plugins
    lines = _probe_lines(plugins, verbose)
    if plugins.band:
        lines.append(f"Plugins: {plugins.band}, {plugins.ready} of {plugins.total} ready.")
    else:
        lines.append("Plugins: none.")
    hooks = join_limited(f"{agent} {state}" for agent, state in report.hooks.items() if state != "absent")
    lines.append(f"Hooks: {hooks or 'absent'}.")
    return lines


def gate_lines(report: GateReport) -> list[str]:
    lines = []
    for dropped in report.dropped:
        change = dropped.change.replace("_", " ")
        line = f'{change}: {dropped.path} {dropped.task} "{shorten(dropped.title)}"'
        if dropped.reason:
            line += f" ({shorten(dropped.reason)})"
        lines.append(line)
    lines += [f"Note: {note}." for note in report.notes]
    return lines


def decision_line(report: GateReport) -> str:
    replayed = f" Replayed: {join_limited(report.replayed)}." if report.replayed else ""
    if report.blocking:
        rules = join_limited(dict.fromkeys(finding.rule for finding in report.blocking))
        return f"Gate: block, on {count(len(report.blocking), 'finding')} ({rules}).{replayed}"
    return f"Gate: pass.{replayed}"


def extra_lines(report: Report, verbose: bool) -> list[str]:
    lines = [f"{seal.path} was sealed again: {shorten(seal.reason, 200)}" for seal in report.seals if seal.reason]
    if isinstance(report, HealthReport):
        lines += health_lines(report, verbose)
    if isinstance(report, GateReport):
        lines += gate_lines(report)
    if isinstance(report, ProveReport):
        lines += [f"Note: {note}." for note in report.notes]
    return lines
