"""Lists an MCP server's tools through the SDK.

The SDK's transports read a message of any size, and its stdio one can leave a server's children behind, so the stdio
transport is ours and the HTTP one is capped.
"""

import logging
import os
import subprocess
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError
from mcp.shared.message import SessionMessage
from mcp.types import CONNECTION_CLOSED, jsonrpc_message_adapter

from auditor.commands.health.command_probe import Answer, why_it_cannot_start
from auditor.commands.health.http_probe import UNUSABLE_URL, answer_for, is_local, is_usable
from auditor.commands.health.mcp_config import Server
from auditor.model.limits import MIB, PAYLOAD_BYTES
from auditor.model.phrases import count
from auditor.system.process import started

logging.getLogger("mcp").addHandler(logging.NullHandler())  # or what a server sent would be printed on stderr
logging.getLogger("client").addHandler(logging.NullHandler())

_FLOODED: Answer = ("failing", f"it sent over {PAYLOAD_BYTES // MIB} MiB")


class _Flood(Exception):
    pass


@asynccontextmanager
async def _over_pipes(child: subprocess.Popen[bytes], seen: list[Answer]) -> AsyncIterator[Any]:
    assert child.stdin and child.stdout
    to_server, from_server = child.stdin.fileno(), child.stdout.fileno()
    os.set_blocking(to_server, False)
    incoming, for_client = anyio.create_memory_object_stream[SessionMessage | Exception]()
    from_client, outgoing = anyio.create_memory_object_stream[SessionMessage]()

    async def read() -> None:
        pending, total = b"", 0
        with incoming, suppress(anyio.BrokenResourceError):
            while total <= PAYLOAD_BYTES:
                await anyio.wait_readable(from_server)
                if not (chunk := os.read(from_server, 1 << 16)):
                    return
                total += len(chunk)
                *lines, pending = (pending + chunk).split(b"\n") if b"\n" in chunk else [pending + chunk]
                for line in lines:
                    if line.lstrip().startswith(b"{"):  # servers print banners too
                        with suppress(ValueError):
                            await incoming.send(SessionMessage(jsonrpc_message_adapter.validate_json(line)))
            seen.append(_FLOODED)

    async def write() -> None:
        async for each in outgoing:
            with suppress(OSError):  # reading finds out that the server has gone
                os.write(to_server, each.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n")

    with for_client, from_client, outgoing:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(read)
            tasks.start_soon(write)
            yield for_client, from_client
            tasks.cancel_scope.cancel()


class _Capped(httpx2.AsyncByteStream):
    def __init__(self, stream: Any, seen: list[Answer]) -> None:
        self._stream, self._seen = stream, seen

    async def __aiter__(self) -> AsyncIterator[bytes]:
        total = 0
        async for chunk in self._stream:
            if (total := total + len(chunk)) > PAYLOAD_BYTES:
                self._seen.append(_FLOODED)
                raise _Flood
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


@asynccontextmanager
async def _over_http(server: Server, seen: list[Answer]) -> AsyncIterator[Any]:
    async def watch(response: httpx2.Response) -> None:
        response.stream = _Capped(response.stream, seen)
        if response.request.method == "POST" and response.status_code >= 300 and response.status_code not in (307, 308):
            seen.append(answer_for(response.status_code))

    headers = {"Accept-Encoding": "identity", **server.headers}
    hooks = {"response": [watch]}
    async with (
        httpx2.AsyncClient(
            headers=headers, timeout=None, event_hooks=hooks, trust_env=not is_local(server.url)
        ) as http,
        streamable_http_client(server.url, http_client=http) as streams,
    ):
        yield streams


def _explain(error: BaseException) -> Answer:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, MCPError) and error.code != CONNECTION_CLOSED:
        return "failing", f"it answered with error {error.code}"
    if isinstance(error, httpx2.LocalProtocolError | httpx2.InvalidURL | UnicodeError):
        return "degraded", "its URL or headers are unusable"
    if isinstance(error, MCPError | httpx2.TransportError | OSError):
        return "unavailable", "unreachable, or it closed the connection"
    return "failing", "its answer is not MCP"


async def _list_tools(transport: Any, seen: list[Answer], timeout_s: float, tick: Callable[[], None]) -> Answer | None:
    async def keep_ticking() -> None:
        while True:
            tick()
            await anyio.sleep(0.1)

    answer: Answer | None = None
    try:
        with anyio.move_on_after(timeout_s):
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(keep_ticking)
                async with Client(transport) as client:
                    answer = "ready", f"it lists {count(len((await client.list_tools()).tools), 'tool')}"
                tasks.cancel_scope.cancel()
    except Exception as error:
        return answer or (seen[-1] if seen else _explain(error))
    return answer or (_FLOODED if _FLOODED in seen else None)


def probe_server(server: Server, root: Path, timeout_s: float, tick: Callable[[], None]) -> Answer:
    seen: list[Answer] = []  # what the transport knows better than the SDK's error does
    if not server.command:
        if not is_usable(server.url):
            return UNUSABLE_URL
        answer = anyio.run(_list_tools, _over_http(server, seen), seen, timeout_s, tick)
    else:
        argv = [server.command, *server.args]
        if cannot := why_it_cannot_start(argv, root, server.env):
            return cannot
        with started(argv, root, server.env, conversing=True) as child:
            answer = anyio.run(_list_tools, _over_pipes(child, seen), seen, timeout_s, tick)
            if answer and answer[0] == "unavailable":
                with suppress(subprocess.TimeoutExpired):
                    code = child.wait(0.5)
                    return (
                        ("degraded", f"it died on signal {-code}")
                        if code < 0
                        else ("unavailable", f"it exited {code} without answering")
                    )
    if answer is None:
        raise TimeoutError
    return answer
