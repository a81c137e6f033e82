"""Notices git taking files away and putting them back, as `git stash` and `git stash pop` do.

The content is the same afterwards, so only the times show it. A file's time alone is not enough, since a check may
write the same bytes again.
"""

import os
import time
from pathlib import Path

from auditor.read.tree import Tree
from auditor.system import git, git_content


def _changed_at(path: Path) -> int | None:
    try:
        return path.lstat().st_ctime_ns
    except OSError:
        return None


class RoundTrips:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._since = time.time_ns()
        self._traces = []
        if git.governs(root):
            # A stash is made and dropped straight in `refs`. A checkout, reset or rebase writes the other three.
            self._traces = git_content.traces(root, "refs", "HEAD", "logs/HEAD", "ORIG_HEAD")
        self._before = [_changed_at(trace) for trace in self._traces]

    def _was_written(self, path: Path) -> bool:
        """For a file that is not there, its folder tells."""
        for place in (path, *path.parents):
            if (changed_at := _changed_at(place)) is not None:
                return changed_at >= self._since
        return False

    def files(self, tree: Tree) -> list[str]:
        now = [_changed_at(trace) for trace in self._traces]
        if now == self._before:
            return []
        paths = {*tree.files, *tree.outside}.difference(tree.reports)
        was_stashed = now[0] != self._before[0]
        if was_stashed:  # it can also take untracked files, and bring deleted ones back
            paths.update(path for path in tree.tracked if not os.path.lexists(self._root / path))
        else:
            paths.intersection_update(tree.tracked)
        return sorted(path for path in paths if self._was_written(self._root / path))
