"""What `health` and `gate` add to a report, as plain lines that text and Markdown share."""

from collections.abc import Iterator

from auditor.model.health import Plugins
from auditor.model.phrases import count, join_limited, new_claims_note, shorten
from auditor.model.report import GateReport, HealthReport, ProveReport, Report
from auditor.model.result import Result
from auditor.render.fold import without_echoes
from auditor.render.headline import proving_of
from auditor.render.review import review_lines
from auditor.render.words import rule_title

_FIRST_CONTACT = (
    "There is no config yet, so no test was run. Next:",
    "  auditor prove   on a branch, checks each new tick against the tests; it needs no set-up",
    "  auditor init    sets old ticks aside as legacy, and asks for evidence from then on",
)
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


def _plugin_lines(plugins: Plugins, verbose: bool) -> list[str]:
    if not plugins.band:
        return ["Plugins: none."]
    return [*_probe_lines(plugins, verbose), f"Plugins: {plugins.band}, {plugins.ready} of {plugins.total} ready."]


def _hooks(report: HealthReport) -> str:
    states = {**report.hooks, **dict.fromkeys(report.unreadable_agents, "unknown")}
    return join_limited(f"{agent} {state}" for agent, state in states.items() if state != "absent")


def _gate_lines(report: GateReport, verbose: bool) -> list[str]:
    lines = []
    if report.plugins.band:
        lines += _plugin_lines(report.plugins, verbose)
    if hooks := _hooks(report):
        lines.append(f"Hooks: {hooks}.")
    in_headline = new_claims_note(len(report.new_claims or ()), report.base or "")
    return lines + [f"Note: {note}." for note in report.notes if note != in_headline]


def _blocking_rules(report: GateReport) -> Iterator[str]:
    by_rule: dict[str, list[Result]] = {}
    for finding in without_echoes(report, report.blocking) or report.blocking:
        by_rule.setdefault(finding.rule, []).append(finding)
    for rule_id, findings in by_rule.items():
        if all(finding.task for finding in findings):
            yield f"{rule_title(rule_id)} ({count(len(findings), 'task')})"
        else:
            yield rule_title(rule_id)


def decision_line(report: GateReport) -> str:
    replayed = f" Replayed: {join_limited(report.replayed)}." if report.replayed else ""
    if report.blocking:
        return f"Gate: block, on {join_limited(_blocking_rules(report))}.{replayed}"
    return f"Gate: pass.{replayed}"


def extra_lines(report: Report, verbose: bool) -> list[str]:
    lines = [f"{seal.path} was sealed again: {shorten(seal.reason, 200)}" for seal in report.seals if seal.reason]
    proving = proving_of(report)
    if proving and proving.review:
        lines += review_lines(proving.review, verbose)
    if isinstance(report, GateReport):
        lines += _gate_lines(report, verbose)
    elif isinstance(report, HealthReport):  # these two are what `health` is asked, so it says when there are none
        lines += _plugin_lines(report.plugins, verbose)
        lines.append(f"Hooks: {_hooks(report) or 'absent'}.")
    elif isinstance(report, ProveReport):
        lines += [f"Note: {note}." for note in report.notes]
    if not report.has_config and report.specs:
        lines += _FIRST_CONTACT
    return lines
