"""A task's backing in its log, and what a backing means for the task."""

from auditor.model.backing import WORST_FIRST, Backing, Claim, Place
from auditor.model.entry import Entry
from auditor.model.log_format import LoggedPlace
from auditor.model.status import SpecStatus, TaskStatus


def claim_of(spec: SpecStatus, status: TaskStatus) -> Claim:
    """The task, with what its closure says about its code."""
    closure = status.trace
    if status.state != "closed" or closure is None or "task" not in closure:
        return Claim(spec.path, status.id)
    return Claim(spec.path, status.id, closure.get("links"), closure.get("vouch"), closure.get("red", ()))


def _places(logged: list[LoggedPlace]) -> list[Place]:
    return [Place(place["path"], place["line"], place["name"]) for place in logged]


def logged_backing(closure: Entry) -> Backing | None:
    logged = closure.get("backing")
    if logged is None or logged["status"] not in WORST_FIRST:  # a later release may know more of them
        return None
    code = _places(logged["code"])
    return Backing(logged["status"], logged["reason"], code, _places(logged["untested"]), logged["tests"])
