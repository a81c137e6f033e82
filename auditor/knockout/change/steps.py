"""The steps of a change. A step runs up to a commit that ticks a box, and the last one up to the work tree."""

import posixpath
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.knockout.change.files import Files, Listing
from auditor.model.spellings import gist
from auditor.model.task import Task
from auditor.read.files import Unreadable, decode
from auditor.read.task_list import parse_list
from auditor.system import git

_MOST_STEPS = 200

Tick = tuple[str, str]  # the name of a list's folder, and the gist of a task's wording


class Step(NamedTuple):
    before: Listing
    after: Listing
    ticks: Collection[Tick]


def _spec_of(list_path: str) -> str:
    """OpenSpec's archive moves a folder and puts a date before its name. The spec is still the same."""
    return posixpath.basename(posixpath.dirname(list_path)).lstrip("0123456789-")


def tick_of(list_path: str, task: Task) -> Tick:
    return _spec_of(list_path), gist(task.title)


def first_step_with(list_path: str, steps: Sequence[Step]) -> int:
    ending = f"{_spec_of(list_path)}/{posixpath.basename(list_path)}"
    return next((number for number, step in enumerate(steps) if any(path.endswith(ending) for path in step.after)), 0)


def commits_on_lists(root: Path, lists: Sequence[str], revisions: str) -> list[str]:
    """Newest first. A list is known by its file name alone, since its folder may have moved."""
    patterns = sorted({f":(glob)**/{posixpath.basename(path)}" for path in lists})
    return git.ask(root, "rev-list", "--first-parent", revisions, "--", *patterns).decode().split()


def _ticks(files: Files, listing: Listing, paths: Sequence[str]) -> Counter[Tick]:
    files.fetch(listing, paths)
    ticks: Counter[Tick] = Counter()
    for path in paths:
        if path not in listing:
            continue
        try:
            tasks, _ = parse_list(decode(files.content(listing, path)), path)
        except Unreadable:
            continue  # its ticks then fall in a later step, which only makes that step larger
        ticks.update(tick_of(path, task) for task in tasks if task.ticked)
    return ticks


def new_ticks(files: Files, lists: Sequence[str], old_commit: str | None, new_commit: str) -> set[Tick]:
    before = files.at(old_commit)
    after = files.at(new_commit)
    names = {posixpath.basename(path) for path in lists}
    changed = sorted({path for path, _ in before.items() ^ after.items() if posixpath.basename(path) in names})
    return set(_ticks(files, after, changed) - _ticks(files, before, changed))


def _commits_since(root: Path, lists: Sequence[str], base: str | None) -> list[str]:
    if git.commit_of(root) is None:
        return []
    if base is None:
        return commits_on_lists(root, lists, "HEAD")
    # CI checks a pull request out as a merge into its base. The steps are then on the merged side.
    merged = git.commit_of(root, "HEAD^2")
    if merged and git.commit_of(root, "HEAD^1") == base:
        return commits_on_lists(root, lists, f"{base}..{merged}")
    return commits_on_lists(root, lists, f"{base}..HEAD")


def read_steps(files: Files, lists: Sequence[str], base: str | None) -> list[Step]:
    commits = _commits_since(files.root, lists, base)
    steps = []
    start = base
    for commit in reversed(commits[:_MOST_STEPS]):
        if ticks := new_ticks(files, lists, start, commit):
            steps.append(Step(files.at(start), files.at(commit), ticks))
            start = commit
    return [*steps, Step(files.at(start), files.now, ())]


def files_when_planned(files: Files, list_path: str, base: str | None) -> Listing | None:
    """The repository as it was when this list was first committed, if that was before the change."""
    if base is None:
        return None
    commits = git.ask(files.root, "--literal-pathspecs", "rev-list", base, "--", list_path).decode().split()
    return files.at(commits[-1]) if commits else None
