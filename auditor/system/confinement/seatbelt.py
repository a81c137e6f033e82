"""macOS: a profile for `sandbox-exec`. In a profile, the last rule that matches decides.

Seatbelt cannot ask who owns a server. So the ports that are in use just before a run are closed to it, by number.
"""

import errno
import re
from collections.abc import Iterable
from pathlib import Path

from auditor.system.confinement.walls import Walls
from auditor.system.process import capture

_START = """\
(version 1)
(allow default)
(deny file-write*)
(allow file-write* (literal "/dev/null") (literal "/dev/zero") (literal "/dev/dtracehelper"))
(allow file-write* (literal "/dev/tty") (literal "/dev/ptmx") (regex #"^/dev/ttys[0-9]+$") (subpath "/dev/fd"))
(deny signal)
(allow signal (target same-sandbox))
; These have another process act for the command, outside its walls.
(deny appleevent-send)
(deny lsopen)
(deny job-creation)
(deny user-preference-write)"""
# As in `tcp4  0  0  127.0.0.1.5432  *.*  LISTEN`. Only a server has `*.*` for its other end.
_SERVER = re.compile(r"^(?:tcp|udp)\d* +\d+ +\d+ +\S+\.(\d+) +\*\.\*", re.MULTILINE)


def ports_in(netstat_output: str) -> list[int]:
    return sorted(set(map(int, _SERVER.findall(netstat_output))))


def _ports_in_use() -> list[int]:
    done = capture(["/usr/sbin/netstat", "-an"], Path("/"))
    if done.returncode:
        raise OSError(errno.EIO, "netstat could not list the servers that are running")
    return ports_in(done.stdout.decode(errors="replace"))


def command_prefix(walls: Walls, ports_in_use: Iterable[int]) -> list[str]:
    """Paths go in as parameters, so that none can be read as a rule."""
    rules = [_START]
    parameters = []
    for number, path in enumerate(walls.writable):
        parameters += ["-D", f"PATH_{number}={path}"]
        rules.append(f'(allow file-write* (subpath (param "PATH_{number}")))')
    if not walls.may_connect:
        rules.append("(deny network-outbound)")
        rules.append('(allow network-outbound (remote ip "localhost:*"))')
        for port in ports_in_use:
            rules.append(f'(deny network-outbound (remote ip "localhost:{port}"))')
        for number in range(len(walls.own)):
            rules.append(f'(allow network-outbound (remote unix-socket (subpath (param "PATH_{number}"))))')
    return ["/usr/bin/sandbox-exec", "-p", "\n".join(rules), *parameters, "--"]


def around(walls: Walls) -> list[str]:
    return command_prefix(walls, [] if walls.may_connect else _ports_in_use())
