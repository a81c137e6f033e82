"""A log that git ignores cannot be committed, so everyone else sees its ticks with no closure."""

import posixpath
from collections.abc import Collection, Iterable
from contextlib import suppress

from auditor.model.phrases import printable
from auditor.model.snapshot import Problem
from auditor.read.files import Unreadable
from auditor.read.project import Project
from auditor.read.spec import log_paths
from auditor.system import git

_FIX = "add the line `!tasks*.log` at the end of the .gitignore nearest to it"


def _ignored_logs(project: Project, lists: Iterable[str], known_to_git: Collection[str]) -> list[str]:
    a_list_in = {posixpath.dirname(path): path for path in lists}
    list_beside: dict[str, str] = {}
    for list_path in a_list_in.values():
        with suppress(Unreadable):  # reading the spec reports that
            list_beside |= {log: list_path for log in log_paths(project.root, list_path) if log not in known_to_git}
    if not list_beside:
        return []
    ignored = set(git.ignored(project.root, [*list_beside, *list_beside.values()]))
    # Where the list stays out of git too, that is the team's choice, and nobody sees a bare tick.
    return [log for log, list_path in list_beside.items() if log in ignored and list_path not in ignored]


def ignored_log_problems(project: Project, lists: Iterable[str], listed_files: Iterable[str]) -> list[Problem]:
    """`listed_files` are tracked or unignored, so git need not be asked about them."""
    known_to_git = {path for path in listed_files if path.endswith(".log")}
    message = "git ignores this log, so its closures cannot be committed"
    logs = _ignored_logs(project, lists, known_to_git)
    return [Problem(printable(log), None, "git ignores a log", message, _FIX) for log in logs]


def ignored_log_notes(project: Project, lists: Iterable[str]) -> list[str]:
    """For a command that has just written to the logs of these lists."""
    logs = _ignored_logs(project, lists, ())
    return [f"git ignores {printable(log)}, so what it holds cannot be committed; {_FIX}" for log in logs]
