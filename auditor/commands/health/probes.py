"""Asks each plugin whether it is ready. A reason never quotes a plugin or its settings, which can hold secrets."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path

from auditor.commands.health.command_probe import ProbeAnswer, probe_command
from auditor.commands.health.http_probe import probe_url
from auditor.model.config import Plugin
from auditor.model.health import Probe
from auditor.read.files import Unreadable

MCP_FILE = ".mcp.json"
_MOST_AT_ONCE = 200  # each holds a few file descriptors, and a process often gets only 1,024


def _probe_mcp(
    name: str, mcp_json: str | Unreadable, root: Path, timeout_s: float, tick: Callable[[], None]
) -> ProbeAnswer:
    from auditor.commands.health.mcp_config import NoServer, server_named

    try:
        from auditor.commands.health.mcp_client import probe_server
    except ImportError:
        return "degraded", "the auditor was installed without its [mcp] extra"
    if isinstance(mcp_json, Unreadable):
        return "degraded", f"{MCP_FILE} {mcp_json}"
    try:
        return probe_server(server_named(name, mcp_json), root, timeout_s, tick)
    except NoServer as error:
        return error.answer


def _probe(plugin: Plugin, root: Path, mcp_json: str | Unreadable, tick: Callable[[], None]) -> ProbeAnswer:
    try:
        if plugin.run is not None:
            return probe_command(plugin.run, root, plugin.timeout_s, tick)
        if plugin.url is not None:
            return probe_url(plugin.url, plugin.timeout_s, tick)
        return _probe_mcp(plugin.mcp or "", mcp_json, root, plugin.timeout_s, tick)
    except TimeoutError:
        return "unavailable", f"no answer in {plugin.timeout_s:g} s"
    except OSError as error:
        return "degraded", f"it could not start: {error.strerror}"
    except Exception as error:  # a probe that breaks costs its own result and nothing more
        return "degraded", f"the probe broke: {type(error).__name__}"


def probe_all(plugins: Mapping[str, Plugin], root: Path, mcp_json: str | Unreadable) -> list[Probe]:
    interrupted = threading.Event()

    def tick() -> None:
        if interrupted.is_set():
            raise CancelledError

    with ThreadPoolExecutor(_MOST_AT_ONCE) as pool:
        try:
            answers = list(pool.map(lambda plugin: _probe(plugin, root, mcp_json, tick), plugins.values()))
        finally:
            interrupted.set()
    return [Probe(name, *answer) for name, answer in zip(plugins, answers, strict=True)]
