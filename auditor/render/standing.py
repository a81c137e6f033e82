"""Where tasks stand, in the words and counts that every report for people uses."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator

from auditor.model.backing import Backing
from auditor.model.phrases import count
from auditor.model.report import Report
from auditor.model.status import SpecStatus, TaskStatus
from auditor.render.gaps import backing_in_log

# What a row calls a backing, worst first, and what a first line counts it as.
COUNTED_AS = {
    "contradicted": "contradicted",
    "doubtful": "doubtful",
    "untested": "not fully tested",
    "partly tested": "not fully tested",
    "not checked": "not checked",
    "shared": "shared",
    "vouched": "vouched",
    "proved together": "backed",
    "present": "backed",
    "proved": "backed",
}
WORDS = tuple(COUNTED_AS)
BACKED = tuple(word for word in WORDS if COUNTED_AS[word] == "backed")
WHAT_IT_SHOWS = {
    "proved together": "Tests notice the code that these share. That does not show whose it is, or that it is right.",
    "present": "Their work is there. That does not show that it is right.",
    "proved": "A test notices the code of each. That does not show that the code is right, or that it does all "
    "that the task asks.",
}

# For a task with no backing: its state, or the proof that it was closed with.
_WITHOUT_BACKING = {
    "claimed": "claimed but not closed",
    "trace": "closed with no check",
    "suite": "closed on a passing suite",
    "task": "verified",
    "skipped": "skipped",
    "legacy": "legacy (not judged)",
    "open": "open",
}
_IN_DOUBT = "closed but in doubt"
_COUNTS_WORST_FIRST = (
    *("contradicted", "claimed but not closed", _IN_DOUBT, "doubtful", "not fully tested", "not checked", "shared"),
    *("vouched", "closed with no check", "closed on a passing suite", "verified", "backed"),
    *("skipped", "legacy (not judged)", "open"),
)

Doubted = Collection[tuple[str | None, str | None]]  # the list and ID of each task that has a finding
Listed = tuple[SpecStatus, TaskStatus]
_Trust = Callable[[TaskStatus], Backing | None]  # gives a logged backing, if it is to be believed


def doubted_tasks(report: Report) -> Doubted:
    return {(finding.path, finding.task) for finding in report.findings}


def every_task(specs: Iterable[SpecStatus]) -> Iterator[Listed]:
    return ((spec, status) for spec in specs for status in spec.tasks)


def is_parent(spec: SpecStatus, status: TaskStatus) -> bool:
    """It only sums its subtasks up, so no count has it. One that is done before any of them is its own work."""
    if not status.task.children:
        return False
    return not status.claims_done or any(spec.statuses[child].claims_done for child in status.task.children)


def _standing(spec: SpecStatus, status: TaskStatus, doubted: Doubted, trusted: _Trust) -> str:
    if status.state != "closed":
        return _WITHOUT_BACKING[status.state]
    if doubted and (spec.path, status.id) in doubted:
        return _IN_DOUBT
    if backing := trusted(status):
        return COUNTED_AS[backing.word]
    return _WITHOUT_BACKING[status.proof or "trace"]


class Tally:
    """Tasks, counted by where they stand."""

    def __init__(self, standings: Iterable[str], parents_in_doubt: int = 0) -> None:
        self.numbers = Counter(standings)
        self._parents_in_doubt = parents_in_doubt

    @classmethod
    def of_backings(cls, backings: Iterable[Backing]) -> "Tally":
        return cls(COUNTED_AS[backing.word] for backing in backings)

    @classmethod
    def of_tasks(cls, tasks: Iterable[Listed], doubted: Doubted, trusted: _Trust = backing_in_log) -> "Tally":
        standings = []
        parents_in_doubt = 0
        for spec, status in tasks:
            if not is_parent(spec, status):
                standings.append(_standing(spec, status, doubted, trusted))
            elif status.claims_done and (spec.path, status.id) in doubted:
                parents_in_doubt += 1
        return cls(standings, parents_in_doubt)

    def line(self, which: str = "") -> str:
        """Such as "3 tasks in 1 spec: 1 doubtful, 2 backed"."""
        numbers = self.numbers
        line = f"{count(numbers.total(), 'task')} {which}".rstrip()
        if numbers:
            line += ": " + ", ".join(f"{numbers[words]:,} {words}" for words in _COUNTS_WORST_FIRST if numbers[words])
        if self._parents_in_doubt:
            line += f"; {count(self._parents_in_doubt, 'parent task')} in doubt"
        return line
