"""The kernel's lists of sockets. A socket is known by its inode."""

import os
from collections.abc import Iterator
from contextlib import suppress

_LISTENING = b"0A"


def open_network() -> int:
    """The folder of this network's lists. It stays this network's after the process has left for another."""
    return os.open("/proc/self/net", os.O_PATH)


def _rows(network: int, name: str) -> Iterator[list[bytes]]:
    with suppress(FileNotFoundError), open(os.open(name, os.O_RDONLY, dir_fd=network), "rb") as table:  # no IPv6
        table.readline()
        for line in table:
            yield line.split()


def servers_on_port(network: int, protocol: str, port: int) -> set[int]:
    """`protocol` is "tcp" or "udp"."""
    found = set()
    for row in (*_rows(network, protocol), *_rows(network, f"{protocol}6")):
        is_on_port = int(row[1].partition(b":")[2], 16) == port
        if is_on_port and (protocol == "udp" or row[3] == _LISTENING):
            found.add(int(row[9]))
    return found


def _named_unix_sockets(network: int) -> Iterator[tuple[bytes, int]]:
    for row in _rows(network, "unix"):
        if len(row) > 7:
            yield b" ".join(row[7:]), int(row[6])


def servers_with_abstract_name(network: int, name: bytes) -> set[int]:
    listed_as = name.replace(b"\0", b"@")
    return {inode for listed, inode in _named_unix_sockets(network) if listed == listed_as}


def unix_socket_files() -> list[str]:
    names = [os.fsdecode(name) for name, _ in _named_unix_sockets(open_network())]
    return [os.path.realpath(name) for name in names if os.path.isabs(name)]
