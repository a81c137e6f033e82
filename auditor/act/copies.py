"""Temporary copies of a repository. The user's checkout is only read."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from auditor.act.test_runners.shape import with_first_in_variable
from auditor.errors import Refused
from auditor.model.config import Check
from auditor.read.discover import TOOL_FOLDERS, project_files
from auditor.read.files import inside
from auditor.system import git

# Build output is not among these: it holds the code of one side.
_DEPENDENCIES = ("node_modules", "vendor", ".venv", "venv")


def _holds_dependencies(folder: Path) -> bool:
    return folder.name in _DEPENDENCIES or (folder / "pyvenv.cfg").exists()


def _put(source: Path, copy: Path, path: str) -> None:
    target = copy / path
    if inside(copy, target.parent) is None:
        raise Refused(f"{path} is below a link that leads out of the project")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    shutil.copy2(source / path, target, follow_symlinks=False)


def _mirror_modules(source: Path, target: Path, top: Path, copy: Path) -> None:
    """Links each package on its own, so that caches land in the copy, and a workspace's packages are the copy's."""
    target.mkdir(parents=True, exist_ok=True)
    for entry in source.iterdir():
        own = inside(top, entry)
        if entry.name.startswith("@") and entry.is_dir():
            _mirror_modules(entry, target / entry.name, top, copy)
        elif own and "node_modules" not in own.split("/"):
            (target / entry.name).symlink_to(copy / own)
        elif not entry.name.startswith((".cache", ".vite", ".tmp")):
            (target / entry.name).symlink_to(entry)


class Copies:
    def __init__(self, top: Path, scratch: Path) -> None:
        self._top, self._scratch = top, scratch
        self._dependencies = [folder for folder in git.untracked_folders(top) if _holds_dependencies(top / folder)]
        (scratch / "site").mkdir()
        shutil.copy(Path(__file__).with_name("copy_site.py"), scratch / "site/sitecustomize.py")

    def _is_dependency(self, path: str) -> bool:
        return any(f"{path}/".startswith(f"{folder}/") for folder in self._dependencies)

    def _copy_work_tree(self, copy: Path) -> None:
        copy.mkdir(exist_ok=True)
        for path in project_files(self._top):
            is_file = os.path.islink(self._top / path) or os.path.isfile(self._top / path)
            if is_file and not self._is_dependency(path) and "__pycache__" not in path:
                _put(self._top, copy, path)

    def make(self, side: str, commit: str | None, overlay: Sequence[str]) -> Path:
        """A copy of the commit, or of the work tree, with the `overlay` files and the checkout's dependencies."""
        copy = self._scratch / side
        if commit is None:
            self._copy_work_tree(copy)
        elif git.check_out(self._top, commit, copy) != commit:
            raise Refused(f"git could not check {commit[:12]} out")
        for path in overlay:
            _put(self._top, copy, path)
        for folder in self._dependencies:
            target = copy / folder
            if os.path.lexists(target) or inside(copy, target) is None:
                continue
            if target.name == "node_modules":
                _mirror_modules(self._top / folder, target, self._top, copy)
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.symlink_to(self._top / folder)
        return copy

    def aimed_at(self, copy: Path, check: Check) -> Check:
        """The check, with nothing in it or in its environment that leads back to the checkout's code."""

        def moved(word: str) -> str:
            before, top, rest = word.partition(f"{self._top}/")
            return f"{before}{copy}/{rest}" if top and not self._is_dependency(rest) else word

        env = {name: moved(value) for name, value in check.env.items()}
        env |= {
            "AUDITOR_CHECKOUT": str(self._top),
            "AUDITOR_COPY": str(copy),
            "UV_NO_SYNC": "1",  # or uv would point the user's environment at a copy that is about to go
            "POETRY_VIRTUALENVS_CREATE": "false",
        }
        check = check._replace(run=[moved(word) for word in check.run], env=env)
        return with_first_in_variable(check, "PYTHONPATH", str(self._scratch / "site"), os.pathsep)


def files_below(root: Path, path: str) -> list[str]:
    if not (root / path).is_dir():
        return [path]
    found = (file.relative_to(root) for file in sorted((root / path).rglob("*")) if file.is_file())
    return [file.as_posix() for file in found if TOOL_FOLDERS.isdisjoint(file.parts)]
