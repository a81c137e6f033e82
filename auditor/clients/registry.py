"""Each client's config, and the exact JSON that it wants. Codex drops an answer that has any other key."""

import json
from collections.abc import Callable, Mapping
from typing import NamedTuple

from auditor.clients.payloads import HookInput

Json = dict[str, object]
Answer = Json | str  # text is printed as it is

TIMEOUT_S = 30
_MISSING = "The auditor hook could not run, so ticks are not being checked. Is auditor on PATH?"


class Dialect(NamedTuple):
    context: Callable[[str, str], Answer]  # from the event's name, and text for the model
    block: Callable[[str, str], Json]
    tell: Callable[[str], Answer]  # text for the person
    nothing: Callable[[], Answer] = dict


class Client(NamedTuple):
    dialect: Dialect
    config: str
    events: Mapping[str, str]  # the client's name for each of ours
    handler: Callable[[str, str], Json]  # from the bare command, and the same with a fallback
    trust: str
    skeleton: Mapping[str, object] = {}
    allows_comments: bool = False
    has_flat_list: bool = False  # "hooks" is one list, in which each handler names its event as "trigger"


def _nested_context(event: str, text: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def _block(event: str, text: str) -> Json:
    return {"decision": "block", "reason": text}


def _system_message(text: str) -> Json:
    return {"systemMessage": text}


def _cursor_context(event: str, text: str) -> Json:
    if event.lower() == "sessionstart":
        return {"additional_context": text}
    return {}


def _copilot_context(event: str, text: str) -> Json:
    return {"additionalContext": text}


def _vs_code_context(event: str, text: str) -> Json:
    """Under PascalCase event names, nothing in a start payload tells Copilot's CLI from VS Code."""
    return _nested_context(event, text) | _copilot_context(event, text)


def _vs_code_block(event: str, text: str) -> Json:
    if event == "Stop":
        return {"hookSpecificOutput": {"hookEventName": event, **_block(event, text)}}
    return _block(event, text)


_COMMON = Dialect(context=_nested_context, block=_block, tell=_system_message)
_CURSOR = Dialect(context=_cursor_context, block=lambda event, text: {"followup_message": text}, tell=lambda text: {})
_COPILOT = Dialect(context=_copilot_context, block=_block, tell=lambda text: {"type": "progress", "message": text})
_VS_CODE = Dialect(context=_vs_code_context, block=_vs_code_block, tell=_system_message)
_KIRO = Dialect(context=lambda event, text: text, block=_block, tell=lambda text: "", nothing=str)


def _grouped(timeout: int) -> Callable[[str, str], Json]:
    return lambda bare, command: {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}


def _copilot_handler(bare: str, command: str) -> Json:
    powershell = f"try {{ {bare} }} catch {{ '{{}}' }}; exit 0"
    return {"type": "command", "bash": command, "powershell": powershell, "timeoutSec": TIMEOUT_S}


def _kiro_handler(bare: str, command: str) -> Json:
    return {"action": {"type": "command", "command": command}, "timeout": TIMEOUT_S}


EVENTS = {"preflight": "SessionStart", "handoff": "SubagentStart", "finish": "Stop"}
CLIENTS = {
    "claude": Client(
        _COMMON,
        ".claude/settings.json",
        EVENTS,
        _grouped(TIMEOUT_S),
        "start Claude Code in this folder, not a subfolder, and trust the folder when it asks",
    ),
    "codex": Client(
        _COMMON,
        ".codex/hooks.json",
        EVENTS,
        _grouped(TIMEOUT_S),
        "trust this project in Codex, then approve each hook in /hooks; until then it skips them and says nothing",
    ),
    "gemini": Client(
        _COMMON,
        ".gemini/settings.json",
        {"preflight": "SessionStart", "finish": "AfterAgent"},
        _grouped(TIMEOUT_S * 1000),
        "start Gemini CLI in this folder, not a subfolder, and trust the folder; with --skip-trust it loads no hooks",
        allows_comments=True,
    ),
    "cursor": Client(
        _CURSOR,
        ".cursor/hooks.json",
        {"preflight": "sessionStart", "finish": "stop"},
        lambda bare, command: {"command": command, "timeout": TIMEOUT_S},
        "trust this workspace in Cursor",
        {"version": 1},
    ),
    "copilot": Client(
        _COPILOT,
        ".github/hooks/auditor.json",
        {"preflight": "sessionStart", "handoff": "subagentStart", "finish": "agentStop"},
        _copilot_handler,
        "trust this folder in Copilot; `copilot -p` runs hooks only in a folder that is already trusted",
        {"version": 1},
    ),
    "kiro": Client(
        _KIRO,
        ".kiro/hooks/auditor.json",
        {"preflight": "SessionStart", "finish": "Stop"},
        _kiro_handler,
        "open this folder in Kiro IDE 1.x or Kiro CLI 3, and trust it; older versions and Kiro Web skip these hooks",
        {"version": "v1"},
        has_flat_list=True,
    ),
}


def hook_command(agent: str, event: str) -> str:
    return f"auditor hook {event} --agent {agent}"


def _fallback(dialect: Dialect) -> str:
    """Ends in exit 0. Gemini CLI takes a missing program's 127 for a refusal, and Kiro a crash's 1, for ever."""
    answer = dialect.tell(_MISSING)
    if isinstance(answer, str):
        return f"echo '{_MISSING}' >&2"
    return f"echo '{json.dumps(answer)}'"


def handler_for(agent: str, event: str) -> Json:
    """Codex asks for trust again whenever this changes, so it should not."""
    client = CLIENTS[agent]
    bare = hook_command(agent, event)
    handler = client.handler(bare, f"{bare} || {_fallback(client.dialect)}")
    if client.has_flat_list:
        return {"name": f"auditor-{event}", "trigger": client.events[event], **handler}
    return handler


def _is_from_copilot_cli(payload: HookInput) -> bool:
    if "stopReason" in payload.fields or "stop_reason" in payload.fields:
        return True
    return "sessionId" in payload.fields and not payload.event


def _is_from_vs_code(flag: str, payload: HookInput) -> bool:
    if not payload.event:
        return False
    if flag == "claude":
        return "timestamp" in payload.fields and "prompt_id" not in payload.fields
    return flag == "copilot"


def real_caller(flag: str, payload: HookInput) -> tuple[str, Dialect]:
    """Cursor and Copilot also run the hooks in Claude Code's config, so the flag alone does not say who is calling."""
    if flag == "kiro":  # no other client reads its config
        return flag, _KIRO
    if "cursor_version" in payload.fields:
        return "cursor", _CURSOR
    if "turn_id" in payload.fields:
        return "codex", _COMMON
    if payload.event == "AfterAgent":
        return "gemini", _COMMON
    if _is_from_copilot_cli(payload):
        return "copilot", _COPILOT
    if _is_from_vs_code(flag, payload):
        return "copilot", _VS_CODE
    if flag in CLIENTS:
        return flag, CLIENTS[flag].dialect
    return flag, _COMMON
