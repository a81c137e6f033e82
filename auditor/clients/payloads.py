"""What a client sends on stdin."""

import json
import os
import stat
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from auditor.model.limits import MIB, PAYLOAD_BYTES

_PATIENCE_S = 2
_STDIN = 0
# Background work that ends by itself. A shell or a monitor, such as a dev server, may never end.
_BACKGROUND_AGENTS = ("subagent", "workflow")


def _parse(data: bytes) -> dict[str, Any] | None:
    text = data.decode(errors="replace").lstrip("\ufeff")  # Cursor on Windows sends two BOMs
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return fields if isinstance(fields, dict) else None


def _next_chunk(deadline: float) -> bytes:
    """Empty once stdin has ended, has broken, or has been silent until the deadline."""
    chunks = []

    def read() -> None:
        with suppress(OSError):
            chunks.append(os.read(_STDIN, MIB))

    if time.monotonic() < deadline:
        reader = threading.Thread(target=read, daemon=True)  # on Windows, `select` cannot wait for a pipe
        reader.start()
        reader.join(deadline - time.monotonic())
    return b"".join(chunks)


def read_stdin() -> dict[str, Any] | None:
    """One JSON object, or None. Some clients never close stdin, so this does not wait for its end."""
    data = bytearray()
    deadline = time.monotonic() + _PATIENCE_S
    while len(data) <= PAYLOAD_BYTES:
        chunk = _next_chunk(deadline)
        if not chunk:
            break
        data += chunk
        if chunk.rstrip().endswith(b"}"):
            fields = _parse(bytes(data))
            if fields is not None:
                return fields
    return None


def _is_folder(path: str) -> bool:
    """A folder that is gone holds no work. One that we may not look at could, so that error is raised."""
    try:
        return stat.S_ISDIR(os.stat(path).st_mode)
    except PermissionError:
        raise
    except (OSError, ValueError):
        return False


def _is_running_agent(task: object) -> bool:
    if not isinstance(task, dict):
        return False
    return task.get("type") in _BACKGROUND_AGENTS and task.get("status", "running") == "running"


class HookInput(NamedTuple):
    fields: Mapping[str, Any]

    def text(self, *names: str) -> str:
        """The first of these fields that holds text."""
        for name in names:
            value = self.fields.get(name)
            if isinstance(value, str) and value:
                return value
        return ""

    @property
    def session(self) -> str:
        return self.text("conversation_id", "session_id", "sessionId")

    @property
    def event(self) -> str:
        return self.text("hook_event_name", "hookEventName")

    @property
    def folders(self) -> list[str]:
        candidates = [self.text("cwd")]
        roots = self.fields.get("workspace_roots")
        if isinstance(roots, list):
            candidates += [root for root in roots if isinstance(root, str)]
        folders = [path for path in candidates if _is_folder(path)]
        return folders or ["."]

    @property
    def is_no_stop(self) -> bool:
        """A run that was aborted, or the stop that Claude Code sends for its own compaction."""
        aborted = self.text("status") in ("aborted", "error")
        is_compaction = self.event == "SubagentStop" and self.fields.get("agent_type") == ""
        return aborted or is_compaction

    @property
    def is_pause(self) -> bool:
        """An agent works on in the background, and another stop will follow."""
        tasks = self.fields.get("background_tasks")
        if not isinstance(tasks, list):
            return False
        return any(_is_running_agent(task) for task in tasks)
