from collections.abc import Mapping, Sequence
from typing import NamedTuple

from auditor.model.gate import Demand, Replay, TaskKey
from auditor.model.health import Probe
from auditor.model.seal import Seal
from auditor.model.snapshot import Snapshot
from auditor.model.standing import SpecStanding


class Facts(NamedTuple):
    """All that a rule may look at."""

    snapshot: Snapshot
    specs: Sequence[SpecStanding]
    seals: Sequence[Seal] = ()
    probes: Sequence[Probe] = ()
    replay: Replay | None = None
    demands: Mapping[TaskKey, Demand] = {}
