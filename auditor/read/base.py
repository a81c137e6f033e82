"""The base that `gate --base` judges a change against."""

import re
from pathlib import Path
from typing import NamedTuple

from auditor.errors import UsageError
from auditor.read.commit import Commit
from auditor.read.project import Project, find_project, project_at
from auditor.system import git


class Base(NamedTuple):
    project: Project  # as the work tree has it
    tip: Commit  # whose policy new claims answer to
    fork: Commit  # the merge base, since which the change is measured
    fork_is_head: bool


def _fix_for_missing(folder: Path, ref: str) -> str:
    name = ref.removeprefix("origin/")
    if not re.fullmatch(r"\w[\w./-]*", name):
        return "give --base a branch or a commit, or leave it out to judge every claim"
    if git.commit_of(folder, f"origin/{name}"):
        return f"pass --base origin/{name}"
    other = {"main": "master", "master": "main"}.get(name)
    if other and git.commit_of(folder, meant := ref.replace(name, other)):
        return f"pass --base {meant}"
    fetch = f"git fetch origin {name}:refs/remotes/origin/{name}"
    return f"run `{fetch}` and pass --base origin/{name}, or check out with `fetch-depth: 0`"


def _nearest_config(folder: Path, top: Path, tip: str, ref: str) -> Commit | None:
    for candidate in (folder, *folder.parents):
        if candidate.is_relative_to(top):
            commit = Commit(candidate, tip, ref)
            if commit.has_config:
                return commit
    return None


def read_base(start: str | Path, ref: str) -> Base:
    project = find_project(start)
    folder = Path(start).resolve()
    top = git.top_level(folder)
    head = git.commit_of(folder)
    if top is None or head is None:
        raise UsageError("--base needs a git repository that has a commit")
    if git.is_shallow(folder):
        raise UsageError(
            "this clone is shallow, so the merge base is unknown; run `git fetch --unshallow`, "
            "or check out with `fetch-depth: 0`"
        )
    tip = git.commit_of(folder, ref)
    if tip is None:
        raise UsageError(f'this clone has no "{ref}"; {_fix_for_missing(folder, ref)}')
    fork = git.merge_base(folder, tip)
    if fork is None:
        raise UsageError(f'"{ref}" and HEAD have no commit in common; name the branch that this one started from')
    # The base says where the root is, or a change could move it by deleting or adding a config.
    policy = _nearest_config(folder, top, tip, ref) or Commit(project.root, tip, ref)
    if policy.root != project.root:
        project = project_at(policy.root)
    at_fork = policy if fork == tip else Commit(project.root, fork, ref)
    return Base(project, policy, at_fork, fork_is_head=fork == head)
