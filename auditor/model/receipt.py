from collections.abc import Sequence
from typing import Literal, NamedTuple

MAX_AGE_S = 300

Decision = Literal["go", "no_go", "needs_attention"]


class Observation(NamedTuple):
    metric: str
    value: bool | int | float | str
    at: int


class ReviewData(NamedTuple):
    checksum: str
    points: Sequence[Observation]
    baseline: Sequence[Observation]
    data: object


class ReviewReply(NamedTuple):
    decision: Decision
    checksum: str
    evidence: Sequence[Observation]
