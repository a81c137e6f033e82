import contextlib
import json
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from sample import REPOSITORY, is_running

import auditor

pytestmark = pytest.mark.slow

MCP_SERVER = [sys.executable, str(REPOSITORY / "tests/mcp_server.py")]


def with_plugins(sample, plugins, timeout_s=60):
    sample.tasks("- [ ] T1 A")
    tables = (
        f"[plugins.p{n}]\n{kind} = {json.dumps(value)}\ntimeout_s = {timeout_s}\n"
        for n, (kind, value) in enumerate(plugins)
    )
    sample.write("auditor.toml", "".join(tables))
    return sample


def states(sample):
    return [probe.state for probe in auditor.health(sample.root).plugins.probes]


def with_servers(sample, *servers, timeout_s=60):
    by_name = {f"s{number}": server for number, server in enumerate(servers)}
    sample.write(".mcp.json", "\ufeff" + json.dumps({"mcpServers": by_name}))
    return with_plugins(sample, [("mcp", name) for name in by_name], timeout_s)


class Handler(BaseHTTPRequestHandler):
    """Answers with the status in its path; /drip never ends its headers, and /flood never ends its body."""

    def do_GET(self):
        with contextlib.suppress(OSError):
            if self.path == "/drip":
                self.wfile.write(b"HTTP/1.1 200 OK\r\nSlow: ")
                for _ in range(100):
                    self.wfile.write(b"a")
                    time.sleep(0.1)
                return
            self.send_response(200 if self.path == "/flood" else int(self.path[1:]), self.headers.get("Authorization"))
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            for _ in range(2000 if self.path == "/flood" else 0):
                self.wfile.write(b" " * 65536)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def log_message(self, *args):
        pass


@pytest.fixture
def web():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("ready", "others", "band", "verdict", "decision"),
    [
        (4, [["false"]], "green", "verified", "pass"),
        (12, [["false"]] * 3, "green", "verified", "pass"),
        (79, [["false"]] * 20, "yellow", "unverified", "pass"),
        (0, [["no-such-program"]] * 3, "yellow", "not_applicable", "pass"),
        (9, [["./missing.sh"]], "red", "not_applicable", "block"),
    ],
)
def test_bands(folder, ready, others, band, verdict, decision):
    with_plugins(folder, [("run", argv) for argv in [["true"]] * ready + others])
    report = auditor.gate(folder.root)
    assert report.plugins.band == band
    assert report.plugins.ready == ready
    assert report.decision == decision
    assert [(result.rule, result.verdict) for result in report.results] == [("M10", verdict)]
    assert folder.cli("health").returncode == (band == "red")


def test_with_no_plugins_the_band_is_null(folder):
    assert with_plugins(folder, []).json("health")["plugins"] == {"band": None, "ready": 0, "total": 0, "probes": []}


def test_command_states(folder):
    folder.write("plain.sh", "exit 0")
    folder.write("no-shebang", b"\x00").chmod(0o755)
    commands = [
        ["true"],
        ["false"],
        ["no-such-program"],
        ["./plain.sh"],
        ["./no-shebang"],
        ["sh", "gone.sh"],
        ["sh", "-c", "kill -9 $$"],
    ]
    with_plugins(folder, [("run", argv) for argv in commands])
    assert states(folder) == ["ready", "failing", "unavailable", *["degraded"] * 4]


def test_probes_run_at_the_same_time(folder):
    # Each one ends only when all have started.
    meet = 'touch "at.$0"; until [ "$(ls at.* | wc -l)" -eq 12 ]; do sleep 0.1; done'
    with_plugins(folder, [("run", ["sh", "-c", meet, str(n)]) for n in range(12)])
    assert states(folder) == ["ready"] * 12


def test_plugins_that_all_hang_are_yellow_and_leave_nothing_behind(folder):
    hang = ["sh", "-c", "trap '' TERM; sleep 600 & echo $! >> pids; wait"]
    with_plugins(folder, [("run", hang)] * 103 + [("run", ["yes"])], timeout_s=1)
    report = auditor.gate(folder.root)
    assert report.plugins.band == "yellow"
    assert report.plugins.total == 104
    assert report.decision == "pass"
    assert not any(map(is_running, folder.read("pids").split()))


def test_http_states(folder, web):
    urls = [f"{web.url}/{path}" for path in (204, "flood", 503, 302, 401, "drip")] + [
        "file:///etc/hostname",
        "nonsense",
    ]
    with_plugins(folder, [("url", url) for url in urls], timeout_s=3)
    assert states(folder) == ["ready"] * 2 + ["failing"] * 2 + ["unavailable"] * 2 + ["degraded"] * 2
    web.shutdown()
    web.server_close()
    assert states(folder)[0] == "unavailable"


