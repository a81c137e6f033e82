from collections.abc import Mapping, Sequence
from typing import NamedTuple

from auditor.model.backing import Proving
from auditor.model.gate import BaseRequirement, Replay
from auditor.model.health import Probe
from auditor.model.seal import Seal
from auditor.model.snapshot import Snapshot
from auditor.model.status import SpecStatus
from auditor.model.task import TaskKey


class Facts(NamedTuple):
    """All that a rule may look at."""

    snapshot: Snapshot
    specs: Sequence[SpecStatus]
    seals: Sequence[Seal] = ()
    probes: Sequence[Probe] = ()
    replay: Replay | None = None
    base_requirements: Mapping[TaskKey, BaseRequirement] = {}
    proving: Proving | None = None
    interrupted: bool = False  # a signal ended the runs
    must_be_complete: Sequence[str] = ()  # the lists that `gate --complete` names
    findings_only: bool = False  # nobody will read the verified results, so a rule may save the time to make them
