"""`auditor hook`. Whatever goes wrong, it prints one small JSON object and exits 0.

Clients read anything else as a refusal, so the rest of the auditor is loaded only where a failure can be caught.
"""

import json
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

from auditor.clients.payloads import HookInput, read_stdin
from auditor.clients.registry import CLIENTS, EVENTS, TIMEOUT_S, Dialect, Json, real_caller
from auditor.errors import UsageError

_MOST_BYTES = 7900


class _OutOfTime(BaseException):
    pass


def _give_up(*_: object) -> None:
    raise _OutOfTime


def _decide(event: str, flag: str, caller: str, payload: HookInput, started_at: float) -> tuple[str, str]:
    from auditor.clients.firing import note_firing
    from auditor.hooks.events import on_start, on_stop
    from auditor.read.project import find_project

    project, *others = map(find_project, payload.folders)
    if caller == flag and payload.session:
        note_firing(project.root, flag)
    if event == "finish":
        return on_stop([project, *others], payload, flag, started_at)
    return on_start(project, payload, is_session_start=event == "preflight")


def _shaped(dialect: Dialect, event: str, kind: str, text: str) -> Json:
    if kind == "tell":
        return dialect.tell(text)
    return {} if kind == "nothing" else (dialect.context if kind == "context" else dialect.block)(event, text)


def _encoded(dialect: Dialect, event: str, kind: str, text: str) -> bytes:
    while True:
        data = json.dumps(_shaped(dialect, event, kind, text), ensure_ascii=False).encode(errors="replace")
        if len(data) <= _MOST_BYTES:
            return data
        text = text[: len(text) * 3 // 4] + "…"


def _cause(error: BaseException) -> str:
    if isinstance(error, _OutOfTime):
        return "it ran out of time"
    return json.dumps(str(error) if isinstance(error, UsageError) else repr(error), ensure_ascii=False)[1:-1]


def run_hook(args: Sequence[str]) -> None:
    started_at = time.time() - time.process_time()
    words = [part for arg in args for part in (arg.split("=", 1) if arg.startswith("--agent=") else [arg])]
    event = next((word for word in words if word in EVENTS), "")
    flag = next((word.lower() for word in words if word.lower() in CLIENTS), "")
    fields = read_stdin()
    payload = HookInput(fields or {})
    caller, dialect = real_caller(flag, payload)
    try:
        if not (event and flag and "--agent" in words and len(words) == 3):
            raise UsageError(f"the command is `auditor hook {'|'.join(EVENTS)} --agent {'|'.join(CLIENTS)}`")
        if fields is None and event == "finish":
            raise UsageError("the client sent no JSON object on stdin")
        for each in (signal.SIGALRM, signal.SIGTERM, signal.SIGINT):
            signal.signal(each, _give_up)
        signal.alarm(TIMEOUT_S - 10)
        kind, text = _decide(event, flag, caller, payload, started_at)
    except (Exception, _OutOfTime) as error:
        kind, text = "tell", f"auditor could not check this session's ticks: {_cause(error)}"
    finally:
        signal.alarm(0)
    name = payload.event if payload.event.lower() in ("subagentstart", "subagentstop") else EVENTS.get(event, "")
    with suppress(OSError, AttributeError):  # the client may have closed its end
        sys.stdout.buffer.write(_encoded(dialect, name, kind, text) + b"\n")
        sys.stdout.flush()
        if kind == "tell" and not dialect.tell(text):
            sys.stderr.write(f"{text}\n")
