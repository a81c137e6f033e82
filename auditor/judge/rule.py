from collections.abc import Callable, Iterable
from typing import NamedTuple

from auditor.judge.facts import Facts
from auditor.model.phrases import shorten
from auditor.model.result import Level, Result, Verdict
from auditor.model.status import SpecStatus, TaskStatus


class Rule(NamedTuple):
    """A rule and its text, which serves `explain`, SARIF and the docs alike."""

    id: str
    name: str
    level: Level
    meaning: str
    fix: str
    judge: Callable[[Facts], Iterable[Result]]

    def on_file(self, path: str | None, verdict: Verdict, message: str, fix: str | None = None) -> Result:
        return Result(self.id, verdict, self.level, path, None, None, message, fix, cause=message)

    def on_task(
        self,
        spec: SpecStatus,
        status: TaskStatus,
        verdict: Verdict,
        message: str,
        fix: str | None = None,
        cause: str | None = None,
    ) -> Result:
        task = status.task
        path = spec.spec.path if status.listed else spec.path_of(status)
        # Each task has several results, and this builds one in half the time that Result() takes.
        return tuple.__new__(Result, (self.id, verdict, self.level, path, task.line, task.id, message, fix, cause))


def named(status: TaskStatus) -> str:
    return f'{status.id} "{shorten(status.title, 48)}"' if status.title else status.id


def finish_command(spec: SpecStatus, status: TaskStatus) -> str:
    skip = "" if status.listed else " --skip 'not in the list'"
    return f"auditor finish {spec.ref(status.id)}{skip}"
