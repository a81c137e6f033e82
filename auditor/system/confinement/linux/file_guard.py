"""Keeps a command from changing the mode, owner, times or length of other files. Landlock lets those through."""

import errno
import os
from collections.abc import Sequence
from typing import NamedTuple

from auditor.system.confinement.linux.kernel import AT_FDCWD, AT_SYMLINK_NOFOLLOW
from auditor.system.confinement.linux.seccomp import Guard, Request
from auditor.system.confinement.walls import is_below


class _Shape(NamedTuple):
    """Which of a call's arguments name its file."""

    descriptor: int | None = None
    path: int | None = None
    flags: int | None = None
    follows_links: bool = True


_CALLS = {
    **dict.fromkeys(["chmod", "chown", "truncate", "utime", "utimes", "setxattr", "removexattr"], _Shape(path=0)),
    **dict.fromkeys(["lchown", "lsetxattr", "lremovexattr"], _Shape(path=0, follows_links=False)),
    **dict.fromkeys(["fchmod", "fchown", "fsetxattr", "fremovexattr"], _Shape(descriptor=0)),
    **dict.fromkeys(["fchmodat", "futimesat"], _Shape(descriptor=0, path=1)),
    **dict.fromkeys(["setxattrat", "removexattrat"], _Shape(descriptor=0, path=1, flags=2)),
    **dict.fromkeys(["fchmodat2", "utimensat"], _Shape(descriptor=0, path=1, flags=3)),
    "fchownat": _Shape(descriptor=0, path=1, flags=4),
}
_NOT_THE_USERS_FILES = ("/proc", "/dev/pts", "/dev/shm")  # a link to a pipe or a socket leads into /proc


def _file_of(request: Request) -> str:
    shape = _CALLS[request.name]
    path = ""
    if shape.path is not None and request.arguments[shape.path]:
        path = request.text(shape.path)
    descriptor = AT_FDCWD if shape.descriptor is None else request.integer(shape.descriptor)
    if descriptor == AT_FDCWD or os.path.isabs(path):
        file = request.as_we_would_name(path)
    else:
        file = os.path.join(request.descriptor(descriptor), path)
    flags = 0 if shape.flags is None else request.integer(shape.flags)
    if shape.follows_links and not flags & AT_SYMLINK_NOFOLLOW:
        return os.path.realpath(file)
    folder, name = os.path.split(file)
    return os.path.normpath(os.path.join(os.path.realpath(folder), name))


def file_guards(writable: Sequence[str]) -> dict[str, Guard]:
    def guard(request: Request) -> int | None:
        file = _file_of(request)
        is_harmless = is_below(file, [*writable, *_NOT_THE_USERS_FILES]) or not os.path.lexists(file)
        return None if is_harmless else errno.EACCES

    return dict.fromkeys(_CALLS, guard)
