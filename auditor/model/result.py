from typing import Literal, NamedTuple

Verdict = Literal["verified", "unverified", "not_applicable"]
Level = Literal["warn", "fail"]


class Result(NamedTuple):
    rule: str
    verdict: Verdict
    level: Level
    path: str | None
    line: int | None
    task: str | None
    message: str
    fix: str | None = None
    cause: str | None = None  # shared by findings that text folds into one line
