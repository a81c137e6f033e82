from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from auditor.model.result import Verdict

PluginState = Literal["ready", "failing", "unavailable", "degraded"]
Band = Literal["green", "yellow", "red"]
HookState = Literal["absent", "registered", "live"]


@dataclass(frozen=True)
class Probe:
    name: str
    state: PluginState
    reason: str

    @property
    def verdict(self) -> Verdict:
        if self.state == "ready":
            return "verified"
        if self.state == "failing":
            return "unverified"
        return "not_applicable"


@dataclass(frozen=True)
class Plugins:
    band: Band | None
    ready: int
    total: int
    probes: Sequence[Probe]
