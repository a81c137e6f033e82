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
        raise UsageError(f"{path} {error}") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not plain JSON: {error}") from error
    if not isinstance(settings, dict) or not isinstance(settings.get("hooks", {}), dict):
        raise UsageError(f'{path} should be a JSON object whose "hooks" is one too')
    return settings


def _hooks_in_config(root: Path, agent: str) -> dict[str, Any]:
    path = CLIENTS[agent].config
    settings = _parse(path, content(root, path))
    return dict(settings.get("hooks", {}))


def _is_ours(handler: object) -> bool:
    return bool(_OUR_COMMAND.search(json.dumps(handler)))


def _without_ours(handlers: list[Any]) -> list[Any]:
    """A command that somebody has edited may do more than ours, so it stays."""
    kept = []
    for handler in handlers:
        if not (isinstance(handler, dict) and _is_ours(handler)):
            kept.append(handler)
        elif isinstance(handler.get("hooks"), list):
            others = _without_ours(handler["hooks"])
            if others:
                kept.append({**handler, "hooks": others})
        elif not _AS_WRITTEN.fullmatch(str(handler.get("command") or handler.get("bash"))):
            kept.append(handler)
    return kept


def _saved_like(before: bytes, settings: dict[str, Any]) -> bytes:
    first_indent = re.search(rb"\n([ \t]+)\S", before)
    indent = first_indent[1].decode() if first_indent else "  "
    line_end = "\r\n" if b"\r\n" in before else "\n"
    text = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    return text.replace("\n", line_end).encode(errors="backslashreplace")


def _edited_hooks(old_hooks: dict[str, Any], agent: str, remove: bool) -> dict[str, Any]:
    client = CLIENTS[agent]
    hooks = dict(old_hooks)
    for our_event, their_event in client.events.items():
        handlers = hooks.get(their_event, [])
        if not isinstance(handlers, list):
            raise UsageError(f'{client.config}: "hooks.{their_event}" should be a list')
        is_installed = _is_ours(handlers)
        if remove and is_installed:
            hooks[their_event] = _without_ours(handlers)
            if not hooks[their_event]:
                del hooks[their_event]
        elif not remove and not is_installed:
            hooks[their_event] = [*handlers, handler_for(agent, our_event)]
    return hooks


def hook_edits(root: Path, agent: str, remove: bool) -> list[Edit]:
    client = CLIENTS[agent]
    before = content(root, client.config)
    try:
        settings = _parse(client.config, before)
        old_hooks = settings.get("hooks", {})
        hooks = _edited_hooks(old_hooks, agent, remove)
    except UsageError as error:
        raise UsageError(f"{error}. Nothing was changed.") from error
    if hooks == old_hooks:
        return []
    if not remove:
        settings = {**client.skeleton, **settings}
    if hooks:
        settings["hooks"] = hooks
    else:
        del settings["hooks"]
    if settings in ({}, client.skeleton):  # nothing of the user's is left, so the file goes
        return [Edit(client.config, before, None)]
    return [Edit(client.config, before, _saved_like(before, settings))]


def has_edited_hook(root: Path, agent: str) -> bool:
    for handlers in _hooks_in_config(root, agent).values():
        if isinstance(handlers, list) and _is_ours(_without_ours(handlers)):
            return True
    return False


def _state(root: Path, agent: str) -> HookState:
    try:
        hooks = _hooks_in_config(root, agent)
    except UsageError:
        return "absent"  # the state that promises least; `unreadable_configs` gives the cause
    stop_event = CLIENTS[agent].events["finish"]
    if not _is_ours(hooks.get(stop_event)):
        return "absent"
    return "live" if has_fired(root, agent) else "registered"


def hook_states(root: Path) -> dict[str, HookState]:
    return {agent: _state(root, agent) for agent in CLIENTS}


def unreadable_configs(root: Path) -> list[str]:
    """What is wrong with each client's config that cannot be read."""
    problems = []
    for agent in CLIENTS:
        try:
            _hooks_in_config(root, agent)
        except UsageError as error:
            problems.append(str(error))
    return problems
