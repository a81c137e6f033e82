"""Lets a command reach only the servers that it started itself.

A refusal is EPERM, which a missing server never gives. So a test that fails on one can be told from a real failure.
"""

import errno
import os
import socket
import struct
from collections.abc import Sequence

from auditor.system.confinement.linux.seccomp import Guard, Request
from auditor.system.confinement.linux.sockets import Network
from auditor.system.confinement.walls import is_below

_MESSAGE_START = struct.Struct("=QI")  # where its address is, and how long that is
_MESSAGE_BYTES = 64  # in the list that `sendmmsg` takes
_MOST_MESSAGES = 1024
_IPV4_IN_IPV6 = bytes(10) + b"\xff\xff"


def _family_of(address: bytes) -> int:
    return int(struct.unpack_from("H", address)[0])


def _is_this_machine(address: bytes) -> bool:
    if _family_of(address) == socket.AF_INET:
        host = address[4:8]
    else:
        host = address[8:24].removeprefix(_IPV4_IN_IPV6)
    is_loopback = host[0] == 127 if len(host) == 4 else host == bytes(15) + b"\1"
    return is_loopback or not any(host)


def _socket_file(request: Request, address: bytes) -> str:
    return os.path.realpath(request.as_we_would_name(os.fsdecode(address[2:].partition(b"\0")[0])))


def _is_abstract(address: bytes) -> bool:
    return address[2:3] in (b"", b"\0")


class ConnectionGuard:
    def __init__(self, own_folders: Sequence[str], users_network: Network, refusals_file: int) -> None:
        """`users_network` is where the user's servers are. The command may have a network of its own."""
        self._own_folders = own_folders
        self._users_network = users_network
        self._refusals_file = refusals_file
        self._network = Network()
        self._own_sockets: set[int] = set()
        self._own_files: set[str] = set()
        self._own_ports: set[tuple[str, int]] = set()  # so that the kernel's long lists are read once for each

    @property
    def guards(self) -> dict[str, Guard]:
        return {
            "bind": self._bind,
            "listen": self._note_socket,
            "connect": self._connect,
            "sendto": self._send_to,
            "sendmsg": self._send_messages,
            "sendmmsg": self._send_messages,
        }

    def _note_socket(self, request: Request) -> None:
        self._own_sockets.add(os.stat(request.descriptor(request.integer(0))).st_ino)

    def _bind(self, request: Request) -> None:
        self._note_socket(request)
        address = request.read(request.arguments[1], request.integer(2))
        if _family_of(address) == socket.AF_UNIX and not _is_abstract(address):
            file = _socket_file(request, address)
            if not os.path.exists(file):  # or this call fails, and the file stays another server's
                self._own_files.add(file)

    def _connect(self, request: Request) -> int | None:
        return self._reach(request, request.arguments[1], request.integer(2))

    def _send_to(self, request: Request) -> int | None:
        return self._reach(request, request.arguments[4], request.integer(5))

    def _send_messages(self, request: Request) -> int | None:
        count = min(request.integer(2), _MOST_MESSAGES) if request.name == "sendmmsg" else 1
        for number in range(count):
            start = request.read(request.arguments[1] + number * _MESSAGE_BYTES, _MESSAGE_START.size)
            if error := self._reach(request, *_MESSAGE_START.unpack(start)):
                return error
        return None

    def _reach(self, request: Request, address_at: int, length: int) -> int | None:
        if not address_at or not length:  # it is connected already
            return None
        self._note_socket(request)  # a server may send its answer to this socket
        address = request.read(address_at, length)
        family = _family_of(address)
        if family == socket.AF_UNIX:
            return None if self._is_own_or_absent(request, address) else errno.EPERM
        if family in (socket.AF_INET, socket.AF_INET6):
            return self._reach_port(request, address)
        return None if family in (socket.AF_UNSPEC, socket.AF_NETLINK) else errno.EPERM

    def _is_own_or_absent(self, request: Request, address: bytes) -> bool:
        if _is_abstract(address):
            servers = self._network.servers_with_abstract_name(address[2:])
            return not servers or not servers.isdisjoint(self._own_sockets)  # each connection has its name too
        file = _socket_file(request, address)
        return file in self._own_files or is_below(file, self._own_folders) or not os.path.exists(file)

    def _reach_port(self, request: Request, address: bytes) -> int | None:
        kind = os.getxattr(request.descriptor(request.integer(0)), "system.sockprotoname")
        protocol = "udp" if kind.startswith(b"UDP") else "tcp"
        port = int.from_bytes(address[2:4], "big")
        is_local = _is_this_machine(address)
        error = self._reach_local_port(protocol, port) if is_local else errno.EPERM
        if error == errno.EPERM and protocol == "tcp":  # code may catch the error, and then fail in another way
            os.write(self._refusals_file, b"%s port %d\n" % (b"local" if is_local else b"remote", port))
        return error

    def _reach_local_port(self, protocol: str, port: int) -> int | None:
        if (protocol, port) in self._own_ports:
            return None
        servers = self._network.servers_on_port(protocol, port)
        if servers and servers <= self._own_sockets:
            self._own_ports.add((protocol, port))
            return None
        if servers or self._users_network.servers_on_port(protocol, port):
            return errno.EPERM
        # A firewall rule can pass a port on to a container, with no server in the lists.
        return errno.ECONNREFUSED if protocol == "tcp" else None
