"""What a kind of evidence must answer, in the order in which it is asked."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from auditor.model.config import Config
from auditor.model.entry import Entry
from auditor.model.log_format import Evidence
from auditor.model.run import Case, Run
from auditor.model.status import TaskStatus
from auditor.model.task import Tag


class Observed(NamedTuple):
    """What `finish` or `gate` has found out for one task."""

    config: Config
    runs: Mapping[str, Run]  # of the checks that the task requires
    checks_passed: bool  # whether all of those ran and passed
    files: Mapping[str, str]  # a hash for each `file` tag that matches
    entries: Sequence[Entry]  # the task's own

    @property
    def cases(self) -> list[Case]:
        return [case for run in self.runs.values() for case in run.cases]


class Kind:
    """Every kind gives `record` and `is_shown`. The rest have defaults."""

    names_a_check = False  # the tag's value is a check, which must pass too
    needs_test_report = False  # some check of the task must write a test report
    is_replayed = True  # the gate finds it out again; otherwise only the log can show it

    def obstacle(self, tag: Tag, status: TaskStatus, ref: str) -> str | None:
        """Why the task cannot close, whatever its checks may say. `ref` is the task as commands accept it."""
        return None

    def failure(self, tag: Tag, observed: Observed) -> str | None:
        """Why the tag does not hold, once the checks have run. A failed check is named elsewhere."""
        return None

    def record(self, tag: Tag, observed: Observed, closure: Evidence) -> None:
        """Write into the closure what shows that the tag held."""
        raise NotImplementedError

    def note(self, tag: Tag, observed: Observed, now: int) -> str | None:
        """What the person should know about a tag that held."""
        return None

    def is_shown(self, tag: Tag, closure: Entry, by_id: Mapping[str, Entry]) -> bool:
        """Whether a closure in the log shows that the tag held."""
        raise NotImplementedError

    def is_own(self, tag: Tag, closure: Entry) -> bool:
        """Whether the tag says more about its task than the suite does."""
        return True
