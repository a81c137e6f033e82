from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from auditor.judge.facts import Facts
from auditor.model.phrases import shorten_title
from auditor.model.result import Level, Result, Verdict
from auditor.model.status import SpecStatus, TaskStatus

# Which of a rule's warnings block the gate, unless it is `--soft`. A finding of level "fail" blocks in any case.
Blocks = Literal[
    "always",
    "on_claimed_tasks",
    "in_changed_files",  # or when it names no line, as when no list was found at all
    "never",
]


class Rule(NamedTuple):
    """A rule and its text, which serves `explain`, SARIF and the docs alike."""

    id: str
    name: str
    level: Level
    meaning: str
    fix: str
    judge: Callable[[Facts], Iterable[Result]]
    blocks: Blocks = "always"
    harmless_causes: tuple[str, ...] = ()  # warnings with these causes never block
    changes_with_time: bool = False  # so a finding on an old task is not the fault of the change under review
    fixed_by_finish: bool = False  # so one `finish --spec` is offered for many findings
    echo_causes: tuple[str, ...] = ()  # these only repeat what another rule says, so they fold into one line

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
    return f'{status.id} "{shorten_title(status.title, 48)}"' if status.title else status.id


def finish_command(spec: SpecStatus, status: TaskStatus) -> str:
    skip = "" if status.listed else " --skip 'not in the list'"
    return f"auditor finish {spec.ref(status.id)}{skip}"
