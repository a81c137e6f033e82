"""Each task's backing, from what reading found and from what the runs showed."""

from auditor.knockout.concerns.shape import Concern
from auditor.knockout.model import ChangeTask, Measured, NotTried
from auditor.knockout.owners.goals import is_tried_as_code
from auditor.knockout.status import of_checks, of_code, of_no_code, of_tests
from auditor.knockout.status.reading import ChangeReading
from auditor.knockout.status.shape import Judgement, TaskEvidence, unknown
from auditor.model.backing import Place
from auditor.model.config import Config
from auditor.model.reason import because


def _by_kind(evidence: TaskEvidence, config: Config) -> Judgement:
    task = evidence.task
    if not evidence.work.has_pointed_code:
        if task.part.kind == "manual":
            return unknown(because("manual_step"))
        if task.part.kind == "check":
            return of_checks.row(task, config, evidence.measured)
        if task.is_late:
            return unknown(because("done_before_base"))
    if evidence.goals.tests:
        return of_tests.row(evidence)
    if evidence.goals.code:
        return of_code.row(evidence)
    if task.writes_tests or is_tried_as_code(task, evidence.ownership):
        return of_no_code.row_with_nothing_to_try(evidence)
    return of_no_code.row_of_other_work(evidence)


def _linked_places(evidence: TaskEvidence) -> list[Place]:
    work = evidence.work
    places = [piece.place for piece in work.pieces] + [test.place for test in work.tests]
    return places or [Place(path, 1, "") for path in work.files]


def _when_unknown(row: Judgement, evidence: TaskEvidence) -> Judgement:
    if evidence.task.is_reworded:
        return unknown(because("only_reworded"))
    outcomes = map(evidence.outcome_of, evidence.goals.all)
    is_left_to_gate = any(isinstance(outcome, NotTried) and outcome.is_left_to_gate for outcome in outcomes)
    return row._replace(code=row.code or _linked_places(evidence), rule="P-4", is_left_to_gate=is_left_to_gate)


def _before_any_vouch(task: ChangeTask, reading: ChangeReading, measured: Measured, config: Config) -> Judgement:
    if against := reading.against(task):
        may_vouch = task.part.kind == "manual" or (against.kind == "no_work" and not reading.ownership.change.work)
        code = [against.at] if against.at else []
        return Judgement("contradicted", against.reason, against.at, code, rule=against.rule, may_vouch=may_vouch)
    evidence = TaskEvidence(task, reading.ownership, reading.concerns[task], reading.goals[task], measured)
    row = _by_kind(evidence, config)
    if row.status == "unknown":
        row = _when_unknown(row, evidence)
    elif row.untested:
        row = row._replace(rule="P-4")
    set_aside = next((concern.reason for concern in evidence.concerns if concern.rule), None)  # by --code
    return row._replace(overrode=set_aside, may_vouch=task.part.kind == "manual")


def _vouch_of(task: ChangeTask, config: Config) -> str | None:
    is_allowed = task.part.kind == "manual" or config.prove != "strict"
    return task.claim.vouch if task.claim and is_allowed else None


def _vouched(task: ChangeTask, words: str, row: Judgement, reading: ChangeReading) -> Judgement:
    """TaskEvidence that was found anyway is worth more than a word. No word makes up for a failing test."""
    naming_it = [concern for concern in reading.shared_concerns if task in concern.owners]
    if (row.status in ("proved", "present") and not naming_it) or (row.status == "contradicted" and row.rule is None):
        return row
    overrode = row.reason if row.status == "contradicted" else next((concern.reason for concern in naming_it), None)
    reason = because("vouched", words=words)
    if row.status in ("untested", "unknown") and task.part.kind != "manual":  # the reviewer still sees what was lacking
        reason = because("vouched_over", words=words, status=row.status, reason=row.reason)
    return row._replace(status="vouched", reason=reason, rule=None, overrode=overrode, may_vouch=False, may_point=False)


def row_of(task: ChangeTask, reading: ChangeReading, measured: Measured, config: Config) -> Judgement:
    row = _before_any_vouch(task, reading, measured, config)
    words = _vouch_of(task, config)
    return _vouched(task, words, row, reading) if words else row


def shared_concerns_that_stand(reading: ChangeReading, config: Config) -> list[Concern]:
    concerns = [concern for concern in reading.shared_concerns if any(task.is_examined for task in concern.owners)]
    return [concern for concern in concerns if not any(_vouch_of(task, config) for task in concern.owners)]
