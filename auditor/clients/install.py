"""Merges our hooks into a client's config, takes them out again, and says whether they have fired."""

import json
import re
from pathlib import Path
from typing import Any

from auditor.act.setup import Edit, content
from auditor.clients.firing import has_fired
from auditor.clients.registry import CLIENTS, handler_for
from auditor.errors import UsageError
from auditor.model.health import HookState
from auditor.read.files import Unreadable, decode, parse_json

_OUR_COMMAND = re.compile(r"\bauditor hook (preflight|handoff|finish)\b")
_AS_WRITTEN = re.compile(r"auditor hook \w+ --agent \w+(?: \|\| echo '[^']*')?")


def _parse(path: str, data: bytes) -> dict[str, Any]:
    try:
        settings = parse_json(decode(data).strip() or "{}")
        json.dumps(settings, allow_nan=False)  # 1e400 would be written back as Infinity
    except Unreadable as error:
        raise UsageError(f"{path} {error}. Nothing was changed.") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not plain JSON: {error}. Nothing was changed.") from error
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict):
        raise UsageError(f'{path} should be a JSON object whose "hooks" is one too. Nothing was changed.')
    return dict(settings)


def _is_ours(handler: object) -> bool:
    return bool(_OUR_COMMAND.search(json.dumps(handler)))


def _without_ours(handlers: list[Any]) -> list[Any]:
    """A command that somebody has edited may do more than ours, so it stays."""
    kept = []
    for handler in handlers:
        if not (isinstance(handler, dict) and _is_ours(handler)):
            kept.append(handler)
        elif isinstance(handler.get("hooks"), list):
            kept += [{**handler, "hooks": others}] if (others := _without_ours(handler["hooks"])) else []
        elif not _AS_WRITTEN.fullmatch(str(handler.get("command") or handler.get("bash"))):
            kept.append(handler)
    return kept


def _saved_like(before: bytes, settings: dict[str, Any]) -> bytes:
    indent = re.search(rb"\n([ \t]+)\S", before)
    text = json.dumps(settings, indent=indent[1].decode() if indent else 2, ensure_ascii=False) + "\n"
    return text.replace("\n", "\r\n" if b"\r\n" in before else "\n").encode(errors="backslashreplace")


def hook_edits(root: Path, agent: str, remove: bool) -> list[Edit]:
    client = CLIENTS[agent]
    before = content(root, client.config)
    old = _parse(client.config, before)
    hooks = dict(old.get("hooks", {}))
    for ours, theirs in client.events.items():
        handlers = hooks.get(theirs, [])
        if not isinstance(handlers, list):
            raise UsageError(f'{client.config}: "hooks.{theirs}" should be a list. Nothing was changed.')
        if not remove and not _is_ours(handlers):
            hooks[theirs] = [*handlers, handler_for(agent, ours)]
        elif remove and _is_ours(handlers):
            hooks[theirs] = _without_ours(handlers)
            if not hooks[theirs]:
                del hooks[theirs]
    if hooks == old.get("hooks", {}):
        return []
    new = {**({} if remove else client.skeleton), **old, "hooks": hooks}
    if not hooks:
        del new["hooks"]
    return [Edit(client.config, before, None if new in ({}, client.skeleton) else _saved_like(before, new))]


def has_edited_hook(root: Path, agent: str) -> bool:
    hooks = _parse(CLIENTS[agent].config, content(root, CLIENTS[agent].config)).get("hooks", {})
    return any(_is_ours(_without_ours(each)) for each in hooks.values() if isinstance(each, list))


def _state(root: Path, agent: str) -> HookState:
    client = CLIENTS[agent]
    try:
        hooks = _parse(client.config, content(root, client.config)).get("hooks", {})
    except UsageError:
        return "absent"
    if not _is_ours(hooks.get(client.events["finish"])):
        return "absent"
    return "live" if has_fired(root, agent) else "registered"


def hook_states(root: Path) -> dict[str, HookState]:
    return {agent: _state(root, agent) for agent in CLIENTS}
