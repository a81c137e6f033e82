"""Passes a client's stop on to `auditor hook finish`, unless the client calls that itself.

Spec Kit runs this from the project's root, with its own Python, which cannot import the auditor. It always exits 0,
since a client may take any other code for a refusal.
"""

import json
import subprocess
import sys
from pathlib import Path

CLAUDE_CONFIGS = [".claude/settings.json", ".claude/settings.local.json"]
# The files where each client finds the auditor's own hook.
CONFIGS = {
    "claude": CLAUDE_CONFIGS,
    "codex": [".codex/hooks.json"],
    "copilot": [".github/hooks/auditor.json", *CLAUDE_CONFIGS],
}


def caller_of(payload):
    """Spec Kit does not say who is calling. None is a client that would never get our answer."""
    if "cursor_version" in payload:
        return None
    if "turn_id" in payload:
        return "codex"
    if "stopReason" in payload or "stop_reason" in payload:
        return "copilot"
    if payload.get("hook_event_name", payload.get("hookEventName")) != "Stop":
        return None
    is_vs_code = "timestamp" in payload and "prompt_id" not in payload
    return "copilot" if is_vs_code else "claude"


def has_own_hook(client):
    files = [Path(path) for path in CONFIGS[client]]
    return any(file.is_file() and b"auditor hook finish" in file.read_bytes() for file in files)


def answer(data):
    payload = json.loads(data)
    if not isinstance(payload, dict):
        raise ValueError("the client sent no JSON object")
    client = caller_of(payload)
    if client is None or has_own_hook(client):
        return b""
    command = ["auditor", "hook", "finish", "--agent", client]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout


def main():
    try:
        output = answer(sys.stdin.buffer.read())
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        message = f"The auditor hook could not run, so ticks are not being checked: {error}"
        output = json.dumps({"systemMessage": message}).encode()
    sys.stdout.buffer.write(output)


if __name__ == "__main__":
    main()
