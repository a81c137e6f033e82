"""The words that start a command under each mechanism."""

import json
import os
import sys
from pathlib import Path

from auditor.system.confinement import seatbelt
from auditor.system.confinement.walls import FAILURE_FILE, FULL_MARK, REFUSALS_FILE, STAND_INS_FOLDER, Mechanism, Walls

# With these flags nothing of the project's can load into our Python, and it starts quickly.
BARE_PYTHON = (sys.executable, "-I", "-S", "-c")

_ABOVE_OUR_PACKAGE = str(Path(__file__).parents[3])
_LAUNCH = """\
import sys
sys.path.append(sys.argv[1])
from auditor.system.confinement.linux.launcher import main
main(sys.argv[2:])"""


def around(mechanism: Mechanism, walls: Walls, workspace: Path) -> list[str]:
    """`workspace` is one of the walls' own folders, and serves this one run. Raises OSError."""
    if mechanism == "seatbelt":
        return seatbelt.around(walls)
    return [*BARE_PYTHON, _LAUNCH, _ABOVE_OUR_PACKAGE, json.dumps([mechanism, walls, str(workspace)])]


def why_not_started(workspace: Path) -> str | None:
    file = workspace / FAILURE_FILE
    return (file.read_text(encoding="utf-8", errors="replace") or None) if file.is_file() else None


def refused_servers(workspace: Path) -> frozenset[str]:
    """Seatbelt does not tell us."""
    file = workspace / REFUSALS_FILE
    return frozenset(file.read_text(encoding="utf-8", errors="replace").splitlines() if file.is_file() else ())


def filled_its_stand_ins(workspace: Path) -> bool:
    return (workspace / FULL_MARK).exists()


def forget_refused_servers(workspace: Path) -> None:
    (workspace / REFUSALS_FILE).write_bytes(b"")


class StandIns:
    """Those of a command that still runs under `namespaces`. Its methods raise OSError."""

    def __init__(self, launcher_pid: int, workspace: Path) -> None:
        self._folder = Path(f"/proc/{launcher_pid}/root{workspace}", STAND_INS_FOLDER)

    def are_full(self) -> bool:
        return os.statvfs(self._folder).f_bavail == 0

    def written(self) -> dict[Path, int]:
        """Each file and folder, with the time of its last change."""
        paths = [path for upper in self._folder.iterdir() for path in (upper / "upper").rglob("*")]
        return {path: path.lstat().st_ctime_ns for path in paths}
