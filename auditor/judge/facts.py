from collections.abc import Sequence
from typing import NamedTuple

from auditor.judge.standing import settle
from auditor.model.snapshot import Snapshot
from auditor.model.standing import SpecStanding


class Facts(NamedTuple):
    """All that a rule may look at."""

    snapshot: Snapshot
    specs: Sequence[SpecStanding]


def facts_of(snapshot: Snapshot) -> Facts:
    return Facts(snapshot, [settle(spec) for spec in snapshot.specs])
