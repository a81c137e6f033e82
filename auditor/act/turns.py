"""One command at a time runs checks in a work tree, since two runs of a suite may need the same port or database."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from auditor.act.check_command import is_inside_a_check_of
from auditor.act.runner import Progress, Runner, ticker
from auditor.errors import UsageError
from auditor.read.project import Project
from auditor.system import cache, git
from auditor.system.locks import locked
from auditor.system.process import refuse_on_windows

WAITING = "waiting for another check to end"


@contextmanager
def own_turn(project: Project, progress: Progress | None) -> Iterator[None]:
    """The lock is on the config, or on `.git` where there is none. A command that a check started has its turn."""
    refuse_on_windows()
    if is_inside_a_check_of(project.root):
        yield
        return
    waiting = ticker(progress, WAITING)
    top = git.top_level(project.root)
    with ExitStack() as locks:
        # An editor may put a new config in the locked one's place, so there is a second lock, in the cache.
        if folder := cache.lasting_folder("locks", cache.key(project.root)):
            locks.enter_context(locked(folder, waiting))
        if project.config_file:
            locks.enter_context(locked(project.config_file, waiting))
        elif top and (top / ".git").exists():
            locks.enter_context(locked(top / ".git", waiting))
        yield


@contextmanager
def sole_runner(project: Project, now: int | None, progress: Progress | None) -> Iterator[Runner]:
    if project.config_file is None:  # then it has no check to run
        yield Runner(project, now, progress)
        return
    if is_inside_a_check_of(project.root):  # that check holds the lock, and waits for this process
        raise UsageError(
            "a check of this project called a command that runs checks, and each would wait for the other; "
            "take that call out of the check, or use `auditor gate --no-replay` there"
        )
    with own_turn(project, progress):
        yield Runner(project, now, progress)
