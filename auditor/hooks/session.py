"""What the hooks remember between calls. It is all in the cache, and the gate needs none of it."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from auditor.hooks.clients import CLIENTS
from auditor.judge.comparison import Glimpse, Outline
from auditor.judge.stop import Refusals
from auditor.model.limits import CONFIG_BYTES
from auditor.read.files import Unreadable, read_bytes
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
        return start._replace(
            outline={path: [Glimpse(*each) for each in tasks] for path, tasks in start.outline.items()}
        )
    return None


def save_start(session: str, start: Start) -> None:
    cache.save("sessions", cache.key(session), start)


def load_refusals(key: str) -> Refusals:
    with suppress(TypeError):
        return Refusals(*cache.load("refusals", key))
    return Refusals()


def save_refusals(key: str, refusals: Refusals) -> bool:
    return cache.save("refusals", key, refusals)


def _registration(root: Path, agent: str) -> str:
    """Changes with the client's config, since a client may stop running an edited hook until it is trusted again."""
    try:
        return cache.key(root, agent, read_bytes(root / CLIENTS[agent].config, CONFIG_BYTES))
    except Unreadable:
        return cache.key(root, agent)


def note_firing(root: Path, agent: str) -> None:
    cache.save("fired", _registration(root, agent), True)


def has_fired(root: Path, agent: str) -> bool:
    return cache.find("fired", _registration(root, agent)) is not None
