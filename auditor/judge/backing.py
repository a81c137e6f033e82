"""A task's backing in its log, and what a backing means for the task."""

import json
from collections.abc import Iterator

from auditor.model.backing import (
    WORST_FIRST,
    Backing,
    ChangeFinding,
    Claim,
    Concern,
    Links,
    Place,
    Proving,
    Reopening,
    TaskProof,
)
from auditor.model.config import Config
from auditor.model.entry import TRACES, Entry
from auditor.model.log_format import LoggedConcern, LoggedPlace
from auditor.model.phrases import shorten
from auditor.model.status import SpecStatus, TaskStatus


def _latest_reopening(status: TaskStatus) -> Reopening | None:
    reopening = None
    closed_with = Links()
    for entry in status.entries:
        if entry["event"] == "finalize_ok":
            closed_with = entry.get("links", Links())
        elif entry.get("reopened"):
            reopening = Reopening(entry.get("reason", ""), closed_with)
    return reopening


def claim_of(spec: SpecStatus, status: TaskStatus) -> Claim:
    """The task, with what its log says about its code."""
    claim = Claim(spec.path, status.id, reopening=_latest_reopening(status))
    closure = status.trace
    if status.state != "closed" or closure is None or "task" not in closure:
        return claim
    return claim._replace(links=closure.get("links"), vouch=closure.get("vouch"), red=closure.get("red", ()))


def _places(logged: list[LoggedPlace]) -> list[Place]:
    return [Place(place["path"], place["line"], place["name"]) for place in logged]


def _concerns(logged: list[LoggedConcern]) -> list[Concern]:
    return [Concern(found["kind"], found["path"], found["line"], found["message"]) for found in logged]


def logged_backing(closure: Entry) -> Backing | None:
    logged = closure.get("backing")
    if logged is None or logged["status"] not in WORST_FIRST:  # a later release may know more of them
        return None
    return Backing(
        logged["status"],
        logged["reason"],
        _places(logged["code"]),
        _places(logged["untested"]),
        logged["tests"],
        _concerns(logged.get("concerns", [])),
        _concerns(logged.get("notes", [])),
        logged.get("code_is_a_guess", False),
        logged.get("is_partly_tested", False),
        logged.get("is_proved_together", False),
    )


def would_block(proof: TaskProof, config: Config) -> bool:
    return proof.backing.status == "contradicted" or (proof.rule == "P-4" and config.prove == "strict")


def blocks_its_owners(finding: ChangeFinding, config: Config) -> bool:
    return finding.rule != "P-4" or config.prove == "strict"


def may_be_legacy(finding: ChangeFinding, proving: Proving) -> bool:
    return any(owner in proving.legacy for owner in finding.owners)


def badness(backing: Backing) -> tuple[int, bool, bool, bool]:
    """The worst sorts first."""
    return WORST_FIRST.index(backing.status), not backing.concerns, backing.is_partly_tested, backing.is_proved_together


def cause_of(proof: TaskProof) -> str:
    """The reason for a backing, after the place to look at."""
    if proof.at is None:
        return proof.backing.reason
    return f"{proof.at.path}:{proof.at.line}: {proof.backing.reason}"


def ways_to_back(proof: TaskProof, ref: str) -> Iterator[str]:
    """What can be typed to give a task a better backing. Most need a change of the code, and get nothing here."""
    if proof.may_point:
        yield f"point at its code: auditor finish {ref} --code PATH[::NAME]"
    if proof.may_vouch:
        hint = "which change did it" if proof.rule == "P-1" else "what you saw"
        yield f'if it is done, say how you know: auditor finish {ref} --vouch "{hint}"'


def setback(status: TaskStatus) -> str | None:
    """Why a task was last refused or reopened, unless it was closed or skipped since. An agent reads it, as data."""
    for entry in reversed(status.entries):
        if entry["event"] == "refused" or entry.get("reopened"):
            verb = "reopened" if entry.get("reopened") else "refused"
            reason = json.dumps(shorten(entry.get("reason", ""), 300), ensure_ascii=False)
            return f"was {verb}: {reason}"
        if entry["event"] in TRACES:
            return None
    return None
