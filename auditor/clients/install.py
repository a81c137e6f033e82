"""Merges our hooks into a client's config, takes them out again, and says whether they have fired."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from auditor.act.setup import FileEdit, content
from auditor.clients.commented_json import Layout, edited_to, without_comments
from auditor.clients.firing import has_fired
from auditor.clients.registry import CLIENTS, Client, handler_for
from auditor.errors import UsageError
from auditor.model.health import HookState
from auditor.read.files import Unreadable, decode, parse_json

_OUR_COMMAND = re.compile(r"\bauditor hook (preflight|handoff|finish)\b")
_AS_WRITTEN = re.compile(r"auditor hook \w+ --agent \w+(?: \|\| echo '[^']*'(?: >&2)?)?")


def _no_hooks(client: Client) -> Any:
    return [] if client.has_flat_list else {}


def _parse(client: Client, data: bytes) -> dict[str, Any]:
    path = client.config
    try:
        text = decode(data)
        if client.allows_comments:
            text = without_comments(text)
        settings = parse_json(text.rstrip() or "{}")
        json.dumps(settings, allow_nan=False)  # 1e400 would be written back as Infinity
    except Unreadable as error:
        raise UsageError(f"{path} {error}") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not plain JSON: {error}") from error
    no_hooks = _no_hooks(client)
    if not isinstance(settings, dict) or not isinstance(settings.get("hooks", no_hooks), type(no_hooks)):
        shape = "a list" if client.has_flat_list else "one too"
        raise UsageError(f'{path} should be a JSON object whose "hooks" is {shape}')
    return settings


def _with_trigger(handlers: list[Any], event: str) -> list[Any]:
    return [handler for handler in handlers if isinstance(handler, dict) and handler.get("trigger") == event]


def _hooks_in_config(root: Path, agent: str) -> dict[str, Any]:
    """The handlers, by the client's name for their event."""
    client = CLIENTS[agent]
    settings = _parse(client, content(root, client.config))
    hooks = settings.get("hooks", _no_hooks(client))
    if client.has_flat_list:
        return {event: _with_trigger(hooks, event) for event in client.events.values()}
    return dict(hooks)


def _command_of(handler: dict[str, Any]) -> str:
    action = handler.get("action")
    if isinstance(action, dict):
        return str(action.get("command"))
    return str(handler.get("command") or handler.get("bash"))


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
        elif not _AS_WRITTEN.fullmatch(_command_of(handler)):
            kept.append(handler)
    return kept


def _layout_of(text: str) -> Layout:
    first_indent = re.search(r"\n([ \t]+)\S", without_comments(text))
    indent = first_indent[1] if first_indent else "  "
    line_end = "\r\n" if "\r\n" in text else "\n"
    return Layout(indent, line_end)


def _saved_like(before: bytes, settings: dict[str, Any], client: Client) -> bytes | None:
    """None if nothing of the user's is left, so that the file goes."""
    old_text = before.decode("utf-8-sig")
    layout = _layout_of(old_text)
    if without_comments(old_text) != old_text:
        text = edited_to(old_text, settings, layout)
    elif settings in ({}, client.skeleton):
        return None
    else:
        text = json.dumps(settings, indent=layout.indent, ensure_ascii=False) + "\n"
        text = text.replace("\n", layout.line_end)
    return text.encode(errors="backslashreplace")


def _edited_flat_list(old_handlers: list[Any], agent: str, remove: bool) -> list[Any]:
    if remove:
        return _without_ours(old_handlers)
    handlers = list(old_handlers)
    for our_event, their_event in CLIENTS[agent].events.items():
        if not _is_ours(_with_trigger(handlers, their_event)):
            handlers.append(handler_for(agent, our_event))
    return handlers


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


def hook_edits(root: Path, agent: str, remove: bool) -> list[FileEdit]:
    client = CLIENTS[agent]
    before = content(root, client.config)
    try:
        settings = _parse(client, before)
        old_hooks = settings.get("hooks", _no_hooks(client))
        edited = _edited_flat_list if client.has_flat_list else _edited_hooks
        hooks = edited(old_hooks, agent, remove)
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
    return [FileEdit(client.config, before, _saved_like(before, settings, client))]


def has_edited_hook(root: Path, agent: str) -> bool:
    for handlers in _hooks_in_config(root, agent).values():
        if isinstance(handlers, list) and _is_ours(_without_ours(handlers)):
            return True
    return False


def _state(root: Path, agent: str) -> HookState:
    hooks = _hooks_in_config(root, agent)
    stop_event = CLIENTS[agent].events["finish"]
    if not _is_ours(hooks.get(stop_event)):
        return "absent"
    return "live" if has_fired(root, agent) else "registered"


def hook_states(root: Path) -> dict[str, HookState]:
    """A client whose config cannot be read has no state. `unreadable_configs` gives the cause."""
    states: dict[str, HookState] = {}
    for agent in CLIENTS:
        with suppress(UsageError):
            states[agent] = _state(root, agent)
    return states


def unreadable_configs(root: Path) -> list[str]:
    """What is wrong with each client's config that cannot be read."""
    problems = []
    for agent in CLIENTS:
        try:
            _hooks_in_config(root, agent)
        except UsageError as error:
            problems.append(str(error))
    return problems
