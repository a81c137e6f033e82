from collections.abc import Iterator, Sequence

from auditor.judge.facts import Facts
from auditor.judge.rule import Rule
from auditor.model.health import Band, Plugins, Probe
from auditor.model.phrases import some
from auditor.model.result import Result, Verdict


def readiness(probes: Sequence[Probe], ready_g: float) -> Plugins:
    ready = sum(probe.state == "ready" for probe in probes)
    band: Band | None = None
    if any(probe.state == "degraded" for probe in probes):
        band = "red"
    elif probes:
        band = "green" if ready / len(probes) >= ready_g else "yellow"
    return Plugins(band, ready, len(probes), probes)


def _judge(facts: Facts) -> Iterator[Result]:
    plugins = readiness(facts.probes, facts.snapshot.config.ready_g)
    place = (facts.snapshot.config_name, None, None)
    message = f"{plugins.band}: {plugins.ready} of {plugins.total} plugins are ready"
    if plugins.band == "green":
        yield Result(RULE.id, "verified", "warn", *place, message)
    elif plugins.band == "yellow":
        all_away = all(probe.state == "unavailable" for probe in plugins.probes)
        verdict: Verdict = "not_applicable" if all_away else "unverified"
        down = some((probe.name for probe in plugins.probes if probe.state != "ready"), 5)
        message += f", and green needs {facts.snapshot.config.ready_g:.0%}"
        yield Result(RULE.id, verdict, "warn", *place, message, f"bring up {down}", "yellow")
    elif plugins.band == "red":
        broken = some((f"{probe.name} ({probe.reason})" for probe in plugins.probes if probe.state == "degraded"), 3)
        message += f", and a probe is broken: {broken}"
        yield Result(RULE.id, "not_applicable", "fail", *place, message, "mend the probe, or remove the plugin", "red")


RULE = Rule(
    id="M10",
    name="plugin readiness",
    level="warn",
    meaning="`health` and `gate` probe every plugin. The band is red, a FAIL, "
    "when a probe of ours is broken. Otherwise it "
    "is green when the share of ready plugins is at least `ready_g`, and else yellow, a WARN that does not block.",
    mend="For red, mend the probe's script or definition. For yellow, bring up the plugins that are down.",
    judge=_judge,
)
