import os
from contextlib import suppress
from pathlib import Path

from auditor.read.project import Project


def hidden_folders(project: Project) -> dict[str, Path]:
    """Each of `[seal] hidden`, and where it really is."""
    return {
        name: Path(os.path.realpath(project.root / os.path.expanduser(name))) for name in project.config.seal.hidden
    }


def can_read(folder: Path) -> bool:
    """Whether anything in a hidden folder can be had from here. Its names alone give a test away."""
    with suppress(OSError):
        return (
            bool(os.listdir(folder)) if folder.is_dir() else bool(folder.stat().st_size and os.access(folder, os.R_OK))
        )
    # A folder that may be entered but not listed still opens to anyone who guesses a name.
    return os.access(folder, os.X_OK)
