from collections.abc import Mapping, Sequence
from typing import NamedTuple

from auditor.judge.standing import settle
from auditor.model.gate import Demand, Replay, TaskKey
from auditor.model.health import Probe
from auditor.model.snapshot import Snapshot
from auditor.model.standing import SpecStanding


class Facts(NamedTuple):
    """All that a rule may look at."""

    snapshot: Snapshot
    specs: Sequence[SpecStanding]
    probes: Sequence[Probe] = ()
    replay: Replay | None = None
    demands: Mapping[TaskKey, Demand] = {}


def facts_of(snapshot: Snapshot) -> Facts:
    return Facts(snapshot, [settle(spec) for spec in snapshot.specs])
