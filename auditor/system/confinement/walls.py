import os
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

# With `bubblewrap`, a check's own sandbox is already around the command, and we only add what that lacks.
Mechanism = Literal["namespaces", "landlock", "seatbelt", "bubblewrap"]

# A launcher has these files in its workspace.
FAILURE_FILE = "why-not-started"  # empty, unless it could not start its command
REFUSALS_FILE = "refused-servers"  # a line for each TCP connection that it refused
STAND_INS_FOLDER = "stand-ins"  # in the command's own view of the files, it has what was written to stand-ins
FULL_MARK = "stand-ins-are-full"  # only there once the command has filled the space for stand-ins


class Walls(NamedTuple):
    """What a confined command may do. Every path is absolute, with no link in it."""

    own: Sequence[str]  # its throw-away folders
    may_write: Sequence[str] = ()  # the user's own, where the config allows it
    stand_ins: Sequence[str] = ()  # a write below these seems to work, if the mechanism can do that, and is then lost
    may_connect: bool = False

    @property
    def writable(self) -> list[str]:
        return [*self.own, *self.may_write]


def is_below(path: str, folders: Iterable[str]) -> bool:
    """Whether it is one of these, or is inside one."""
    return any(os.path.join(path, "").startswith(os.path.join(folder, "")) for folder in folders)
