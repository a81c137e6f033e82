"""How the rows of one report name their tasks, and how much they fold."""

from collections.abc import Iterator, Sequence

from auditor.model.backing import TaskProof
from auditor.model.phrases import join_limited, shorten_title
from auditor.model.report import GateReport, ProveReport
from auditor.model.task import TaskKey
from auditor.render.gaps import earlier_skips, logged_gaps
from auditor.render.rows import Row, first_rows
from auditor.render.standing import WORDS
from auditor.render.words import TITLE, bare_title, rule_title

FEW = 10
_MOST_IDS = 12
_MOST_REFS = 2  # with their specs' names, which are long


def _overrides_and_then_the_worst(proof: TaskProof) -> tuple[bool, int]:
    return not proof.overrode, WORDS.index(proof.backing.word)


def tasks_named(report: ProveReport | GateReport) -> Iterator[TaskKey]:
    if report.proving:
        yield from keys_of(sorted(report.proving.tasks, key=_overrides_and_then_the_worst))
    yield from keys_of(logged_gaps(report))
    yield from ((path, status.id) for path, status in earlier_skips(report))
    if isinstance(report, GateReport):
        yield from report.new_claims or ()
        for tasks in (report.dropped, report.reworded, report.undone, report.refusals):
            yield from ((task.path, task.task) for task in tasks)


class Wording:
    def __init__(self, report: ProveReport | GateReport, verbose: bool, whole_titles: bool) -> None:
        self.verbose = verbose
        self.shows_links = verbose and isinstance(report, ProveReport)
        self._whole_titles = verbose or whole_titles
        self._specs = {spec.path: spec for spec in report.specs}
        self._is_one_spec = len({path for path, _ in tasks_named(report)}) <= 1
        self.legacy = report.proving.legacy if report.proving else ()
        self._blocking = {(finding.rule, finding.task) for finding in report.blocking}

    def ref(self, path: str, task_id: str) -> str:
        spec = self._specs.get(path)  # the change may have deleted it
        return spec.ref(task_id) if spec else f"{path} {task_id}"

    def short(self, path: str, task_id: str) -> str:
        """A bare ID is enough while all the tasks are in one spec."""
        is_plain = self._is_one_spec and path in self._specs
        return task_id if is_plain else self.ref(path, task_id)

    def title(self, title: str) -> str:
        return bare_title(title) if self._whole_titles else shorten_title(bare_title(title), TITLE)

    def titled(self, path: str, task_id: str, title: str) -> str:
        return f"{self.short(path, task_id)} {self.title(title)}"

    def several(self, keys: Sequence[TaskKey]) -> str:
        most = _MOST_IDS if self._is_one_spec else _MOST_REFS
        return join_limited((self.short(*key) for key in keys), len(keys) if self.verbose else most)

    def first(self, rows: Sequence[Row], most: int = FEW) -> list[Row]:
        return list(rows) if self.verbose else first_rows(rows, most)

    def blocks(self, rule: str | None, task_id: str | None) -> str:
        """The words that end a row which blocks."""
        rule = rule or "E-2"
        return f" (blocks: {rule_title(rule)})" if (rule, task_id) in self._blocking else ""


def keys_of(proofs: Sequence[TaskProof]) -> list[TaskKey]:
    return [(proof.path, proof.task) for proof in proofs]
