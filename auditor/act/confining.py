"""Chooses how each check is confined, and reads what the confinement refused."""

import os
import re
from functools import cached_property
from pathlib import Path

from auditor.act.check_process import ProcessResult
from auditor.act.copying.scratch_copy import ScratchCopy
from auditor.act.run_verdict import failures
from auditor.model.config import Check
from auditor.system.confinement.probe import NoConfinement, working_mechanism
from auditor.system.confinement.walls import Mechanism, is_below

# A refusal as each mechanism gives it, and as SQLite and name look-ups pass it on.
_ONLY_FROM_CONFINEMENT = re.compile(
    r"operation not permitted|\bEPERM\b|read-only file system|\bEROFS\b|readonly database"
    r"|failure in name resolution|\bEAI_AGAIN\b|nodename nor servname",
    re.IGNORECASE,
)
_REFUSED_WRITE = re.compile(r"operation not permitted|read-only file system|permission denied", re.IGNORECASE)
# A test could not remove a file or folder, to make it anew. That takes the right to write in the folder above.
_STILL_THERE = re.compile(r"file exists|file already exists|resource busy", re.IGNORECASE)
_PATH = re.compile(r"""'([^'\0]{1,500})'|"([^"\0]{1,500})"|(?<![\w/])(/[^\s:'"\0]{1,500})""")
_MOST_LINES = 200


class Confiner:
    """Tries the machine's mechanisms once, when the first check needs one."""

    @cached_property
    def _found(self) -> Mechanism | NoConfinement:
        try:
            return working_mechanism()
        except NoConfinement as error:
            return NoConfinement(
                f"altered code cannot be confined here, so none was run ({error}); "
                f"run this outside any sandbox, or use --unconfined, or give the check `confine = false`"
            )

    def mechanism_for(self, check: Check) -> Mechanism | None:
        """None for a check that is to run unconfined. Raises NoConfinement."""
        if not check.confine:
            return None
        if check.sandbox:
            return "bubblewrap"
        if isinstance(self._found, NoConfinement):
            raise self._found
        return self._found


def _outside_paths(error: re.Pattern[str], text: str, check: Check, copy: ScratchCopy) -> list[str]:
    """The paths outside its own folders that a run in the copy names with that error."""
    paths = []
    for line in list(filter(error.search, text.splitlines()))[:_MOST_LINES]:
        for spellings in _PATH.findall(line):
            path = os.path.realpath(copy.root / check.cwd / "".join(spellings))
            if not is_below(path, copy.own_folders):
                paths.append(path)
    return list(dict.fromkeys(paths))


def shows_a_refusal(text: str, check: Check, copy: ScratchCopy) -> bool:
    """Whether a run in the copy failed on something that the confinement forbids."""
    if not check.confine:
        return False
    return bool(_ONLY_FROM_CONFINEMENT.search(text) or _outside_paths(_REFUSED_WRITE, text, check, copy))


def folders_to_allow(result: ProcessResult, check: Check, copy: ScratchCopy, root: Path) -> list[str]:
    """Values for `may_write`, in the config of the project at `root`."""
    text = "\n".join([*(case.failure for case in failures(result)), result.output.text])
    refused = _outside_paths(_REFUSED_WRITE, text, check, copy)
    refused += map(os.path.dirname, _outside_paths(_STILL_THERE, text, check, copy))
    places = (_place_to_allow(path, root) for path in refused)
    return list(dict.fromkeys(place for place in places if place))


def _place_to_allow(refused: str, root: Path) -> str | None:
    """It is a path that exists, so it repeats no text of a test's. It never holds the project or the home folder."""
    path = Path(refused)
    precious = (root, Path(os.path.realpath(os.path.expanduser("~"))))
    nearest_folder = next(folder for folder in (path, *path.parents) if os.path.isdir(folder))
    for place in (nearest_folder, path):
        if os.path.exists(place) and not any(folder.is_relative_to(place) for folder in precious):
            return _as_in_config(place, *precious)
    return None


def _as_in_config(path: Path, root: Path, home: Path) -> str:
    if path.is_relative_to(root):
        return path.relative_to(root).as_posix()
    if path.is_relative_to(home):
        return f"~/{path.relative_to(home).as_posix()}"
    return str(path)
