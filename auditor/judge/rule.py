from collections.abc import Callable, Iterable
from typing import NamedTuple

from auditor.judge.facts import Facts
from auditor.model.phrases import shorten
from auditor.model.result import Level, Result, Verdict
from auditor.model.standing import SpecStanding, Standing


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
        spec: SpecStanding,
        standing: Standing,
        verdict: Verdict,
        message: str,
        fix: str | None = None,
        cause: str | None = None,
    ) -> Result:
        task = standing.task
        path = spec.spec.path if standing.listed else spec.path_of(standing)
        # Each task has several results, and this builds one in half the time that Result() takes.
        return tuple.__new__(Result, (self.id, verdict, self.level, path, task.line, task.id, message, fix, cause))


def named(standing: Standing) -> str:
    return f'{standing.id} "{shorten(standing.title, 48)}"' if standing.title else standing.id


def finish_command(spec: SpecStanding, standing: Standing) -> str:
    skip = "" if standing.listed else " --skip 'not in the list'"
    return f"auditor finish {spec.ref(standing.id)}{skip}"
