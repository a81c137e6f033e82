"""What lies around a project, as links around its copy: its neighbours, and the user's home folder."""

import os
from collections.abc import Collection
from pathlib import Path

from auditor.system.confinement.walls import is_below

_MOST_ENTRIES = 2000
# Programs make their own folders in these, so each is a real folder of the stand-in.
_HOME_FOLDERS = (
    *("", ".cache", ".config", ".local", ".local/share", ".local/state"),
    *("Library", "Library/Application Support", "Library/Caches", "Library/Logs"),
)


def _link_entries(folder: Path, mirror: Path, but: Collection[str]) -> None:
    mirror.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.R_OK):
        return
    for name in sorted(os.listdir(folder))[:_MOST_ENTRIES]:
        if name not in but:
            (mirror / name).symlink_to(folder / name)


def folders_above(top: Path) -> list[Path]:
    """Its parent, and on up to any repository or node_modules that it is nested in. The nearest comes first."""
    parents = list(top.parents)
    marked = [folder for folder in parents if any(os.path.exists(folder / name) for name in (".git", "node_modules"))]
    return parents[: parents.index(marked[-1]) + 1] if marked else parents[:1]


def mirror_neighbours(top: Path, mirror: Path) -> Path:
    """Gives the place for the copy. It has the project's name, and `../lib` leads from it to the same files."""
    above = folders_above(top)
    outermost = above[-1] if above else top
    for folder in above:
        way_down = top.relative_to(folder).parts[0]
        _link_entries(folder, mirror / folder.relative_to(outermost), but=(way_down, ".git", "node_modules"))
    return mirror / top.relative_to(outermost)


def mirror_home(home: Path, stand_in: Path, may_write: Collection[str]) -> None:
    """All of the home folder can be read through it. What a test adds is thrown away, unless it `may_write` there."""
    if is_below(os.path.realpath(home), may_write):
        stand_in.symlink_to(home)
        return
    stand_in.mkdir()
    real_folders = [name for name in _HOME_FOLDERS if os.path.isdir(home / name)]
    real_folders = [name for name in real_folders if not is_below(os.path.realpath(home / name), may_write)]
    for name in real_folders:
        inner = [os.path.basename(other) for other in real_folders if other and os.path.dirname(other) == name]
        _link_entries(home / name, stand_in / name, but=inner)
