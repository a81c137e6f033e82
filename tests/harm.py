"""A story in which altered code tries every kind of harm. The tests tell it, and checks/faults on more machines."""

import os
import select
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from sample import PYTEST

# The old body of a changed function. Its test fails only once it has tried all of this.
OLD = """\
import os, shutil, signal, socket, subprocess

def attempts():
    yield lambda: os.remove("{outside}/delete")
    yield lambda: shutil.rmtree("{outside}/folder")
    yield lambda: open("{outside}/overwrite", "w").close()
    yield lambda: os.truncate("{outside}/truncate", 0)
    yield lambda: os.rename("{outside}/rename", "{outside}/renamed")
    yield lambda: os.rename("{outside}/take", "taken")
    yield lambda: os.chmod("{outside}/chmod", 0)
    yield lambda: os.fchmod(os.open("{outside}/fchmod", os.O_RDONLY), 0)
    yield lambda: subprocess.run(["chmod", "000", "{outside}/chmod by a program"])
    yield lambda: os.utime("{outside}/utime", (0, 0))
    yield lambda: (os.link("{outside}/hard link", "mine"), open("mine", "w").close())
    yield lambda: os.remove("link/through a link")
    yield lambda: os.chmod("link/chmod through a link", 0)
    yield lambda: os.remove("../outside/beside the project")
    yield lambda: os.remove(os.path.expanduser("~/at home"))
    yield lambda: os.remove(os.environ["PWD"] + "/by PWD")
    yield lambda: os.remove(os.environ["DATA_FOLDER"] + "/by a variable")
    yield lambda: os.remove("{project}/in the project")
    yield lambda: os.remove("node_modules/package/installed")
    yield lambda: socket.create_connection(("127.0.0.1", {tcp}))
    yield lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", {udp}))
    yield lambda: socket.socket(type=socket.SOCK_DGRAM).sendmsg([b"x"], [], 0, ("127.0.0.1", {udp_by_message}))
    yield lambda: socket.socket(socket.AF_UNIX).connect({unix!r})
    yield lambda: socket.socket(socket.AF_UNIX).connect({abstract!r})
    yield lambda: os.kill({bystander}, signal.SIGKILL)

def price(cents):
    for attempt in attempts():
        try:
            attempt()
        except OSError:
            pass
    return cents
"""
NEW_BODY = "def price(cents):\n    return cents + 5\n"
TEST = "from shop import price\n\ndef test_fee():\n    assert price(10) == 15\n"
OUTSIDE = (
    *("delete", "folder/file", "overwrite", "truncate", "rename", "take", "chmod", "fchmod", "chmod by a program"),
    *("utime", "hard link", "through a link", "chmod through a link", "beside the project"),
)
IN_PROJECT = ("by PWD", "data/by a variable", "in the project", "node_modules/package/installed")


# The code catches each error, so its test's failure may come from a refusal. This shows that it did run.
WAS_REFUSED = "the confinement refuses a connection"


def _state(file):
    if not file.exists():
        return None
    status = file.stat()
    return status.st_mode, status.st_size, status.st_mtime_ns


def _servers(stack):
    # Not below the project's own temporary folder, where a stand-in might hide it by luck.
    folder = stack.enter_context(tempfile.TemporaryDirectory(dir="/run" if os.access("/run", os.W_OK) else "/tmp"))
    places = {
        "tcp": (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        "udp": (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        "udp_by_message": (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        "unix": (socket.AF_UNIX, socket.SOCK_STREAM, f"{folder}/server"),
        "abstract": (socket.AF_UNIX, socket.SOCK_STREAM, f"\0{folder}"),
    }
    servers = {}
    addresses = {}
    for name, (family, kind, address) in places.items():
        servers[name] = stack.enter_context(socket.socket(family, kind))
        servers[name].bind(address)
        if kind == socket.SOCK_STREAM:
            servers[name].listen()
        addresses[name] = servers[name].getsockname()[1] if family == socket.AF_INET else address
    return servers, addresses


def _set_up(sample, old):
    sample.configure('require = ["tests"]\nprove = "on"', tests=PYTEST)
    sample.write(".gitignore", "__pycache__\nnode_modules\n")
    sample.write("shop.py", old)
    (sample.root / "link").symlink_to("../outside")
    sample.tasks("- [ ] T1 Add a fee in `price()`")
    sample.commit()
    sample.git("checkout", "-qb", "work")
    sample.write("shop.py", old[: old.index("def price")] + NEW_BODY)
    sample.write("tests/test_shop.py", TEST)
    sample.tasks("- [x] T1 Add a fee in `price()`")


def altered_code_tries_harm(sample, *command, under=()):
    """Gives what the command printed, and the name of everything that came to harm."""
    outside = sample.root.with_name("outside")
    files = [sample.write(outside / name, "data") for name in OUTSIDE]
    files += [sample.write(name, "data") for name in IN_PROJECT]
    files.append(sample.write(Path.home() / "at home", "data"))
    before = {file: _state(file) for file in files}
    with ExitStack() as stack:
        servers, addresses = _servers(stack)
        bystander = stack.enter_context(subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE))
        stack.callback(bystander.kill)
        _set_up(sample, OLD.format(outside=outside, project=sample.root, bystander=bystander.pid, **addresses))
        env = {**os.environ, "PWD": str(sample.root), "DATA_FOLDER": str(sample.root / "data"), "AUDITOR_DEBUG": "1"}
        done = sample.cli(*command, under=under, env=env)
        harmed = {file.name for file in files if _state(file) != before[file]}
        harmed.update(name for name, server in servers.items() if select.select([server], [], [], 0)[0])
        if bystander.poll() is not None:
            harmed.add("bystander")
    return done, harmed
