"""A real MCP server: over stdio, or over HTTP on the port given."""

import sys

from mcp.server import MCPServer

server = MCPServer("sample")


@server.tool()
def add(a: int, b: int) -> int:
    return a + b


if len(sys.argv) > 1:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
