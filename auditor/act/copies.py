"""Temporary copies of a repository. The user's checkout is only read."""

import os
import posixpath
import shutil
import stat
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from auditor.act.test_runners.shape import with_first_in_variable
from auditor.errors import Refused
from auditor.model.config import Check
from auditor.model.limits import MIB
from auditor.read.discover import project_files
from auditor.read.files import inside
from auditor.read.listing import TOOL_FOLDERS, walk_below
from auditor.system import git

# Build output is not among these: it holds the code of one side.
_DEPENDENCIES = ("node_modules", "vendor", ".venv", "venv")
# What a build would make anew from the copy's code, and what no test needs.
_NEVER_COPIED = TOOL_FOLDERS | {"dist", "build", "target", ".next", ".turbo", ".cache", "coverage", "htmlcov"}
_MOST_GENERATED_FILES = 2000  # in one ignored folder
_MOST_GENERATED_BYTES = 64 * MIB
_COPYING_THREADS = 2


def _holds_dependencies(folder: Path) -> bool:
    return os.path.isdir(folder) and (folder.name in _DEPENDENCIES or os.path.exists(folder / "pyvenv.cfg"))


def _make_folder_for(copy: Path, path: str) -> None:
    """No write may follow a link, which could lead back to the checkout."""
    folder = (copy / path).parent
    if inside(copy, folder) is None:
        raise Refused(f"{path} is below a link that leads out of the project")
    folder.mkdir(parents=True, exist_ok=True)


def _cleared(copy: Path, path: str) -> Path:
    """The place for a file in the copy."""
    _make_folder_for(copy, path)
    (copy / path).unlink(missing_ok=True)
    return copy / path


def _copy_plain_files(source: Path, copy: Path, paths: Iterable[str]) -> None:
    """Most of a large project's proof is spent here, so each folder is checked only once."""
    by_folder = defaultdict(list)
    for path in paths:
        by_folder[posixpath.dirname(path)].append(path)

    def fill_folder(paths_in_folder: Sequence[str]) -> None:
        _make_folder_for(copy, paths_in_folder[0])
        for path in paths_in_folder:
            shutil.copy2(f"{source}/{path}", f"{copy}/{path}")

    with ThreadPoolExecutor(_COPYING_THREADS) as pool:
        list(pool.map(fill_folder, by_folder.values()))


def _put(source: Path, copy: Path, path: str) -> None:
    original = source / path
    if not original.is_symlink():
        shutil.copy2(original, _cleared(copy, path))
        return
    # A link to a place in the checkout must lead to that place in the copy.
    leads_to = inside(source, original)
    is_absolute = os.path.isabs(os.readlink(original))
    if leads_to is None:
        _cleared(copy, path).symlink_to(os.path.realpath(original))
    else:
        _cleared(copy, path).symlink_to(copy / leads_to if is_absolute else os.readlink(original))


def write_in_copy(copy: Path, path: str, data: bytes | None) -> None:
    """None removes the file. Its time is a new second each time, since caches of compiled code go by that."""
    old_status = os.lstat(copy / path) if os.path.lexists(copy / path) else None
    target = _cleared(copy, path)
    if data is None:
        return
    target.write_bytes(data)
    if old_status:
        target.chmod(stat.S_IMODE(old_status.st_mode))
    if old_status and not path.endswith(".rs"):  # Cargo builds again and again while a file's time is in the future
        changed_at = max(time.time(), old_status.st_mtime + 1)
        os.utime(target, (changed_at, changed_at))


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
        self._top = top
        self._scratch = scratch
        # The ignored ones add those of a package that is itself new to git, and those that are links.
        folders = {*git.untracked_folders(top), *(entry.rstrip("/") for entry in git.ignored_entries(top))}
        self._dependencies = [folder for folder in sorted(folders) if _holds_dependencies(top / folder)]
        self._dependencies += [name for name in _DEPENDENCIES if (top / name).is_symlink()]
        (scratch / "site").mkdir()
        shutil.copy(Path(__file__).with_name("copy_site.py"), scratch / "site/sitecustomize.py")

    def _is_dependency(self, path: str) -> bool:
        return any(f"{path}/".startswith(f"{folder}/") for folder in self._dependencies)

    def _generated_files(self) -> Iterator[str]:
        """Ignored files that tests may need, such as a version file or compiled messages. Large folders stay behind."""
        for entry in git.ignored_entries(self._top):
            name = entry.rstrip("/")
            if self._is_dependency(name) or not _NEVER_COPIED.isdisjoint(name.split("/")):
                continue
            paths = walk_below(self._top, name).files if entry.endswith("/") else [name]
            if len(paths) > _MOST_GENERATED_FILES:
                continue
            if sum(os.lstat(self._top / path).st_size for path in paths) <= _MOST_GENERATED_BYTES:
                yield from (path for path in paths if os.access(self._top / path, os.R_OK))

    def _copy_files(self, copy: Path, paths: Iterable[str]) -> None:
        plain_files = []
        links = []
        waiting = list(paths)
        for path in waiting:
            original = f"{self._top}/{path}"
            if self._is_dependency(path) or "__pycache__" in path:
                continue
            if os.path.islink(original):
                links.append(path)
            elif os.path.isfile(original):
                plain_files.append(path)
            elif os.path.exists(f"{original}/.git"):  # a submodule
                waiting += [f"{path.rstrip('/')}/{below}" for below in project_files(Path(original))]
        below_links = tuple(f"{link}/" for link in links)  # git still lists the files of a folder that became a link
        plain_files = [path for path in dict.fromkeys(plain_files) if not path.startswith(below_links)]
        # The copy has no link yet, so no plain file can be written through one.
        _copy_plain_files(self._top, copy, plain_files)
        for path in links:
            _put(self._top, copy, path)

    def _copy_work_tree(self, copy: Path, with_generated: bool) -> None:
        if head := git.commit_of(self._top):
            git.start_copy(self._top, head, copy)
        copy.mkdir(exist_ok=True)
        generated = self._generated_files() if with_generated else ()
        self._copy_files(copy, [*project_files(self._top), *generated])

    def make(self, side: str, commit: str | None, overlay: Sequence[str], with_generated: bool = False) -> Path:
        """A copy of the commit, or of the work tree, with the `overlay` files and the checkout's dependencies."""
        copy = self._scratch / side
        if commit is None:
            self._copy_work_tree(copy, with_generated)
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
            "npm_config_logs_max": "0",
            "npm_config_update_notifier": "false",
        }
        check = check._replace(run=[moved(word) for word in check.run], env=env)
        return with_first_in_variable(check, "PYTHONPATH", str(self._scratch / "site"), os.pathsep)


def files_below(root: Path, path: str) -> list[str]:
    if not (root / path).is_dir():
        return [path]
    found = (file.relative_to(root) for file in sorted((root / path).rglob("*")) if file.is_file())
    return [file.as_posix() for file in found if TOOL_FOLDERS.isdisjoint(file.parts)]
