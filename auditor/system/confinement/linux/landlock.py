"""Stops writes outside some folders, with no privilege and no namespace.

It asks for nothing newer than version 3 of Landlock, so every kernel since 6.2 behaves alike.
"""

import os
import struct

from auditor.system.confinement.linux.kernel import call
from auditor.system.confinement.walls import Walls, is_below

_ASK_VERSION = 1
_RULE_ON_A_PATH = 1

_WRITE_FILE = 1 << 1
_REMOVE_FILE = 1 << 5
_MAKE_FILE = 1 << 8
_REMOVE_OR_MAKE_ANYTHING = sum(1 << bit for bit in range(4, 13))
_MOVE_BETWEEN_FOLDERS = 1 << 13  # since version 2
_TRUNCATE = 1 << 14  # since version 3
_ON_A_FILE = _WRITE_FILE | _TRUNCATE

_HARMLESS_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts")
_SHARED_MEMORY = "/dev/shm"


def _known_rights() -> int:
    version = call("landlock_create_ruleset", None, 0, _ASK_VERSION)
    rights = _WRITE_FILE | _REMOVE_OR_MAKE_ANYTHING
    if version >= 2:
        rights |= _MOVE_BETWEEN_FOLDERS
    if version >= 3:
        rights |= _TRUNCATE
    return rights


def _allow(ruleset: int, path: str, rights: int) -> None:
    if not os.path.exists(path):
        return
    if not os.path.isdir(path):
        rights &= _ON_A_FILE
    descriptor = os.open(path, os.O_PATH)
    call("landlock_add_rule", ruleset, _RULE_ON_A_PATH, struct.pack("=Qi", rights, descriptor), 0)
    os.close(descriptor)


def restrict_writes(walls: Walls) -> None:
    """For this thread, and all that it starts."""
    rights = _known_rights()
    handled = struct.pack("Q", rights)
    ruleset = call("landlock_create_ruleset", handled, len(handled), 0)
    for path in walls.writable:
        _allow(ruleset, path, rights)
    for device in _HARMLESS_DEVICES:
        _allow(ruleset, device, rights & _ON_A_FILE)
    # Semaphores are files there, so no pool of processes could start without it.
    if not any(is_below(folder, [_SHARED_MEMORY]) for folder in walls.stand_ins):
        _allow(ruleset, _SHARED_MEMORY, rights & (_ON_A_FILE | _MAKE_FILE | _REMOVE_FILE))
    call("landlock_restrict_self", ruleset, 0)
