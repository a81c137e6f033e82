"""Remembers, in the cache, that a client has been seen to call our hooks."""

from pathlib import Path

from auditor.clients.registry import CLIENTS
from auditor.model.limits import CONFIG_BYTES
from auditor.read.files import Unreadable, read_bytes
from auditor.system import cache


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
