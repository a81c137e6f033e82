"""Reads the report that a CI job has just made, in place of a run."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

from auditor.model.run import Case
from auditor.read.files import Unreadable
from auditor.read.runner_report import read_cases
from auditor.read.tree import Tree
from auditor.system import git


def report_files(start: Path, pattern: str | Path) -> list[Path]:
    if os.path.exists(start / pattern):
        return [start / pattern]
    return [start / name for name in sorted(glob.glob(str(pattern), root_dir=start, recursive=True))]


def _written_after(report_time_ns: int, root: Path, tree: Tree) -> str | None:
    for path in (*tree.files, *tree.outside):
        is_content = path in tree.tracked and path not in tree.reports
        if is_content and os.path.lexists(root / path) and os.lstat(root / path).st_mtime_ns > report_time_ns:
            return path
    return None


def _removed_after(report_time_ns: int, root: Path) -> str | None:
    """A file that is gone has no time, but its folder changed when it went."""
    head = git.commit_of(root)
    for path in git.files_in(root, head) if head else ():
        if not os.path.lexists(root / path):
            folder = next(parent for parent in (root / path).parents if parent.exists())
            if folder.stat().st_mtime_ns > report_time_ns:
                return path
    return None


def read_handed_report(files: Sequence[Path], root: Path, tree: Tree) -> list[Case]:
    """Unreadable for one that cannot be about this content."""
    if not files:
        raise Unreadable("is missing")
    cases = read_cases(files, root)
    for file in files:
        in_real_folder = file.parent.resolve() / file.name
        if git.tracks(root, in_real_folder) or git.tracks(root, file.resolve()):
            raise Unreadable("is committed, so this job did not make it")
    oldest_ns = min(file.stat().st_mtime_ns for file in files)
    if newer := _written_after(oldest_ns, root, tree):
        raise Unreadable(f"is stale: {newer} was written after it")
    if removed := _removed_after(oldest_ns, root):
        raise Unreadable(f"is stale: {removed} was removed after it")
    if not cases:
        raise Unreadable("is empty: no test ran")
    return cases
