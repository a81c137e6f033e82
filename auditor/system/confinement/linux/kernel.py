"""The system calls that Python does not offer."""

import ctypes
import errno
import os
from contextlib import suppress

# The two tables of numbers that we know. From 424 on, all processors share them.
_PROCESSORS = ("x86_64", "aarch64")
_ARCHITECTURE_IDS = (0xC000003E, 0xC00000B7)
_NUMBERS: dict[str, tuple[int | None, int | None]] = {
    "socket": (41, 198),
    "connect": (42, 203),
    "sendto": (44, 206),
    "sendmsg": (46, 211),
    "bind": (49, 200),
    "listen": (50, 201),
    "kill": (62, 129),
    "truncate": (76, 45),
    "chmod": (90, None),
    "fchmod": (91, 52),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "rt_sigqueueinfo": (129, 138),
    "utime": (132, None),
    "prctl": (157, 167),
    "mount": (165, 40),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    "utimes": (235, None),
    "fchownat": (260, 54),
    "futimesat": (261, None),
    "fchmodat": (268, 53),
    "unshare": (272, 97),
    "utimensat": (280, 88),
    "sendmmsg": (307, 269),
    "seccomp": (317, 277),
    "io_uring_setup": (425, 425),
    "open_tree": (428, 428),
    "move_mount": (429, 429),
    "mount_setattr": (442, 442),
    "landlock_create_ruleset": (444, 444),
    "landlock_add_rule": (445, 445),
    "landlock_restrict_self": (446, 446),
    "fchmodat2": (452, 452),
    "setxattrat": (463, 463),
    "removexattrat": (466, 466),
}
AT_FDCWD = -100
AT_SYMLINK_NOFOLLOW = 0x100

_PR_SET_PDEATHSIG = 1
_PR_CAPBSET_DROP = 24
_PR_SET_CHILD_SUBREAPER = 36
_PR_SET_NO_NEW_PRIVS = 38
# What root needs to pass a test as root: to own and read files, change user, signal, listen, and map itself.
_KEPT_CAPABILITIES = {0, 1, 2, 3, 4, 5, 6, 7, 10, 31}

_libc = ctypes.CDLL(None, use_errno=True)
_libc.syscall.restype = ctypes.c_long


def _column() -> int:
    processor = os.uname().machine
    if processor not in _PROCESSORS:
        raise OSError(errno.ENOSYS, f"it is not built for {processor} processors")
    return _PROCESSORS.index(processor)


def architecture_id() -> int:
    return _ARCHITECTURE_IDS[_column()]


def number_of(name: str) -> int | None:
    """None where this processor has no such call."""
    return _NUMBERS[name][_column()]


def call(name: str, *arguments: int | str | bytes | None) -> int:
    """Raises OSError."""
    values: list[object] = []
    for argument in (number_of(name), *arguments):
        if isinstance(argument, int):
            values.append(ctypes.c_long(argument))
        elif isinstance(argument, str):
            values.append(os.fsencode(argument))
        else:
            values.append(argument)
    result: int = _libc.syscall(*values)
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"{name}: {os.strerror(code)}")
    return result


def _set(option: int, value: int) -> None:
    call("prctl", option, value, 0, 0, 0)


def signal_when_parent_ends(number: int) -> None:
    _set(_PR_SET_PDEATHSIG, number)


def adopt_orphans() -> None:
    """So that a daemon which the command starts stays a descendant of this process."""
    _set(_PR_SET_CHILD_SUBREAPER, 1)


def give_up_privileges() -> None:
    """For this thread, and all that it starts. Otherwise root could undo a mount, or restart the machine."""
    for capability in set(range(64)) - _KEPT_CAPABILITIES:
        with suppress(OSError):  # this kernel lacks it, or we never had it
            _set(_PR_CAPBSET_DROP, capability)
    _set(_PR_SET_NO_NEW_PRIVS, 1)
