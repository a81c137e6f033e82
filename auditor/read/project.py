from pathlib import Path
from typing import NamedTuple

from auditor.errors import UsageError
from auditor.model.config import Config
from auditor.model.limits import CONFIG_BYTES
from auditor.read.config import CONFIG_NAMES, parse_config
from auditor.read.files import Unreadable, is_absent, read_bytes
from auditor.system import git


class Project(NamedTuple):
    root: Path
    config: Config
    config_file: Path | None

    @property
    def config_name(self) -> str | None:
        return self.config_file.name if self.config_file else None

    def unconfined(self) -> "Project":
        """As `--unconfined` has it."""
        checks = {name: check._replace(confine=False) for name, check in self.config.checks.items()}
        return self._replace(config=self.config._replace(checks=checks))


def project_at(root: Path) -> Project:
    for name in CONFIG_NAMES:
        file = root / name
        if is_absent(file):
            continue
        try:
            config = parse_config(read_bytes(file, CONFIG_BYTES), name, str(file))
        except Unreadable as error:
            raise UsageError(f"{file} {error}") from error
        if config is not None:
            return Project(root, config, file)
    return Project(root, Config(), None)


def find_project(start: str | Path, default_root: Path | None = None) -> Project:
    """The nearest folder upward with a config, else the git root, else `default_root` or `start` itself."""
    folder = Path(start).resolve()
    if not folder.is_dir():
        raise UsageError(f"{start} is not a folder")
    for candidate in (folder, *folder.parents):
        project = project_at(candidate)
        if project.config_file:
            return project
    return Project(git.top_level(folder) or default_root or folder, Config(), None)


def find_project_to_set_up(start: str | Path) -> Project:
    """A repository inside another one is no part of the outer project, so the outer one must not be written to."""
    project = find_project(start)
    repository = git.top_level(Path(start).resolve())
    if repository and project.root in repository.parents and git.governs(project.root):
        return project_at(repository)
    return project
