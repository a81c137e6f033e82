"""Each task's backing, from what reading found and from what the runs showed."""

from auditor.knockout.concerns.shape import Sign
from auditor.knockout.measured import Measured, NotTried
from auditor.knockout.model import ChangeTask
from auditor.knockout.owners.goals import is_tried_as_code
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.status import of_checks, of_code, of_no_code, of_tests
from auditor.knockout.status.reading import ChangeReading
from auditor.knockout.status.shape import Judgement, TaskEvidence, unknown
from auditor.model.config import Config
from auditor.model.reason import Reason, because

# What no edit by the task's author could change.
_PAST_MENDING = (
    "no_check_for_language",
    "is_a_browser_test",
    "no_empty_value",
    "no_other_value",
    "only_a_missing_name",
    "tests_do_not_load",
)


def _by_kind(evidence: TaskEvidence, config: Config) -> Judgement:
    task = evidence.task
    if not evidence.work.has_pointed_code:
        if task.part.kind == "manual":
            return unknown(because("manual_step"), needs_a_word=True)
        if task.part.kind == "check":
            return of_checks.row(task, config, evidence.measured)
    if evidence.goals.tests:
        row = of_tests.row(evidence)
        return of_code.row(evidence) if evidence.goals.code and row.status == "proved" else row
    if evidence.goals.code:
        return of_code.row(evidence)
    if task.writes_tests or is_tried_as_code(task, evidence.ownership):
        return of_no_code.row_with_nothing_to_try(evidence)
    return of_no_code.row_of_other_work(evidence)


def _when_unknown(row: Judgement, evidence: TaskEvidence) -> Judgement:
    if evidence.task.is_reworded:
        return unknown(because("only_reworded"))
    outcomes = list(map(evidence.outcome_of, evidence.goals.all))
    is_left_to_gate = any(isinstance(outcome, NotTried) and outcome.is_left_to_gate for outcome in outcomes)
    needs_a_word = row.needs_a_word or row.reason.innermost.code in _PAST_MENDING
    return row._replace(rule="P-4", is_left_to_gate=is_left_to_gate, needs_a_word=needs_a_word)


def concerns_of(task: ChangeTask, reading: ChangeReading) -> list[Sign]:
    return [sign for sign in reading.signs[task] if sign.kind != "gap" and not sign.rule and not sign.is_note]


def _taken_by_pointing(task: ChangeTask, ownership: Ownership) -> Reason | None:
    """Code that came in another task's turn, and that would be that task's but for --code."""
    work = ownership.of(task)
    turns = ownership.turns
    for piece in (piece for piece in work.own if work.links[piece].rule == "pointed_at"):
        closed = [other for other in turns.closed_with(piece) if piece.key in other.logged_links.get("own", {})]
        alone = [turns.coders_in_step(step) for step in piece.steps if step != task.step]
        writers = [*closed, *(coders[0] for coders in alone if len(coders) == 1)]
        if losers := [other for other in writers if piece not in ownership.of(other).links]:
            return because("was_written_with", name=piece.definition.name, task=losers[0].id)
    return None


def _before_any_vouch(task: ChangeTask, reading: ChangeReading, measured: Measured, config: Config) -> Judgement:
    if against := reading.against(task):
        is_manual = task.part.kind == "manual"
        may_vouch = is_manual or (against.kind == "no_work" and not reading.ownership.change.work)
        return Judgement(
            "contradicted", against.reason, against.at, rule=against.rule, may_vouch=may_vouch, needs_a_word=is_manual
        )
    evidence = TaskEvidence(task, reading.ownership, reading.signs[task], reading.goals[task], measured)
    if earlier := reading.earlier.get(task):
        row = Judgement("unknown", because("is_in_the_base", place=str(earlier.at)), earlier.at, needs_a_word=True)
    else:
        row = _by_kind(evidence, config)
    concerns = concerns_of(task, reading)
    if concerns and row.status not in ("contradicted", "untested"):
        row = Judgement("unknown", concerns[0].reason, concerns[0].at, row.untested, row.tests, needs_a_word=True)
    if row.status == "unknown":
        row = _when_unknown(row, evidence)
    elif row.untested:
        row = row._replace(rule="P-4")
    set_aside = next((sign.reason for sign in evidence.signs if sign.rule), None)  # by --code
    would_block = row.rule is not None and config.prove == "strict"
    return row._replace(
        overrode=set_aside or _taken_by_pointing(task, reading.ownership),
        may_vouch=task.part.kind == "manual" or (row.needs_a_word and would_block),
        may_point=row.may_point and not task.pointers,  # it has tried that
    )


def _vouched(task: ChangeTask, words: str, row: Judgement, reading: ChangeReading) -> Judgement:
    """Evidence that was found anyway is worth more than a word. No word makes up for a failing test."""
    naming_it = [sign for sign in reading.shared_signs if task in sign.owners]
    if (row.status in ("proved", "present") and not naming_it) or (row.status == "contradicted" and row.rule is None):
        return row
    answered = [*naming_it, *concerns_of(task, reading)]
    overrode = row.reason if row.status == "contradicted" else next((sign.reason for sign in answered), None)
    reason = because("vouched", words=words)
    is_said = overrode == row.reason or task.part.kind == "manual"
    if row.status in ("untested", "unknown") and not is_said:  # the reviewer still sees what was lacking
        reason = because("vouched_over", words=words, status=row.status, reason=row.reason)
    return Judgement("vouched", reason, row.at, row.untested, row.tests, overrode=overrode)


def _vouch_of(task: ChangeTask) -> str | None:
    return task.claim.vouch if task.claim else None


def _is_newer_than_its_closure(task: ChangeTask, row: Judgement, ownership: Ownership) -> bool:
    """Whether it is contradicted by code that has changed since. Whoever vouched has not seen that."""
    if row.status != "contradicted" or row.at is None:
        return False
    at_fault = [piece for piece in ownership.of(task).pieces if piece.place == row.at]
    return any(task.logged_digests.get(piece.key, piece.digest) != piece.digest for piece in at_fault)


def row_of(task: ChangeTask, reading: ChangeReading, measured: Measured, config: Config) -> Judgement:
    row = _before_any_vouch(task, reading, measured, config)
    words = None if _is_newer_than_its_closure(task, row, reading.ownership) else _vouch_of(task)
    return _vouched(task, words, row, reading) if words and (row.needs_a_word or config.prove != "strict") else row


def shared_signs_that_stand(reading: ChangeReading, config: Config) -> list[Sign]:
    signs = [sign for sign in reading.shared_signs if any(task.is_examined for task in sign.owners)]
    return [sign for sign in signs if config.prove == "strict" or not any(map(_vouch_of, sign.owners))]
