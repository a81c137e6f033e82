"""A hand-written MCP server over stdio, with the quirk that its argument names."""

import json
import os
import sys

QUIRK = sys.argv[1]
CAPABILITIES = {"resources": {}} if QUIRK == "only-resources" else {"tools": {}}
MODERN = {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}


def tools_page(cursor):
    page = {"tools": [{"name": cursor or "first", "inputSchema": {"type": "object"}}]}
    if QUIRK == "endless-pages" or (QUIRK == "two-pages" and not cursor):
        page["nextCursor"] = "second"
    return page


def result_of(method, params):
    if QUIRK == "refuses-initialize":
        if method == "server/discover":
            return {"supportedVersions": ["2026-07-28"], "capabilities": CAPABILITIES, **MODERN}
        if method == "tools/list":
            return {**tools_page(None), **MODERN}
    elif method == "initialize":
        server = {"name": "quirky", "version": "1"}
        return {"protocolVersion": "2025-06-18", "capabilities": CAPABILITIES, "serverInfo": server}
    elif method == "tools/list" and "tools" in CAPABILITIES:
        return tools_page(params.get("cursor"))
    return None


if QUIRK == "needs-project-dir":
    assert os.path.samefile(os.environ["CLAUDE_PROJECT_DIR"], ".")

for line in sys.stdin:
    request = json.loads(line)
    is_discover = request["method"] == "server/discover"
    if is_discover and QUIRK == "exits-on-discover":
        sys.exit(1)
    if "id" not in request or (is_discover and QUIRK == "ignores-discover"):
        continue
    reply = {"jsonrpc": "2.0", "id": request["id"]}
    if result := result_of(request["method"], request.get("params", {})):
        reply["result"] = result
    else:
        reply["error"] = {"code": -32601, "message": "Method not found"}
    print(json.dumps(reply), flush=True)
