"""The kernel's lists of sockets. A socket is known by its inode."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

_LISTENING = b"0A"


class Network:
    """The one that this process is in now. Its lists stay open, so they can be read after we have left it."""

    def __init__(self) -> None:
        self._lists: dict[str, BinaryIO] = {}
        for name in ("tcp", "tcp6", "udp", "udp6", "unix"):
            with suppress(FileNotFoundError):  # a kernel may lack IPv6
                self._lists[name] = open(f"/proc/self/net/{name}", "rb", buffering=0)  # noqa: SIM115

    def _rows(self, name: str) -> list[list[bytes]]:
        if name not in self._lists:
            return []
        self._lists[name].seek(0)
        return [line.split() for line in self._lists[name].read().splitlines()[1:]]

    def servers_on_port(self, protocol: str, port: int) -> set[int]:
        """`protocol` is "tcp" or "udp"."""
        found = set()
        for row in (*self._rows(protocol), *self._rows(f"{protocol}6")):
            is_on_port = int(row[1].partition(b":")[2], 16) == port
            if is_on_port and (protocol == "udp" or row[3] == _LISTENING):
                found.add(int(row[9]))
        return found

    def _named_unix_sockets(self) -> Iterator[tuple[bytes, int]]:
        for row in self._rows("unix"):
            if len(row) > 7:
                yield b" ".join(row[7:]), int(row[6])

    def servers_with_abstract_name(self, name: bytes) -> set[int]:
        listed_as = name.replace(b"\0", b"@")
        return {inode for listed, inode in self._named_unix_sockets() if listed == listed_as}

    def socket_files(self) -> list[str]:
        names = [os.fsdecode(name) for name, _ in self._named_unix_sockets()]
        return [os.path.realpath(name) for name in names if os.path.isabs(name)]
