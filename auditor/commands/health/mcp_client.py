"""Lists an MCP server's tools through the SDK.

The SDK's transports read a message of any size, and its stdio one can leave a server's children behind, so the stdio
transport is ours and the HTTP one is capped.
"""

import logging
import os
import subprocess
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, Literal

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError
from mcp.shared.message import SessionMessage
from mcp.types import CONNECTION_CLOSED, jsonrpc_message_adapter

from auditor.commands.health.command_probe import ProbeAnswer, why_it_cannot_start
from auditor.commands.health.http_probe import UNUSABLE_URL, answer_for, is_local, is_usable
from auditor.commands.health.mcp_config import Server
from auditor.model.limits import MIB, PAYLOAD_BYTES
from auditor.model.phrases import count
from auditor.system.process import started

logging.getLogger("mcp").addHandler(logging.NullHandler())  # or what a server sent would be printed on stderr
logging.getLogger("client").addHandler(logging.NullHandler())

_Mode = Literal["legacy", "auto"]  # the SDK's words for opening with `initialize`, and with `server/discover`

_FLOODED: ProbeAnswer = ("failing", f"it sent over {PAYLOAD_BYTES // MIB} MiB")


class _Flood(Exception):
    pass


@asynccontextmanager
async def _over_pipes(child: subprocess.Popen[bytes], faults: list[ProbeAnswer]) -> AsyncIterator[Any]:
    assert child.stdin and child.stdout
    to_server = child.stdin.fileno()
    from_server = child.stdout.fileno()
    os.set_blocking(to_server, False)
    incoming, for_client = anyio.create_memory_object_stream[SessionMessage | Exception]()
    from_client, outgoing = anyio.create_memory_object_stream[SessionMessage]()

    async def deliver(line: bytes) -> None:
        if not line.lstrip().startswith(b"{"):  # servers print banners too
            return
        try:
            message = jsonrpc_message_adapter.validate_json(line)
        except ValueError:  # and logs in JSON
            return
        await incoming.send(SessionMessage(message))

    async def read() -> None:
        pending = b""
        total = 0
        with incoming, suppress(anyio.BrokenResourceError):
            while total <= PAYLOAD_BYTES:
                await anyio.wait_readable(from_server)
                chunk = os.read(from_server, 1 << 16)
                if not chunk:
                    return
                total += len(chunk)
                pending += chunk
                if b"\n" in chunk:
                    *lines, pending = pending.split(b"\n")
                    for line in lines:
                        await deliver(line)
            faults.append(_FLOODED)

    async def write() -> None:
        async for request in outgoing:
            line = request.message.model_dump_json(by_alias=True, exclude_unset=True) + "\n"
            with suppress(OSError):  # reading finds out that the server has gone
                os.write(to_server, line.encode())

    with for_client, from_client, outgoing:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(read)
            tasks.start_soon(write)
            yield for_client, from_client
            tasks.cancel_scope.cancel()


class _Capped(httpx2.AsyncByteStream):
    def __init__(self, stream: Any, faults: list[ProbeAnswer]) -> None:
        self._stream = stream
        self._faults = faults

    async def __aiter__(self) -> AsyncIterator[bytes]:
        total = 0
        async for chunk in self._stream:
            total += len(chunk)
            if total > PAYLOAD_BYTES:
                self._faults.append(_FLOODED)
                raise _Flood
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


@asynccontextmanager
async def _over_http(server: Server, faults: list[ProbeAnswer]) -> AsyncIterator[Any]:
    async def watch(response: httpx2.Response) -> None:
        response.stream = _Capped(response.stream, faults)
        status = response.status_code
        is_refusal = status >= 300 and status not in (307, 308)
        if response.request.method == "POST" and is_refusal:
            faults.append(answer_for(status))

    headers = {"Accept-Encoding": "identity"}
    for name, value in server.headers.items():
        headers[name] = value.strip()  # an empty variable leaves "Bearer ", which is no legal value
    hooks = {"response": [watch]}
    async with (
        httpx2.AsyncClient(
            headers=headers, timeout=None, event_hooks=hooks, trust_env=not is_local(server.url)
        ) as http,
        streamable_http_client(server.url, http_client=http) as streams,
    ):
        yield streams


