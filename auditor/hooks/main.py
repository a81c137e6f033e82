"""`auditor hook`. Whatever goes wrong, it prints one small answer and exits 0.

Clients read anything else as a refusal, so the rest of the auditor is loaded only where a failure can be caught.
"""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from auditor.clients.payloads import HookInput, read_stdin
from auditor.clients.registry import CLIENTS, EVENTS, TIMEOUT_S, Answer, Dialect, real_caller
from auditor.errors import UsageError

_MOST_BYTES = 7900


class _OutOfTime(BaseException):
    pass


def _give_up(*_: object) -> None:
    raise _OutOfTime


@contextmanager
def _time_limit(seconds: int) -> Iterator[None]:
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(signal_number, _give_up)
    with ExitStack() as cleanup:
        if sys.platform == "win32":  # it has no alarm
            timer = threading.Timer(seconds, signal.raise_signal, [signal.SIGINT])
            cleanup.callback(timer.cancel)
            timer.start()
        else:
            signal.signal(signal.SIGALRM, _give_up)
            cleanup.callback(signal.alarm, 0)
            signal.alarm(seconds)
        yield


def _decide(event: str, flag: str, caller: str, payload: HookInput, started_at: float) -> tuple[str, str]:
    from auditor.clients.firing import has_own_hook, note_firing
    from auditor.read.project import find_project

    projects = [find_project(folder) for folder in payload.folders]
    project = projects[0]
    if caller == flag and payload.session:
        note_firing(project.root, flag)
    if event == "finish":
        from auditor.hooks.events import on_stop

        return on_stop(projects, payload, flag, started_at)
    if flag == "claude" and caller != flag and has_own_hook(project.root, caller, event):
        return "nothing", ""  # the caller runs its own config too, and that call gives the report
    from auditor.hooks.start import on_start

    return "context", on_start(project, payload, is_session_start=event == "preflight")


def _shaped(dialect: Dialect, client_event: str, kind: str, text: str) -> Answer:
    if kind == "tell":
        return dialect.tell(text)
    if kind == "context":
        return dialect.context(client_event, text)
    if kind == "block":
        return dialect.block(client_event, text)
    return dialect.nothing()


def _encoded(dialect: Dialect, client_event: str, kind: str, text: str) -> bytes:
    while True:
        answer = _shaped(dialect, client_event, kind, text)
        if not isinstance(answer, str):
            answer = json.dumps(answer, ensure_ascii=False)
        data = answer.encode(errors="replace")
        if len(data) <= _MOST_BYTES:
            return data
        text = text[: len(text) * 3 // 4] + "…"


def _cause(error: BaseException) -> str:
    if isinstance(error, _OutOfTime):
        return "it ran out of time"
    message = str(error) if isinstance(error, UsageError) else repr(error)
    return json.dumps(message, ensure_ascii=False)[1:-1]  # escapes control characters; the quotes are dropped


def _split_words(args: Sequence[str]) -> list[str]:
    words = []
    for arg in args:
        if arg.startswith("--agent="):
            words += arg.split("=", 1)
        else:
            words.append(arg)
    return words


def _enter(folder: str) -> None:
    try:
        os.chdir(folder)
    except OSError as error:
        raise UsageError(f"-C {folder}: {error.strerror}") from error


def _client_event(event: str, payload: HookInput) -> str:
    """The name of the event, as the answer must give it."""
    if payload.event.lower() in ("subagentstart", "subagentstop"):
        return payload.event
    return EVENTS.get(event, "")


def run_hook(args: Sequence[str], folder: str | None = None) -> None:
    started_at = time.time() - time.process_time()
    words = _split_words(args)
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
        if folder is not None:
            _enter(folder)
        with _time_limit(TIMEOUT_S - 10):
            kind, text = _decide(event, flag, caller, payload, started_at)
    except (Exception, _OutOfTime) as error:
        kind = "tell"
        text = f"auditor could not check this session's ticks: {_cause(error)}"
    answer = _encoded(dialect, _client_event(event, payload), kind, text)
    with suppress(OSError, AttributeError):  # the client may have closed its end
        if answer:
            sys.stdout.buffer.write(answer + b"\n")
            sys.stdout.flush()
        if kind == "tell" and not dialect.tell(text):
            sys.stderr.write(f"{text}\n")
