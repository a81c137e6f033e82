"""Whether a client's config calls our hooks, and whether it has been seen to. The cache remembers that."""

from pathlib import Path

from auditor.clients.registry import CLIENTS, hook_command
from auditor.model.limits import CONFIG_BYTES
from auditor.read.files import Unreadable, read_bytes
from auditor.system import cache


def _config(root: Path, agent: str) -> bytes | None:
    try:
        return read_bytes(root / CLIENTS[agent].config, CONFIG_BYTES)
    except Unreadable:
        return None


def has_own_hook(root: Path, agent: str, event: str) -> bool:
    return hook_command(agent, event).encode() in (_config(root, agent) or b"")


def _registration(root: Path, agent: str) -> str | None:
    """Changes with the client's config, since a client may stop running an edited hook until it is trusted again."""
    config = _config(root, agent)
    if config is None:
        return None
    return cache.key(root, agent, config)


def note_firing(root: Path, agent: str) -> None:
    registration = _registration(root, agent)
    if registration is not None:
        cache.save("fired", registration, True)


def has_fired(root: Path, agent: str) -> bool:
    registration = _registration(root, agent)
    return registration is not None and cache.find("fired", registration) is not None
