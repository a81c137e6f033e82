"""Finds what a check must be allowed, by running unaltered code with more and more of it."""

import json
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from auditor.model.config import Check

_Seen = TypeVar("_Seen")
_Key = TypeVar("_Key", bound=Hashable)

_MOST_PATHS = 3


class WayOut(NamedTuple):
    """The keys that a check needs. With none, the confinement was not the cause."""

    may_connect: bool = False
    may_write: Sequence[str] = ()
    unconfined: bool = False

    @property
    def is_needed(self) -> bool:
        return self != WayOut()

    def applied_to(self, check: Check) -> Check:
        return check._replace(
            may_connect=check.may_connect or self.may_connect, may_write=[*check.may_write, *self.may_write]
        )

    def advice(self, name: str, check: Check) -> str:
        """A phrase that can follow the name of a test or a check."""
        if self.unconfined:
            cure = "`may_write` with the folder that it writes to, or else `confine = false`"
            return f'works only unconfined: give check "{name}" {cure}'
        needs = []
        lines = []
        if self.may_connect:
            needs.append("connects to a server that it did not start")
            lines.append("`may_connect = true`")
        if self.may_write:
            needs.append("writes outside the scratch copy")
            lines.append(f"`may_write = {json.dumps([*check.may_write, *self.may_write], ensure_ascii=False)}`")
        return f'{" and ".join(needs)}: to let altered code do that, add {" and ".join(lines)} to check "{name}"'


class WaySearch(NamedTuple, Generic[_Seen]):
    check: Check
    run: Callable[[Check], _Seen]  # unaltered code, confined as that check says
    folders_refused: Callable[[_Seen], Sequence[str]]

    def ways_out(self, goals: Mapping[_Key, Callable[[_Seen], bool]]) -> dict[_Key, WayOut]:
        """For each goal, the least with which a run meets it. All are known to be met unconfined."""
        if not self.check.confine:
            return dict.fromkeys(goals, WayOut())
        found: dict[_Key, WayOut] = {}
        ways = [WayOut()] if self.check.may_connect else [WayOut(), WayOut(may_connect=True)]
        for way in ways:  # it grows
            if len(found) == len(goals):
                break
            seen = self.run(way.applied_to(self.check))
            found.update({key: way for key, is_met in goals.items() if key not in found and is_met(seen)})
            more = [folder for folder in self.folders_refused(seen) if folder not in way.may_write]
            if more and len(way.may_write) < _MOST_PATHS:
                ways.append(way._replace(may_write=(*way.may_write, *more)[:_MOST_PATHS]))
        return {key: found.get(key, WayOut(unconfined=True)) for key in goals}
