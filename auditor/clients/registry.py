"""Each client's config, and the exact JSON that it wants. Codex drops an answer that has any other key."""

import json
from collections.abc import Callable, Mapping
from typing import NamedTuple

from auditor.clients.payloads import HookInput

Json = dict[str, object]

TIMEOUT_S = 30
_MISSING = "The auditor hook could not run, so ticks are not being checked. Is auditor on PATH?"


class Dialect(NamedTuple):
    context: Callable[[str, str], Json]  # from the event's name, and text for the model
    block: Callable[[str, str], Json]
    tell: Callable[[str], Json]  # text for the person


class Client(NamedTuple):
    dialect: Dialect
    config: str
    events: Mapping[str, str]  # the client's name for each of ours
    handler: Callable[[str, str], Json]  # from the bare command, and the same with a fallback
    trust: str
    skeleton: Mapping[str, object] = {}


def _nested_context(event: str, text: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def _block(event: str, text: str) -> Json:
    return {"decision": "block", "reason": text}


_COMMON = Dialect(_nested_context, _block, lambda text: {"systemMessage": text})
_CURSOR = Dialect(
    lambda event, text: {"additional_context": text} if event.lower() == "sessionstart" else {},
    lambda event, text: {"followup_message": text},
    lambda text: {},
)
_COPILOT = Dialect(
    lambda event, text: {"additionalContext": text}, _block, lambda text: {"type": "progress", "message": text}
)
_VS_CODE = Dialect(
    # Under PascalCase event names, nothing in a start payload tells Copilot's CLI from VS Code.
    lambda event, text: _nested_context(event, text) | _COPILOT.context(event, text),
    lambda event, text: (
        {"hookSpecificOutput": {"hookEventName": event, **_block(event, text)}}
        if event == "Stop"
        else _block(event, text)
    ),
    _COMMON.tell,
)


def _grouped(timeout: int) -> Callable[[str, str], Json]:
    return lambda bare, command: {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}


def _copilot_handler(bare: str, command: str) -> Json:
    powershell = f"try {{ {bare} }} catch {{ '{{}}' }}; exit 0"
    return {"type": "command", "bash": command, "powershell": powershell, "timeoutSec": TIMEOUT_S}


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
}


def handler_for(agent: str, event: str) -> Json:
    """Codex asks for trust again whenever this changes, so it should not."""
    client, bare = CLIENTS[agent], f"auditor hook {event} --agent {agent}"
    # A missing program exits 127, which Gemini CLI would take for a refusal, for ever.
    return client.handler(bare, f"{bare} || echo '{json.dumps(client.dialect.tell(_MISSING))}'")


def real_caller(flag: str, payload: HookInput) -> tuple[str, Dialect]:
    """Cursor and Copilot also run the hooks in Claude Code's config, so the flag alone does not say who is calling."""
    keys = payload.fields.keys()
    if "cursor_version" in keys:
        name = "cursor"
    elif "turn_id" in keys:
        name = "codex"
    elif payload.event == "AfterAgent":
        name = "gemini"
    elif keys & {"stopReason", "stop_reason"} or ("sessionId" in keys and not payload.event):
        name = "copilot"
    elif payload.event and (
        flag == "copilot" or (flag == "claude" and "timestamp" in keys and "prompt_id" not in keys)
    ):
        return "copilot", _VS_CODE
    else:
        name = flag
    return name, CLIENTS[name].dialect if name in CLIENTS else _COMMON
