"""Gives this process its own network and processes, and a view of the files in which few can be changed."""

import fcntl
import os
import socket
import stat
import struct
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from auditor.system.confinement.linux.kernel import AT_FDCWD, call
from auditor.system.confinement.linux.sockets import Network
from auditor.system.confinement.walls import Walls, is_below

_NEW_MOUNTS = 0x00020000
_NEW_IPC = 0x08000000
_NEW_USERS = 0x10000000
_NEW_PROCESSES = 0x20000000
_NEW_NETWORK = 0x40000000

_ALL_PRIVATE = 0x4000 | 0x40000  # MS_REC, MS_PRIVATE
_AS_PROC_IS_MOUNTED = 0x2 | 0x4 | 0x8  # MS_NOSUID, MS_NODEV, MS_NOEXEC
_RECURSIVE = 0x8000
_CLONE = 0x1
_FROM_DESCRIPTOR = 0x4
_OF_THE_DESCRIPTOR = 0x1000  # AT_EMPTY_PATH
_READ_ONLY_WITH_NO_DEVICES = 0x1 | 0x4

_SET_INTERFACE_FLAGS = 0x8914
_LOOPBACK_IS_UP = struct.pack("16sH22x", b"lo", 0x1 | 0x8 | 0x40)

_HARMLESS_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty")
_STAND_IN_SPACE = "25%"  # of the machine's memory


def enter(may_connect: bool) -> None:
    """The next child of this process is the first of the new processes."""
    flags = _NEW_MOUNTS | _NEW_IPC | _NEW_PROCESSES
    if not may_connect:
        flags |= _NEW_NETWORK
    try:
        call("unshare", flags)  # root can, and so keeps its access to other users' files
    except PermissionError:
        _enter_as_the_same_user(flags)
    if not may_connect:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
            fcntl.ioctl(handle, _SET_INTERFACE_FLAGS, _LOOPBACK_IS_UP)


def _enter_as_the_same_user(flags: int) -> None:
    user = os.geteuid()
    group = os.getegid()
    call("unshare", flags | _NEW_USERS)
    Path("/proc/self/setgroups").write_bytes(b"deny")
    Path("/proc/self/uid_map").write_bytes(b"%d %d 1" % (user, user))
    Path("/proc/self/gid_map").write_bytes(b"%d %d 1" % (group, group))


def _clones_of(paths: Iterable[str]) -> dict[str, int]:
    """Each as it is now, to be mounted again once all else is read-only."""
    clones: dict[str, int] = {}
    for path in sorted(filter(os.path.exists, set(paths))):
        if is_below(path, clones):  # no file could be renamed into a mount of its own
            continue
        clones[path] = call("open_tree", AT_FDCWD, path, _CLONE | _RECURSIVE | os.O_CLOEXEC)
    return clones


def _mount_points() -> list[str]:
    points = []
    for line in Path("/proc/self/mountinfo").read_bytes().splitlines():
        unescaped = line.split()[4].decode("unicode_escape").encode("latin-1")
        points.append(os.fsdecode(unescaped))
    return points


def _coverable(folders: Iterable[str]) -> list[str]:
    """An overlay would hide the mounts inside its folder, so such a folder stays read-only."""
    points = _mount_points()
    chosen: list[str] = []
    for folder in sorted(filter(os.path.isdir, set(folders))):
        has_mounts = any(point != folder and is_below(point, [folder]) for point in points)
        if not has_mounts and not is_below(folder, chosen):
            chosen.append(folder)
    return chosen


def _cover(folder: str, changes: str) -> None:
    """Lays a writable overlay over the folder. What is written to it goes to `changes`."""
    os.makedirs(f"{changes}/upper")
    os.makedirs(f"{changes}/work")
    os.chmod(f"{changes}/upper", stat.S_IMODE(os.stat(folder).st_mode))
    original = os.open(folder, os.O_PATH)  # since its name may hold a comma or a colon
    options = f"lowerdir=/proc/self/fd/{original},upperdir={changes}/upper,workdir={changes}/work,userxattr"
    call("mount", "overlay", folder, "overlay", 0, options)


def _mount_stand_ins(folders: Iterable[str], workspace: str) -> int:
    """Gives the folder, in memory, that takes their changes."""
    coverable = _coverable(folders)
    call("mount", "tmpfs", workspace, "tmpfs", 0, f"size={_STAND_IN_SPACE}")
    space = os.open(workspace, os.O_PATH)  # an overlay may come to hide its name
    for number, folder in enumerate(coverable):
        with suppress(OSError):  # then it stays read-only
            _cover(folder, f"/proc/self/fd/{space}/{number}")
    return space


def _mount_own_terminals() -> None:
    call("mount", "devpts", "/dev/pts", "devpts", 0, "newinstance,ptmxmode=0666")
    terminal_maker = call("open_tree", AT_FDCWD, "/dev/pts/ptmx", _CLONE | os.O_CLOEXEC)
    call("move_mount", terminal_maker, "", AT_FDCWD, os.path.realpath("/dev/ptmx"), _FROM_DESCRIPTOR)


def arrange_files(walls: Walls, empty_folder: str) -> int:
    """For the first of the new processes to call. Gives the folder that holds the stand-ins' changes."""
    here = os.getcwd()
    call("mount", None, "/", None, _ALL_PRIVATE, None)
    kept = [*walls.writable, *_HARMLESS_DEVICES]
    if walls.may_connect:  # a socket does not work through an overlay
        kept += [path for path in Network().socket_files() if is_below(path, walls.stand_ins)]
    clones = _clones_of(kept)
    attributes = struct.pack("QQQQ", _READ_ONLY_WITH_NO_DEVICES, 0, 0, 0)
    call("mount_setattr", AT_FDCWD, "/", _RECURSIVE, attributes, len(attributes))
    call("mount", "proc", "/proc", "proc", _AS_PROC_IS_MOUNTED, None)
    with suppress(OSError):  # then only a test that needs a terminal fails
        _mount_own_terminals()
    space = _mount_stand_ins([*walls.stand_ins, "/dev/shm"], empty_folder)
    # Again, since the folder that holds it is about to be mounted over.
    clones[empty_folder] = call("open_tree", space, "", _CLONE | _OF_THE_DESCRIPTOR | os.O_CLOEXEC)
    for path, clone in clones.items():
        call("move_mount", clone, "", AT_FDCWD, path, _FROM_DESCRIPTOR)
    os.chdir(here)  # the old one is on a mount that is now read-only
    return space
