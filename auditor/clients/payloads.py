"""What a client sends on stdin."""

import json
import os
import select
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from auditor.model.limits import PAYLOAD_BYTES

_PATIENCE_S = 2


def _parse(data: bytes) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        fields = json.loads(data.decode(errors="replace").lstrip("\ufeff"))  # Cursor on Windows sends two BOMs
        return fields if isinstance(fields, dict) else None
    return None


def read_stdin() -> dict[str, Any] | None:
    """One JSON object, or None. Some clients never close stdin, so this does not wait for its end."""
    data = bytearray()
    deadline = time.monotonic() + _PATIENCE_S
    with suppress(OSError):
        while len(data) <= PAYLOAD_BYTES and (left := deadline - time.monotonic()) > 0:
            if not select.select([0], [], [], left)[0] or not (chunk := os.read(0, 1 << 20)):
                break
            data += chunk
            if chunk.rstrip().endswith(b"}") and (fields := _parse(bytes(data))) is not None:
                return fields
    return None


class HookInput(NamedTuple):
    fields: Mapping[str, Any]

    def text(self, *names: str) -> str:
        return next((value for name in names if isinstance(value := self.fields.get(name), str) and value), "")

    @property
    def session(self) -> str:
        return self.text("conversation_id", "session_id", "sessionId")

    @property
    def event(self) -> str:
        return self.text("hook_event_name", "hookEventName")

    @property
    def folders(self) -> list[str]:
        roots = self.fields.get("workspace_roots")
        candidates = [self.text("cwd"), *(roots if isinstance(roots, list) else [])]
        return [each for each in candidates if isinstance(each, str) and os.path.isdir(each)] or ["."]

    @property
    def is_no_stop(self) -> bool:
        """A run that was aborted, or the stop that Claude Code sends for its own compaction."""
        aborted = self.text("status") in ("aborted", "error")
        return aborted or (self.event == "SubagentStop" and self.fields.get("agent_type") == "")

    @property
    def is_pause(self) -> bool:
        """Work goes on in the background, and another stop will follow."""
        tasks = self.fields.get("background_tasks")
        return isinstance(tasks, list) and any(
            isinstance(each, dict) and each.get("status", "running") == "running" for each in tasks
        )
