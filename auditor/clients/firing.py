"""Remembers, in the cache, that a client has been seen to call our hooks."""

from pathlib import Path

from auditor.clients.registry import CLIENTS
from auditor.model.limits import CONFIG_BYTES
from auditor.read.files import Unreadable, read_bytes
from auditor.system import cache


def _registration(root: Path, agent: str) -> str | None:
    """Changes with the client's config, since a client may stop running an edited hook until it is trusted again."""
    try:
        config = read_bytes(root / CLIENTS[agent].config, CONFIG_BYTES)
    except Unreadable:
        return None
    return cache.key(root, agent, config)


def note_firing(root: Path, agent: str) -> None:
    registration = _registration(root, agent)
    if registration is not None:
        cache.save("fired", registration, True)


def has_fired(root: Path, agent: str) -> bool:
    registration = _registration(root, agent)
    return registration is not None and cache.find("fired", registration) is not None
