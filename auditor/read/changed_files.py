"""What differs between a commit and the work tree, in the whole repository."""

import os
from functools import cached_property
from pathlib import Path

from auditor.model.limits import MIB
from auditor.read.commit import Commit
from auditor.read.discover import is_record, select_lists
from auditor.read.files import read_bytes
from auditor.read.project import Project
from auditor.read.tree import work_tree_files
from auditor.system import git

_MOST_BYTES = 16 * MIB


class ChangedFiles:
    """Paths are from the project's root, so some may start with `../`. Lists and logs are left out."""

    def __init__(self, project: Project, commit: str) -> None:
        self._project = project
        self._top = git.top_level(project.root) or project.root
        self._commit = Commit(self._top, commit, commit[:12])

    @cached_property
    def _from_top(self) -> dict[str, str]:
        differing = {path for path, _ in self._commit.files.items() ^ work_tree_files(self._top).items()}
        return {Path(os.path.relpath(self._top / path, self._project.root)).as_posix(): path for path in differing}

    @cached_property
    def paths(self) -> list[str]:
        every_path = {*self._from_top, *git.files_in(self._project.root, self._commit.sha)}
        own_paths = [path for path in every_path if not path.startswith("../")]
        is_list_or_log = is_record(select_lists(own_paths, self._project.config))
        return sorted(path for path in self._from_top if not is_list_or_log(path))

    def is_added(self, path: str) -> bool:
        return self._from_top[path] not in self._commit.files

    def text_before(self, path: str) -> str:
        if self.is_added(path):
            return ""
        return self._commit.load(self._from_top[path], _MOST_BYTES).decode(errors="replace")

    def text_after(self, path: str) -> str:
        file = self._project.root / path
        if not file.is_file():
            return ""
        return read_bytes(file, _MOST_BYTES).decode(errors="replace")
