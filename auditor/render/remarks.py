"""The remarks near the end of a report, as plain lines that the formats for people share."""

from collections.abc import Sequence

from auditor.model.health import Plugins
from auditor.model.phrases import join_limited, new_claims_note, shorten
from auditor.model.report import GateReport, HealthReport, ProveReport, Report
from auditor.model.status import State
from auditor.render.gaps import backing_in_log
from auditor.render.headline import proving_of
from auditor.render.review import review_lines
from auditor.render.standing import every_task

_FIRST_CONTACT = (
    "There is no config yet, so no test was run. Next:",
    "  auditor prove --all-ticks  checks every tick, old ones too; needs no set-up",
    "  auditor prove              checks only the ticks that are new on a branch",
    "  auditor init               sets old ticks aside; new ones then need evidence",
)
_NO_NEW_TICK = ("There is no new tick. To judge the older ones: auditor prove --all-ticks",)
_ONE_AT_A_TIME = ("To prove one spec at a time, add --spec SPEC.",)
_ONLY_LEGACY = ("Legacy ticks are not judged here. To judge them: auditor prove --all-ticks",)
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


def closing_time_lines(report: Report) -> list[str]:
    """A log says what was found when a task was closed. Its code and tests may have changed since."""
    if not any(backing_in_log(status) for _, status in every_task(report.specs)):
        return []
    return ["Statuses are from the time of closing. For today's: auditor prove --all-ticks"]


def _gate_lines(report: GateReport, verbose: bool) -> list[str]:
    lines = []
    if report.plugins.band:
        lines += _plugin_lines(report.plugins, verbose)
    if hooks := _hooks(report):
        lines.append(f"Hooks: {hooks}.")
    if report.proving is None and report.new_claims is None:
        lines += closing_time_lines(report)
    in_headline = new_claims_note(len(report.new_claims or ()), report.base or "")
    return lines + [f"Note: {note}." for note in report.notes if note != in_headline]


def replay_lines(report: Report) -> list[str]:
    """For the formats that have no line for each run."""
    replayed = report.replayed if isinstance(report, GateReport) else ()
    return [f"Replayed: {join_limited(replayed)}."] if replayed else []


def _has_tasks_that(report: Report, state: State) -> bool:
    return any(status.state == state for _, status in every_task(report.specs))


def _next_steps(report: Report) -> Sequence[str]:
    if isinstance(report, ProveReport):
        proving = report.proving
        if (proving.timed_out or proving.interrupted) and len({proof.path for proof in proving.tasks}) > 1:
            return _ONE_AT_A_TIME
        has_ticks = any(status.claims_done for _, status in every_task(report.specs))
        return _NO_NEW_TICK if report.is_whole_change and has_ticks and not report.proving.tasks else ()
    if not report.has_config and report.specs:
        return _FIRST_CONTACT
    if isinstance(report, HealthReport):
        return ()
    return _ONLY_LEGACY if _has_tasks_that(report, "legacy") and not _has_tasks_that(report, "claimed") else ()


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
    return [*lines, *_next_steps(report)]
