from dataclasses import dataclass
from typing import Literal

LeadKind = Literal["says_skipped", "stub", "missing_property_test"]


@dataclass(frozen=True)
class Lead:
    """A reason to look at a tick that has no closure. It changes no verdict."""

    path: str  # of the task list
    line: int  # of the task in that list
    task: str
    kind: LeadKind
    message: str  # quotes the evidence and names its place
