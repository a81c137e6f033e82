"""A server's definition in .mcp.json."""

import os
import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, JsonValue, ValidationError

from auditor.commands.health.command_probe import ProbeAnswer
from auditor.model.phrases import unknown

_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")


class NoServer(Exception):
    def __init__(self, answer: ProbeAnswer) -> None:
        self.answer = answer


def _value_of(variable: re.Match[str]) -> str:
    name, default = variable.groups()
    value = os.environ.get(name)
    if not value and default is not None:  # as in a shell
        value = default
    if value is None:  # most often a token that this machine was not given
        raise NoServer(("unavailable", f"it needs the variable {name}, which is not set"))
    return value


_Text = Annotated[str, AfterValidator(lambda text: _VARIABLE.sub(_value_of, text))]


class Server(BaseModel, coerce_numbers_to_str=True):
    type: Literal["stdio", "http", "streamable-http"] | None = None
    command: _Text = ""
    args: list[_Text] = []
    env: dict[str, _Text] = {}
    url: _Text = ""
    headers: dict[str, _Text] = {}


class _File(BaseModel):
    mcpServers: dict[str, JsonValue]


def server_named(name: str, mcp_json: str) -> Server:
    try:
        servers = _File.model_validate_json(mcp_json).mcpServers
    except ValidationError as error:
        why = error.errors()[0]["msg"]
        raise NoServer(("degraded", f'.mcp.json is not JSON with an object "mcpServers": {why}')) from None
    if name not in servers:
        raise NoServer(("degraded", f".mcp.json: {unknown('server', name, servers)}"))
    try:
        server = Server.model_validate(servers[name])
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise NoServer(("degraded", f".mcp.json: {field}: {first['msg']}")) from None
    if not (server.command or server.url):
        raise NoServer(("degraded", ".mcp.json gives it neither a command nor a url"))
    return server