def _explain(error: BaseException) -> ProbeAnswer:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, MCPError) and error.code != CONNECTION_CLOSED:
        return "failing", f"it answered with error {error.code}"
    if isinstance(error, httpx2.LocalProtocolError | httpx2.InvalidURL | UnicodeError):
        return "degraded", "its URL or headers are unusable"
    if isinstance(error, MCPError | httpx2.TransportError | OSError):
        return "unavailable", "unreachable, or it closed the connection"
    return "failing", "its answer is not MCP"


async def _count_tools(client: Client) -> ProbeAnswer:
    if client.server_capabilities.tools is None:  # it may have only resources or prompts
        return "ready", "it answers, and offers no tools"
    page = await client.list_tools()
    total = len(page.tools)
    cursors = set()
    while page.next_cursor:
        if page.next_cursor in cursors:
            return "failing", "its list of tools never ends"
        cursors.add(page.next_cursor)
        page = await client.list_tools(cursor=page.next_cursor)
        total += len(page.tools)
    return "ready", f"it lists {count(total, 'tool')}"


async def _list_tools(
    transport: Any, mode: _Mode, faults: list[ProbeAnswer], timeout_s: float, tick: Callable[[], None]
) -> ProbeAnswer | None:
    """None if time ran out. `faults` holds what the transport knows better than the SDK's error does."""

    async def keep_ticking() -> None:
        while True:
            tick()
            await anyio.sleep(0.1)

    answer: ProbeAnswer | None = None
    try:
        with anyio.move_on_after(timeout_s):
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(keep_ticking)
                async with Client(transport, mode=mode) as client:
                    answer = await _count_tools(client)
                tasks.cancel_scope.cancel()
    except Exception as error:
        if answer is None:  # once the tools are listed, a failure to close changes nothing
            return faults[-1] if faults else _explain(error)
    if answer is None and _FLOODED in faults:
        return _FLOODED
    return answer


def _how_it_ended(child: subprocess.Popen[bytes]) -> ProbeAnswer | None:
    try:
        code = child.wait(0.5)
    except subprocess.TimeoutExpired:
        return None
    if code < 0:
        return "degraded", f"it died on signal {-code}"
    return "unavailable", f"it exited {code} without answering"


def _probe_stdio(
    server: Server, root: Path, mode: _Mode, timeout_s: float, tick: Callable[[], None]
) -> ProbeAnswer | None:
    argv = [server.command, *server.args]
    env = {"CLAUDE_PROJECT_DIR": str(root), **server.env}  # Claude Code gives each server that
    if obstacle := why_it_cannot_start(argv, root, env):
        return obstacle
    faults: list[ProbeAnswer] = []
    with started(argv, root, env, conversing=True) as child:
        answer = anyio.run(_list_tools, _over_pipes(child, faults), mode, faults, timeout_s, tick)
        if answer is None:
            return None
        state, _ = answer
        if state == "unavailable":
            return _how_it_ended(child) or answer
        return answer


def _probe_http(server: Server, mode: _Mode, timeout_s: float, tick: Callable[[], None]) -> ProbeAnswer | None:
    if not is_usable(server.url):
        return UNUSABLE_URL
    faults: list[ProbeAnswer] = []
    return anyio.run(_list_tools, _over_http(server, faults), mode, faults, timeout_s, tick)


def _probe(server: Server, root: Path, mode: _Mode, timeout_s: float, tick: Callable[[], None]) -> ProbeAnswer:
    if server.command:
        answer = _probe_stdio(server, root, mode, timeout_s, tick)
    else:
        answer = _probe_http(server, mode, timeout_s, tick)
    if answer is None:
        raise TimeoutError
    return answer


def probe_server(server: Server, root: Path, timeout_s: float, tick: Callable[[], None]) -> ProbeAnswer:
    """Older servers may exit or fall silent on `server/discover`, so only one that refuses `initialize` gets it."""
    deadline = time.monotonic() + timeout_s
    answer = _probe(server, root, "legacy", timeout_s, tick)
    state, _ = answer
    if state != "failing" or answer == _FLOODED:
        return answer
    try:
        return _probe(server, root, "auto", deadline - time.monotonic(), tick)
    except TimeoutError:
        return answer
