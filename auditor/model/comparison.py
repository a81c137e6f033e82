"""What `compare` found. Nothing here may say who made an attempt."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Score:
    passed: int
    total: int
    hidden_passed: int  # these are among the two above
    hidden_total: int


@dataclass(frozen=True)
class Cost:
    seconds: float  # that its checks ran for
    lines: int  # added and removed


@dataclass(frozen=True)
class ScoredAttempt(Score):
    label: str
    cost: Cost
    fault: str | None  # why it scores 0, whatever passed


@dataclass(frozen=True)
class Difference:
    check: str
    test: str
    passed_by: list[str]


@dataclass(frozen=True)
class Comparison:
    official: bool
    reasons: list[str]  # why it is not official
    compared: Literal["models", "bundles"]
    winner: str | None
    ranking: list[list[str]]  # best first; the labels in one list tie
    attempts: list[ScoredAttempt]
    calibration: Score
    differences: list[Difference]
    hidden_differences: int
    notes: list[str]
