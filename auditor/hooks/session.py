"""What the hooks remember between calls. It is all in the cache, and the gate needs none of it."""

from contextlib import suppress
from typing import NamedTuple

from auditor.hooks.stop import Refusals
from auditor.judge.comparison import Outline, TaskFingerprint
from auditor.system import cache


class Start(NamedTuple):
    """The project as a session first found it. Where that was not seen, `head` stands in for what is None."""

    root: str
    at: int
    head: str | None
    outline: Outline | None = None
    breaches: list[str] | None = None


def load_start(session: str) -> Start | None:
    with suppress(TypeError, AttributeError):
        start = Start(*cache.load("sessions", cache.key(session)))
        if start.outline is None:
            return start
        outline = {}
        for path, tasks in start.outline.items():
            outline[path] = [TaskFingerprint(*fields) for fields in tasks]
        return start._replace(outline=outline)
    return None


def save_start(session: str, start: Start) -> None:
    cache.save("sessions", cache.key(session), start)


def load_refusals(key: str) -> Refusals:
    with suppress(TypeError):
        return Refusals(*cache.load("refusals", key))
    return Refusals()


def save_refusals(key: str, refusals: Refusals) -> bool:
    return cache.save("refusals", key, refusals)
