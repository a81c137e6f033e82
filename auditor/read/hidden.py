import os
from contextlib import suppress
from pathlib import Path

from auditor.read.files import is_absent
from auditor.read.project import Project
from auditor.system import git


def hidden_folders(project: Project) -> dict[str, Path]:
    """Each of `[seal] hidden`, and where it really is."""
    return {
        name: Path(os.path.realpath(project.root / os.path.expanduser(name))) for name in project.config.seal.hidden
    }


def can_read(folder: Path) -> bool:
    """Whether anything in a hidden folder can be had from here. Its names alone give a test away."""
    with suppress(OSError):
        if folder.is_dir():
            return bool(os.listdir(folder))
        return folder.stat().st_size > 0 and os.access(folder, os.R_OK)
    # A folder that may be entered but not listed still opens to anyone who guesses a name.
    return os.access(folder, os.X_OK)


def exposures(project: Project) -> list[str]:
    """Each way in which a hidden folder can be read from here."""
    found = []
    for name, folder in hidden_folders(project).items():
        if can_read(folder):
            found.append(
                f'the hidden folder "{name}" can be read from here; start the agent with `auditor sandbox -- COMMAND`'
            )
        if git.tracks(project.root, folder):
            found.append(f'git tracks the hidden folder "{name}", so it can be read from the repository')
    return found


def hiding_warnings(project: Project) -> list[str]:
    """An absent folder is the best isolation there is, but it looks just like a misspelt one."""
    folders = hidden_folders(project)
    if not folders and any(check.hidden for check in project.config.checks.values()):
        return ["a check is hidden, but `[seal] hidden` names no folder, so its tests can be read"]
    absent = (name for name, folder in folders.items() if is_absent(folder))
    return [f'the hidden folder "{name}" is not on this machine; if it should be, correct its name' for name in absent]


def is_isolated(project: Project) -> bool | None:
    """None where nothing is hidden."""
    return not exposures(project) if project.config.seal.hidden else None
