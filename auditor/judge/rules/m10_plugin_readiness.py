from collections.abc import Iterator, Sequence

from auditor.judge.facts import Facts
from auditor.judge.rule import Rule
from auditor.model.health import Band, Plugins, Probe
from auditor.model.phrases import join_limited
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
    path = facts.snapshot.config_name
    message = f"{plugins.band}: {plugins.ready} of {plugins.total} plugins are ready"
    if plugins.band == "green":
        yield RULE.on_file(path, "verified", message)
    elif plugins.band == "yellow":
        all_away = all(probe.state == "unavailable" for probe in plugins.probes)
        verdict: Verdict = "not_applicable" if all_away else "unverified"
        down = join_limited((probe.name for probe in plugins.probes if probe.state != "ready"), 5)
        message += f", and green needs {facts.snapshot.config.ready_g:.0%}"
        yield RULE.on_file(path, verdict, message, f"bring up {down}")
    elif plugins.band == "red":
        broken = [f"{probe.name} ({probe.reason})" for probe in plugins.probes if probe.state == "degraded"]
        message += f", and a probe is broken: {join_limited(broken, 3)}"
        result = RULE.on_file(path, "not_applicable", message, "fix the probe, or remove the plugin")
        yield result._replace(level="fail")


RULE = Rule(
    id="M10",
    name="plugin readiness",
    level="warn",
    meaning="`health` and `gate` probe every plugin. The band is red, a FAIL, when a probe of ours is broken. "
    "Otherwise it is green when the share of ready plugins is at least `ready_g`, and else yellow, a WARN that does "
    "not block.",
    fix="For red, fix the probe's script or definition. For yellow, bring up the plugins that are down.",
    judge=_judge,
    blocks="never",
)
