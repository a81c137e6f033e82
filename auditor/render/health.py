"""What `health` and `gate` add to a report, as plain lines that text and Markdown share."""

from auditor.model.phrases import count, join_limited, shorten
from auditor.model.report import GateReport, HealthReport, Report

_MOST = 10


def _at_most(lines: list[str], most: int) -> list[str]:
    return lines if len(lines) <= most else [*lines[:most], f"and {len(lines) - most:,} more; -v shows each"]


def health_lines(report: HealthReport, verbose: bool) -> list[str]:
    plugins = report.plugins
    worst_first = sorted(
        plugins.probes, key=lambda probe: ["degraded", "failing", "unavailable", "ready"].index(probe.state)
    )
    probes = [
        f"plugin {each.name}: {each.state} ({each.reason})" for each in worst_first if verbose or each.state != "ready"
    ]
    hooks = join_limited(f"{agent} {state}" for agent, state in report.hooks.items() if state != "absent")
    return [
        *_at_most(probes, len(probes) if verbose else _MOST),
        f"Plugins: {plugins.band}, {plugins.ready} of {plugins.total} ready." if plugins.band else "Plugins: none.",
        f"Hooks: {hooks or 'absent'}.",
    ]


def gate_lines(report: GateReport) -> list[str]:
    dropped = [
        f'{each.change.replace("_", " ")}: {each.path} {each.task} "{shorten(each.title)}"'
        + (f" ({shorten(each.reason)})" if each.reason else "")
        for each in report.dropped
    ]
    return [*dropped, *(f"Note: {note}." for note in report.notes)]


def decision_line(report: GateReport) -> str:
    replayed = f" Replayed: {join_limited(report.replayed)}." if report.replayed else ""
    if report.blocking:
        rules = join_limited(dict.fromkeys(each.rule for each in report.blocking))
        return f"Gate: block, on {count(len(report.blocking), 'finding')} ({rules}).{replayed}"
    return f"Gate: pass.{replayed}"


def extra_lines(report: Report, verbose: bool) -> list[str]:
    return [
        *(f"{seal.path} was sealed again: {shorten(seal.reason, 200)}" for seal in report.seals if seal.reason),
        *(health_lines(report, verbose) if isinstance(report, HealthReport) else []),
        *(gate_lines(report) if isinstance(report, GateReport) else []),
    ]
