import os
import re
from pathlib import Path

from auditor.errors import UsageError
from auditor.read.hidden import hidden_folders
from auditor.read.project import Project
from auditor.read.sealed_files import SealedFiles
from auditor.system.bubblewrap import around_agent

_WHOLE_FOLDER = re.compile(r"/?([^*?\[!]+?)(?:/\*\*(?:/\*)?|/)?")


def _folders_sealed_whole(project: Project) -> list[Path]:
    """Making a whole folder read-only also stops files being added to it. One with a task list must stay writable."""
    folders = []
    for pattern in project.config.seal.paths:
        match = _WHOLE_FOLDER.fullmatch(pattern)
        if match is None:
            continue
        folder = project.root / match[1]
        if folder.is_dir() and not any(folder.rglob("tasks.md")):
            folders.append(folder)
    return folders


def _read_only_paths(project: Project) -> list[Path]:
    folders = _folders_sealed_whole(project)
    paths = list(folders)
    for sealed in SealedFiles(project).under(project.config.seal.paths):
        file = project.root / sealed
        if not any(file.is_relative_to(folder) for folder in folders):
            paths.append(file)
    if project.config_file:
        paths.append(project.config_file)
    return [Path(os.path.realpath(path)) for path in paths]


def agent_bwrap_args(project: Project) -> list[str]:
    """The prefix for a command that may not read the hidden folders, nor change the config or a sealed file."""
    read_only = _read_only_paths(project)
    hidden = hidden_folders(project)
    for name, folder in hidden.items():
        if project.root.is_relative_to(folder):
            raise UsageError(f'the project is inside the hidden folder "{name}"')
    return around_agent(Path.cwd(), read_only, list(hidden.values()))
