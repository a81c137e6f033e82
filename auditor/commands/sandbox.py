import os
import re
from pathlib import Path

from auditor.errors import UsageError
from auditor.read.hidden import hidden_folders
from auditor.read.project import Project
from auditor.read.sealed_files import SealedFiles
from auditor.system.bubblewrap import around_agent

_WHOLE_FOLDER = re.compile(r"/?([^*?\[!]+?)(?:/\*\*(?:/\*)?|/)?")


def agent_bwrap_args(project: Project) -> list[str]:
    """The prefix for a command that may not read the hidden folders, nor change the config or a sealed file."""
    root, patterns = project.root, project.config.seal.paths
    # A folder that is sealed whole is walled whole, which also stops files being added to it.
    named = (root / match[1] for match in map(_WHOLE_FOLDER.fullmatch, patterns) if match)
    folders = [each for each in named if each.is_dir() and not any(each.rglob("tasks.md"))]
    files = (root / path for path in SealedFiles(project).under(patterns))
    paths = [*folders, *(file for file in files if not any(map(file.is_relative_to, folders)))]
    read_only = [Path(os.path.realpath(path)) for path in (*paths, project.config_file) if path]
    hidden = hidden_folders(project)
    if name := next((name for name, folder in hidden.items() if root.is_relative_to(folder)), None):
        raise UsageError(f'the project is inside the hidden folder "{name}"')
    return around_agent(Path.cwd(), read_only, list(hidden.values()))
