"""Has the kernel pause some system calls of a command, and ask us whether each may go on.

A hostile program could change a call's arguments after we have read them. This guards against accidents.
"""

import ctypes
import errno
import fcntl
import os
import socket
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, NoReturn

from auditor.system.confinement.linux.kernel import architecture_id, call, number_of

_INSTALL_FILTER = 1
_WITH_A_LISTENER = 8
_RECEIVE = 0xC0502100
_ANSWER = 0xC0182101
_REQUEST = struct.Struct("=QI4xi4x8x6Q")  # its ID, the thread, the call's number, and the call's arguments
_RESPONSE = struct.Struct("=QqiI")  # the ID, a result, an error, and flags
_GO_ON = 1

# The filter is a small program. It is given the call's number, the kind of processor and the arguments.
_INSTRUCTION = struct.Struct("=HBBI")
_NUMBER_AT = 0
_ARCHITECTURE_AT = 4
_FIRST_ARGUMENT_AT = 16
_ALLOW = 0x7FFF0000
_ASK = 0x7FC00000
_FAIL_WITH = 0x00050000

_PAGE_BYTES = 4096


class Request(NamedTuple):
    """A system call that waits for our answer."""

    name: str
    thread: int
    arguments: Sequence[int]

    def integer(self, position: int) -> int:
        return ctypes.c_int(self.arguments[position]).value

    def read(self, address: int, size: int) -> bytes:
        """From the caller's memory."""
        memory = os.open(f"/proc/{self.thread}/mem", os.O_RDONLY)
        try:
            return os.pread(memory, min(size, _PAGE_BYTES), address)
        finally:
            os.close(memory)

    def text(self, position: int) -> str:
        return os.fsdecode(self.read(self.arguments[position], _PAGE_BYTES).partition(b"\0")[0])

    def descriptor(self, number: int) -> str:
        """A link to what the caller has open."""
        return f"/proc/{self.thread}/fd/{number}"

    def as_we_would_name(self, path: str) -> str:
        if path.startswith("/proc/self/"):
            return f"/proc/{self.thread}/{path.removeprefix('/proc/self/')}"
        return os.path.join(f"/proc/{self.thread}/cwd", path)


# Gives the error that the call must fail with, or None to let it go on.
Guard = Callable[[Request], int | None]


def _load(offset: int) -> bytes:
    return _INSTRUCTION.pack(0x20, 0, 0, offset)


def _decide(action: int) -> bytes:
    return _INSTRUCTION.pack(0x06, 0, 0, action)


def _if_equal(value: int, *then: bytes) -> list[bytes]:
    return [_INSTRUCTION.pack(0x15, 0, len(then), value), *then]


def _unless_equal(value: int, then: bytes) -> list[bytes]:
    return [_INSTRUCTION.pack(0x15, 1, 0, value), then]


def _on_call(name: str, *then: bytes) -> list[bytes]:
    number = number_of(name)
    return [] if number is None else _if_equal(number, *then)


def _install(rules: Sequence[bytes], flags: int) -> int:
    unknown_call = _decide(_FAIL_WITH | errno.ENOSYS)
    program = [_load(_ARCHITECTURE_AT), *_unless_equal(architecture_id(), unknown_call), _load(_NUMBER_AT)]
    program += _on_call("io_uring_setup", unknown_call)  # what goes through it passes no filter
    program += [*rules, _decide(_ALLOW)]
    code = ctypes.create_string_buffer(b"".join(program))
    return call("seccomp", _INSTALL_FILTER, flags, struct.pack("HP", len(program), ctypes.addressof(code)))


def ask_about(names: Iterable[str]) -> int:
    """For this thread, and all that it starts. Gives the descriptor on which the requests come."""
    rules = []
    for name in names:
        if name == "sendto":  # every `send` is one, and has an address of length 0
            length = _load(_FIRST_ARGUMENT_AT + 5 * 8)
            rules += _on_call(name, length, *_if_equal(0, _decide(_ALLOW)), _decide(_ASK))
        else:
            rules += _on_call(name, _decide(_ASK))
    return _install(rules, _WITH_A_LISTENER)


def refuse_unix_sockets() -> None:
    """For this thread, and all that it starts. Connected pairs, which reach no server, still work."""
    refusal = _if_equal(socket.AF_UNIX, _decide(_FAIL_WITH | errno.EPERM))
    _install(_on_call("socket", _load(_FIRST_ARGUMENT_AT), *refusal, _decide(_ALLOW)), 0)


def answer_for_ever(listener: int, guards: Mapping[str, Guard]) -> NoReturn:
    names = {number_of(name): name for name in guards}
    while True:
        # Both steps fail if the caller has ended, or was interrupted. Then nothing waits for an answer.
        with suppress(FileNotFoundError, InterruptedError):
            identity, thread, number, *arguments = _REQUEST.unpack(
                fcntl.ioctl(listener, _RECEIVE, bytes(_REQUEST.size))
            )
            error = _error_for(Request(names[number], thread, arguments), guards)
            if error is None:
                response = _RESPONSE.pack(identity, 0, 0, _GO_ON)
            else:
                response = _RESPONSE.pack(identity, 0, -error, 0)
            fcntl.ioctl(listener, _ANSWER, response)


def _error_for(request: Request, guards: Mapping[str, Guard]) -> int | None:
    try:
        return guards[request.name](request)
    except (OSError, OverflowError, ValueError, struct.error):
        return errno.EPERM  # what we cannot read, we do not allow
