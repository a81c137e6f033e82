"""Fills a folder with the files of a commit or of the work tree, and links it to the installed dependencies."""

import os
import posixpath
import shutil
import stat
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

from auditor.act.copying.ignored import Wanted, ignored_to_bring
from auditor.act.copying.node_modules import mirror_modules, set_up_packages
from auditor.act.copying.surroundings import folders_above, mirror_neighbours
from auditor.act.copying.yarn_pnp import MAP_NAMES, map_for_copy
from auditor.errors import Refused
from auditor.read.discover import project_files
from auditor.read.files import inside
from auditor.read.listing import TOOL_FOLDERS
from auditor.system import git

# Build output is not among these: it holds the code of one side.
_DEPENDENCIES = ("node_modules", "vendor", ".venv", "venv", ".tox", ".nox")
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
    text = os.readlink(original)
    goes_outside = os.path.normpath(os.path.join(os.path.dirname(path), text)).startswith(("/", "../"))
    if leads_to is None:
        _cleared(copy, path).symlink_to(os.path.realpath(original))
    else:
        _cleared(copy, path).symlink_to(copy / leads_to if goes_outside else text)


def _is_free(copy: Path, path: str) -> bool:
    return not os.path.lexists(copy / path) and inside(copy, copy / path) is not None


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


class Copies:
    def __init__(self, top: Path, hidden: Collection[Path] = ()) -> None:
        """`hidden` folders that git ignores stay out of every copy."""
        self._top = top
        self._hidden = hidden
        self._untracked_folders = git.untracked_folders(top)
        self._ignored = [entry.rstrip("/") for entry in git.ignored_entries(top)]
        # The ignored ones add those of a package that is itself new to git, and those that are links.
        folders = {*self._untracked_folders, *self._ignored}
        self.dependencies = [folder for folder in sorted(folders) if _holds_dependencies(top / folder)]
        self.dependencies += [name for name in _DEPENDENCIES if (top / name).is_symlink()]
        self.ignored_brought: list[str] = []  # the ignored files in a copy, and the folders that it links to
        self.sources: dict[str, str] = {}  # each plain file of a copy, with the file that it was copied from

    @cached_property
    def _files(self) -> list[str]:
        return list(project_files(self._top))

    @cached_property
    def _set_up_packages(self) -> set[str]:
        return set_up_packages(self._top, self._files)

    def is_dependency(self, path: str) -> bool:
        return any(f"{path}/".startswith(f"{folder}/") for folder in self.dependencies)

    def _is_left_out(self, path: str) -> bool:
        return self.is_dependency(path) or any((self._top / path).is_relative_to(folder) for folder in self._hidden)

    def _copy_files(self, copy: Path, paths: Iterable[str]) -> None:
        plain_files = []
        links = []
        waiting = list(paths)
        for path in waiting:
            original = f"{self._top}/{path}"
            if self.is_dependency(path) or "__pycache__" in path:
                continue
            if os.path.islink(original):
                links.append(path)
            elif os.path.isfile(original):
                plain_files.append(path)
            elif os.path.exists(f"{original}/.git"):  # a submodule
                waiting += [f"{path.rstrip('/')}/{below}" for below in project_files(Path(original))]
            elif os.path.isdir(original):
                _make_folder_for(copy, f"{path}/file")
        below_links = tuple(f"{link}/" for link in links)  # git still lists the files of a folder that became a link
        plain_files = [path for path in dict.fromkeys(plain_files) if not path.startswith(below_links)]
        _copy_plain_files(self._top, copy, plain_files)
        self.sources.update((f"{copy}/{path}", f"{self._top}/{path}") for path in plain_files)
        for path in links:
            _put(self._top, copy, path)

    def _copy_work_tree(self, copy: Path) -> None:
        if head := git.commit_of(self._top):
            git.start_copy(self._top, head, copy)
        copy.mkdir(exist_ok=True)
        empty_folders = [path for path in self._untracked_folders if _is_empty(self._top / path)]
        self._copy_files(copy, [*self._files, *empty_folders])

    def _link(self, copy: Path, path: str) -> None:
        if _is_free(copy, path):
            _cleared(copy, path).symlink_to(self._top / path)

    def _bring_ignored(self, copy: Path, wanted: Wanted) -> None:
        ignored = ignored_to_bring(self._top, self._ignored, wanted, self._is_left_out)
        self._copy_files(copy, [path for path in ignored.to_copy if _is_free(copy, path)])
        self.ignored_brought += [path for path in ignored.to_copy if not (self._top / path).is_dir()] + ignored.to_link
        for path in ignored.to_link:
            self._link(copy, path)

    def _mirror_modules(self, source: Path, target: Path, copy: Path) -> None:
        mirror_modules(source, target, self._top, copy, self._set_up_packages)

    def _aim_yarn_maps(self, copy: Path) -> None:
        for path in (*self._files, *self._ignored):
            if posixpath.basename(path) in MAP_NAMES and (self._top / path).is_file():
                original = self._top / path
                text = map_for_copy(original.read_bytes(), original.parent, (copy / path).parent, self._top)
                write_in_copy(copy, path, text)
                self.sources.pop(f"{copy}/{path}", None)

    def make(self, copy: Path, commit: str | None, overlay: Sequence[str] = (), ignored: Wanted = "none") -> None:
        """A copy of the commit, or of the work tree, with the `overlay` files and the checkout's dependencies."""
        if commit is None:
            self._copy_work_tree(copy)
        elif git.check_out(self._top, commit, copy) != commit:
            raise Refused(f"git could not check {commit[:12]} out")
        for path in overlay:
            _put(self._top, copy, path)
        self._bring_ignored(copy, ignored)
        self._aim_yarn_maps(copy)
        for folder in self.dependencies:
            if posixpath.basename(folder) != "node_modules":
                self._link(copy, folder)
            elif _is_free(copy, folder):
                self._mirror_modules(self._top / folder, copy / folder, copy)

    def make_room(self, folder: Path) -> Path:
        """Gives a place for a copy in this folder, with all around it that lies around the project."""
        copy = mirror_neighbours(self._top, folder)
        for original, mirror in zip(folders_above(self._top), copy.parents, strict=False):
            if os.path.isdir(original / "node_modules"):  # Node looks for packages all the way up
                self._mirror_modules(original / "node_modules", mirror / "node_modules", copy)
        return copy


def _is_empty(folder: Path) -> bool:
    return os.access(folder, os.R_OK) and not os.listdir(folder)


def files_below(root: Path, path: str) -> list[str]:
    if not (root / path).is_dir():
        return [path]
    found = (file.relative_to(root) for file in sorted((root / path).rglob("*")) if file.is_file())
    return [file.as_posix() for file in found if TOOL_FOLDERS.isdisjoint(file.parts)]
