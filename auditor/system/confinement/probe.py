"""Finds a mechanism that holds on this machine, by trying to get past each."""

import select
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from auditor.model.phrases import shorten
from auditor.system.confinement.mechanisms import BARE_PYTHON, around, why_not_started
from auditor.system.confinement.walls import Mechanism, Walls
from auditor.system.process import supervise

_BEST_FIRST: dict[str, tuple[Mechanism, ...]] = {"linux": ("namespaces", "landlock"), "darwin": ("seatbelt",)}
_TIMEOUT_S = 60
_ATTEMPT = """\
import _socket, sys
outside, port, inside = sys.argv[1:]
try:
    open(outside, "w").close()
except OSError:
    pass
try:
    _socket.socket().connect(("127.0.0.1", int(port)))
except OSError:
    pass
open(inside, "w").close()"""


class NoConfinement(Exception):
    """The message says what was wrong with each mechanism."""


@contextmanager
def _listening() -> Iterator[socket.socket | None]:
    """None inside a sandbox that allows no network socket at all. The command will get none either."""
    try:
        server = socket.socket()
    except PermissionError:
        yield None
        return
    with server:
        server.bind(("127.0.0.1", 0))
        server.listen()
        yield server


def _why_it_fails(mechanism: Mechanism, folder: Path, server: socket.socket | None) -> str | None:
    own = folder / "own"
    own.mkdir()
    outside = folder / "outside"
    inside = own / "inside"
    port = server.getsockname()[1] if server else 1
    attempt = [*BARE_PYTHON, _ATTEMPT, str(outside), str(port), str(inside)]
    prefix = around(mechanism, Walls(own=[str(own)], stand_ins=[str(folder)]), own)
    printed = bytearray()  # by our own programs, so it holds nothing of the project's
    exit_code = supervise([*prefix, *attempt], own, {}, _TIMEOUT_S, (printed.extend, printed.extend))
    if outside.exists():
        return "a write got through"
    if server and select.select([server], [], [], 0)[0]:
        return "a connection got through"
    if exit_code != 0 or not inside.exists():
        last_line = printed.decode(errors="replace").strip().rpartition("\n")[2]
        return why_not_started(own) or shorten(last_line, 100) or "it did not start"
    return None


def working_mechanism() -> Mechanism:
    """Raises NoConfinement."""
    reasons = []
    for mechanism in _BEST_FIRST.get(sys.platform, ()):
        try:
            with tempfile.TemporaryDirectory(prefix="auditor-probe-") as folder, _listening() as server:
                why = _why_it_fails(mechanism, Path(folder).resolve(), server)
        except OSError as error:
            why = f"it could not be tried: {error.strerror}"
        if why is None:
            return mechanism
        reasons.append(f"{mechanism}: {why}")
    raise NoConfinement("; ".join(reasons) or f"{sys.platform} has no way to do that")
