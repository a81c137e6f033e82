import shlex
from collections.abc import Iterable
from pathlib import PurePosixPath

from auditor.errors import UsageError
from auditor.model.phrases import join_limited, printable
from auditor.read.project import Project, project_at


def nested_owners(project: Project, list_paths: Iterable[str]) -> dict[str, str]:
    """For each list that belongs to a subfolder with a config of its own, that folder."""
    owners = {}
    for list_path in list_paths:
        for folder in PurePosixPath(list_path).parents[:-1]:  # the nearest first, and not the root
            if project_at(project.root / folder).config_file:
                owners[list_path] = printable(str(folder))
                break
    return owners


def start_there(folders: Iterable[str]) -> str:
    options = join_limited(f"`-C {shlex.quote(folder)}`" for folder in folders)
    return f"start in that project, by putting this after `auditor`: {options}"


def refuse_nested_projects(project: Project, list_paths: Iterable[str]) -> None:
    """From a root with no config, a list in a subfolder that has one would be judged without that config's checks."""
    if project.config_file:
        return
    if folders := sorted(set(nested_owners(project, list_paths).values())):
        raise UsageError(
            f"{project.root} has no config, so the checks of {join_limited(folders)} would not run from there; "
            f"{start_there(folders)}"
        )
