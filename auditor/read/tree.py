"""A hash of a project's content: tracked and unignored files, without its task lists and logs."""

import hashlib
import os
import stat
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from auditor.model.config import Config
from auditor.read.discover import TOOL_FOLDERS, is_record, select_lists, walk
from auditor.read.globs import anchored, matcher
from auditor.system import git


@dataclass(frozen=True)
class Tree:
    files: Mapping[str, str]  # path to "mode object-id", as git would have them, so that a commit changes nothing
    tracked: Collection[str]

    @cached_property
    def hash(self) -> str:
        listing = "\0".join([f"{path}\0{self.files[path]}" for path in sorted(self.files)])
        return hashlib.sha256(os.fsencode(listing)).hexdigest()

    @cached_property
    def endings(self) -> set[str]:
        """Each path, and each without one or more of its leading folders."""
        return {path.split("/", cut)[-1] for path in self.files for cut in range(path.count("/") + 1)}

    def tracked_changes(self, later: "Tree") -> list[str]:
        if self.files == later.files:
            return []
        differing = {path for path, _ in self.files.items() ^ later.files.items()}
        return sorted(path for path in differing if path in self.tracked)


def describe_file(path: str, algorithm: str) -> str | None:
    try:
        status = os.lstat(path)
        if stat.S_ISDIR(status.st_mode):
            nested = os.path.exists(f"{path}/.git")
            return f"160000 {_read(Path(path)).hash}" if nested else None
        if stat.S_ISLNK(status.st_mode):
            target = os.fsencode(os.readlink(path))
            return "120000 " + hashlib.new(algorithm, b"blob %d\0%s" % (len(target), target)).hexdigest()
        if not stat.S_ISREG(status.st_mode):
            return None
        digest = hashlib.new(algorithm, b"blob %d\0" % status.st_size)
        with open(path, "rb", buffering=0) as file:
            while chunk := file.read(1 << 16):
                digest.update(chunk)
        return f"{'100755' if status.st_mode & stat.S_IXUSR else '100644'} {digest.hexdigest()}"
    except PermissionError:
        return "unreadable"
    except OSError:
        return None


def _read(root: Path) -> Tree:
    indexed, doubtful, untracked, _ = git.work_tree(root) or git.WorkTree({}, [], walk(root), {})
    algorithm = "sha256" if len(next(iter(indexed.values()), "")) > 50 else "sha1"
    files = dict(indexed)
    for path in {*doubtful, *(path.rstrip("/") for path in untracked if TOOL_FOLDERS.isdisjoint(path.split("/")))}:
        if description := describe_file(f"{root}/{path}", algorithm):
            files[path] = description
        else:
            files.pop(path, None)
    return Tree(files, indexed.keys())


def read_tree(root: Path, config: Config) -> Tree:
    tree = _read(root)
    left_out = set(filter(is_record(select_lists(tree.files, config)), tree.files))
    if reports := [check.junit for check in config.checks.values() if check.junit]:
        left_out.update(filter(matcher(anchored(reports)), tree.files))
    return Tree({path: about for path, about in tree.files.items() if path not in left_out}, tree.tracked)