def test_a_real_mcp_server_over_both_transports(folder):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    wrapper = ["-c", 'sleep 600 >/dev/null & echo $! > pid; [ -e stopped ] || exec "$@"', "sh", *MCP_SERVER]
    with_servers(folder, {"command": "sh", "args": wrapper}, {"type": "http", "url": f"http://127.0.0.1:{port}/mcp"})
    with subprocess.Popen([*MCP_SERVER, str(port)], stderr=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stderr if "running on" in line)
            assert [probe.reason for probe in auditor.health(folder.root).plugins.probes] == ["it lists 1 tool"] * 2
        finally:
            server.kill()
    assert not is_running(folder.read("pid").strip())
    folder.write("stopped", "")
    assert states(folder) == ["unavailable"] * 2


def test_bad_mcp_servers_cost_their_own_result_and_leak_no_secret(folder, web):
    secret = {"Authorization": "Bearer s3cret"}
    refuse = "import sys, json\nfor l in sys.stdin: print(json.dumps({'jsonrpc': '2.0', 'id': json.loads(l)['id'], "
    refuse += "'error': {'code': -32603, 'message': 's3cret'}}), flush=True)"
    servers = [
        ("failing", {"command": sys.executable, "args": ["-c", refuse]}),
        ("failing", {"command": "cat", "args": ["/dev/zero"]}),
        ("failing", {"url": f"{web.url}/flood"}),
        ("failing", {"url": f"{web.url}/500", "headers": secret}),
        ("unavailable", {"url": f"{web.url}/401", "headers": secret}),
        ("unavailable", {"command": "sh", "args": ["-c", "echo $KEY; echo $KEY >&2"], "env": {"KEY": "s3cret"}}),
        ("unavailable", {"command": "true", "env": {"KEY": "${NOT_SET_ANYWHERE}"}}),
        ("degraded", {"command": "sh", "args": ["-c", "kill -9 $$"]}),
        ("degraded", {"url": f"{web.url}/200", "headers": {"Authorization": "s3cret\nx"}}),
        ("degraded", {"command": "true", "env": ["s3cret"]}),
        ("degraded", {}),
    ]
    done = with_servers(folder, *(server for _, server in servers)).process("health", "--format", "json")
    assert [probe["state"] for probe in json.loads(done.stdout)["plugins"]["probes"]] == [state for state, _ in servers]
    assert "s3cret" not in done.stdout
    assert done.stderr == ""


def quirky(quirk):
    return {"command": sys.executable, "args": [str(REPOSITORY / "tests/mcp_quirks.py"), quirk]}


@pytest.mark.parametrize(
    ("quirk", "state", "reason"),
    [
        ("exits-on-discover", "ready", "it lists 1 tool"),
        ("ignores-discover", "ready", "it lists 1 tool"),
        ("refuses-initialize", "ready", "it lists 1 tool"),
        ("only-resources", "ready", "it answers, and offers no tools"),
        ("needs-project-dir", "ready", "it lists 1 tool"),
        ("two-pages", "ready", "it lists 2 tools"),
        ("endless-pages", "failing", "its list of tools never ends"),
    ],
)
def test_mcp_servers_as_people_write_them(folder, monkeypatch, quirk, state, reason):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", "/another/project")
    [probe] = auditor.health(with_servers(folder, quirky(quirk)).root).plugins.probes
    assert probe.reason == reason
    assert probe.state == state


def test_a_variable_that_is_set_and_empty_counts_as_set(folder, web, monkeypatch):
    monkeypatch.setenv("EMPTY", "")
    stdio = quirky("${EMPTY:-two-pages}${EMPTY}")
    http = {"url": f"{web.url}/401", "headers": {"Authorization": "Bearer ${EMPTY}"}}
    probes = auditor.health(with_servers(folder, stdio, http).root).plugins.probes
    assert [probe.reason for probe in probes] == ["it lists 2 tools", "HTTP 401: it wants a login"]


def test_a_silent_mcp_server_times_out(folder):
    assert states(with_servers(folder, {"command": "sleep", "args": ["600"]}, timeout_s=0.5)) == ["unavailable"]


@pytest.mark.parametrize(("content", "cause"), [(None, "cannot be read"), (b"\xff\xfe{}", "is not UTF-8")])
def test_an_unreadable_mcp_file_is_red_and_names_the_cause(folder, content, cause):
    with_plugins(folder, [("mcp", "docs")])
    if content is not None:
        folder.write(".mcp.json", content)
    plugins = auditor.health(folder.root).plugins
    assert plugins.band == "red"
    assert f".mcp.json {cause}" in plugins.probes[0].reason


def test_a_client_config_that_cannot_be_read_is_named(folder):
    folder.tasks("- [ ] T1 A")
    assert folder.cli("health").stderr == ""
    folder.write(".claude/settings.json", '{"hooks": ')
    done = folder.cli("health")
    assert "Hooks: claude unknown." in done.stdout
    assert ".claude/settings.json is not plain JSON" in done.stderr
