"""Where a change starts."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.errors import UsageError
from auditor.knockout.change.files import Files, differing
from auditor.knockout.change.steps import commits_on_lists, new_ticks
from auditor.read.base import read_base
from auditor.read.discover import is_record
from auditor.read.log import LOG_FILE
from auditor.system import git

_USUAL_DEFAULTS = ("main", "master", "trunk")
_MOST_COMMITS_SEARCHED = 50


class ChangeBase(NamedTuple):
    commit: str | None  # None stands for the empty repository
    name: str


def _text(root: Path, *args: str) -> str:
    return git.ask(root, *args).decode(errors="replace").strip()


def _default_branch(root: Path) -> str | None:
    remote_head = _text(root, "for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/origin/HEAD")
    for name in filter(None, (remote_head, *_USUAL_DEFAULTS)):
        if git.commit_of(root, f"refs/heads/{name}") or git.commit_of(root, f"refs/remotes/origin/{name}"):
            return name
    return None


def _fork_from(root: Path, branch: str) -> ChangeBase:
    """The later of the merge bases with a local branch and with its copy on the remote: either may be behind."""
    forks = []
    for name in (branch, f"origin/{branch}"):
        tip = git.commit_of(root, name)
        if tip and (fork := git.merge_base(root, tip)):
            commits_since = int(_text(root, "rev-list", "--count", f"{fork}..HEAD"))
            forks.append((commits_since, ChangeBase(fork, name)))
    if not forks:
        raise UsageError(f"HEAD and {branch} have no commit in common in this clone; fetch more, or give --base")
    return min(forks, key=lambda fork: fork[0])[1]


def _upstream(root: Path, branch: str | None) -> ChangeBase | None:
    name = _text(root, "for-each-ref", "--format=%(upstream:short)", f"refs/heads/{branch}") if branch else ""
    tip = git.commit_of(root, name) if name else None
    fork = git.merge_base(root, tip) if tip else None
    return ChangeBase(fork, name) if fork else None


def _named(commit: str | None) -> ChangeBase:
    return ChangeBase(commit, commit[:8] if commit else "the start of the repository")


def _before_last_tick(files: Files, lists: list[str]) -> ChangeBase | None:
    for commit in commits_on_lists(files.root, lists, "HEAD")[:_MOST_COMMITS_SEARCHED]:
        parent = git.commit_of(files.root, f"{commit}^")
        if new_ticks(files, lists, parent, commit):
            if parent is None and git.is_shallow(files.root):
                raise UsageError("this clone is shallow, so the change is unknown; run `git fetch --unshallow`")
            return _named(parent)
    return None


def _before_committed_work(files: Files, lists: list[str], is_closing: bool) -> ChangeBase:
    """For ticks that are not committed, on work that is: it was all done since a list was last committed."""
    commits = commits_on_lists(files.root, lists, "HEAD")
    if not commits:
        return ChangeBase(git.commit_of(files.root), "HEAD")
    parent = git.commit_of(files.root, f"{commits[0]}^")
    # The commit that ticked one task may hold the work of the next ones too.
    if is_closing and parent and new_ticks(files, lists, parent, commits[0]):
        return _named(parent)
    return _named(commits[0])


def _on_default_branch(files: Files, lists: list[str], head: str, is_closing: bool) -> ChangeBase:
    upstream = _upstream(files.root, git.branch(files.root))
    if upstream and upstream.commit != head and differing(files.at(upstream.commit), files.now):
        return upstream
    uncommitted = differing(files.at(head), files.now)
    if not all(map(is_record(lists), uncommitted)):
        return upstream or ChangeBase(head, "HEAD")
    if uncommitted and upstream:
        return upstream
    if uncommitted or is_closing:
        has_new_closures = any(LOG_FILE.fullmatch(Path(path).name) for path in uncommitted)
        return _before_committed_work(files, lists, is_closing or has_new_closures)
    return _before_last_tick(files, lists) or ChangeBase(head, "HEAD")


def before_first_commit(files: Files, lists: Sequence[str]) -> ChangeBase:
    """Just before the oldest of these lists was first committed, wherever it lay then."""
    if git.is_shallow(files.root):
        raise UsageError("this clone is shallow, so the change is unknown; run `git fetch --unshallow`")
    head = git.commit_of(files.root)
    if head is None:
        return _named(None)
    follow = ("--literal-pathspecs", "log", "--follow", "--no-show-signature", "--format=%H", "HEAD", "--")
    first_commits = [commit for path in lists for commit in _text(files.root, *follow, path).split()[-1:]]
    if not first_commits:
        return ChangeBase(head, "HEAD")
    oldest = _text(files.root, "merge-base", "--octopus", *first_commits)
    return _named(git.commit_of(files.root, f"{oldest}^"))


def choose_base(files: Files, lists: list[str], ref: str | None, is_closing: bool = False) -> ChangeBase:
    """`is_closing` is for `finish`, whose tasks are not ticked yet."""
    root = files.root
    if ref is not None:
        return ChangeBase(read_base(root, ref).fork.sha, ref)
    head = git.commit_of(root)
    if head is None:
        return _named(None)
    branch = git.branch(root)
    default = _default_branch(root)
    if default is not None and branch != default:
        fork = _fork_from(root, default)
        if branch is not None or fork.commit != head:  # else HEAD is a commit of the default branch itself
            return fork
    base = _on_default_branch(files, lists, head, is_closing)
    if default is None:  # as in a clone of one branch, whose change may well start earlier
        return base._replace(name=f"{base.name} (no default branch was found)")
    return base
