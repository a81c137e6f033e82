"""Which of the agents in one work tree answers for a claim. No hook sees who ticked, so it is the one first held."""

from pathlib import Path
from typing import NamedTuple

from auditor.hooks.session import Start
from auditor.hooks.unclosed import UnclosedWork
from auditor.system import cache

_HOUR_MS = 3_600_000


class Owner(NamedTuple):
    session: str
    held_at: int


def _load(root: Path) -> dict[str, Owner]:
    saved = cache.load("owners", cache.key(root)) or {}
    return {key: Owner(*fields) for key, fields in saved.items()}


def without_what_others_own(work: UnclosedWork, session: str, start: Start) -> UnclosedWork:
    # An owner from before this session began was held for an earlier tick of the same box.
    began_at = start.at
    if start.outline is None:
        began_at -= _HOUR_MS  # no start was seen, so `at` is only the time of its first stop
    theirs = set()
    for key, owner in _load(work.root).items():
        if owner.session != session and owner.held_at >= began_at:
            theirs.add(key)
    return work.without(theirs)


def update_owners(work: UnclosedWork, session: str, is_held: bool, now: int) -> None:
    """The session gives up what it has settled, and takes what it is held for."""
    before = _load(work.root)
    unclosed = set(work.keys)
    owners = {key: owner for key, owner in before.items() if owner.session != session or key in unclosed}
    if is_held:
        owners.update(dict.fromkeys(unclosed, Owner(session, now)))
    if owners != before:
        cache.save("owners", cache.key(work.root), owners)
