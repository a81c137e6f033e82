"""Puts a proof into words. The stages before it have no English."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import cast

from auditor.judge.backing import badness, logged_backing
from auditor.judge.review import reviewed, summary_of
from auditor.knockout.change.base import ChangeBase
from auditor.knockout.concerns.shape import Sign
from auditor.knockout.measured import Measured
from auditor.knockout.model import ChangedTest, ChangeTask, Link, Piece
from auditor.knockout.owners.goals import Goals, own_statements
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.status import concerns_of, of_change, row_of, shared_signs_that_stand
from auditor.knockout.status.places import places_of
from auditor.knockout.status.reading import ChangeReading
from auditor.knockout.status.shape import Judgement
from auditor.knockout.wording.asks import asks_of
from auditor.model.backing import (
    Backing,
    ChangeFinding,
    Claim,
    Concern,
    ConcernKind,
    Links,
    LostTest,
    Place,
    Proving,
    ShownLink,
    TaskProof,
)
from auditor.model.config import Config
from auditor.model.reason import because
from auditor.model.review import Review
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import TaskKey
from auditor.render.reasons import in_words


def _links_to_log(task: ChangeTask, ownership: Ownership) -> Links:
    work = ownership.of(task)
    own = [piece for piece in work.own if not piece.is_older]
    links = Links(own={piece.key: piece.digest for piece in own})
    # A code task notes the tests of its time, so that a later task on the same function needs tests of its own.
    for test in ownership.change.tests if work.own and not task.writes_tests else work.own_tests:
        links["own"][test.key] = test.digest
    shared = {piece.key: piece.digest for piece in work.shared} | {test.key: test.digest for test in work.shared_tests}
    if shared:
        links["shared"] = shared
    for piece in (piece for piece in own if piece.is_function):
        digests = [statement.digest for statement in own_statements(task, piece, ownership)]
        links.setdefault("statements", {})[piece.key] = digests
    own_work: list[Piece | ChangedTest] = [*own, *work.own_tests]
    if matched := [target.key for target in own_work if not work.answers_for(target)]:
        links["matched"] = matched
    if work.digests_of_passages:
        links["passages"] = work.digests_of_passages
    if task.pointers:
        links["pointed"] = list(task.pointers)
    return links


def _as_concern(sign: Sign, task: ChangeTask) -> Concern:
    at = sign.at or task
    return Concern(cast(ConcernKind, sign.kind), at.path, at.line, in_words(sign.reason))


def _backing(task: ChangeTask, row: Judgement, reading: ChangeReading) -> Backing:
    places = places_of(task, reading.goals.get(task, Goals()), reading.ownership)
    # A task that is shown to have no work gets no guess at it.
    code = [] if row.status == "contradicted" and places.are_a_guess else places.best_first
    if row.at and (row.status == "contradicted" or task in reading.earlier):
        code = list(dict.fromkeys([row.at, *code]))
    return Backing(
        status=row.status,
        reason=in_words(row.reason),
        code=code,
        untested=list(row.untested),
        tests=list(row.tests),
        concerns=[_as_concern(sign, task) for sign in concerns_of(task, reading)],
        notes=[_as_concern(sign, task) for sign in reading.signs[task] if sign.is_note],
        code_is_a_guess=row.status != "contradicted" and (places.are_a_guess or task in reading.earlier),
        is_partly_tested=row.is_partly_tested,
        is_proved_together=row.is_proved_together,
    )


def _shown(link: Link) -> ShownLink:
    place = link.target.place
    at = Place(place.path, link.statements[0].line, place.name) if link.statements else place
    return ShownLink(at, link.rule, link.strength, link.is_shared)


def _task_proof(task: ChangeTask, row: Judgement, reading: ChangeReading, is_closing: bool) -> TaskProof:
    return TaskProof(
        path=task.path,
        line=task.line,
        task=task.id,
        title=task.title,
        backing=_backing(task, row, reading),
        at=row.at,
        rule=row.rule,
        overrode=in_words(row.overrode) if row.overrode else None,
        may_vouch=row.may_vouch,
        may_point=row.may_point,
        is_left_to_gate=row.is_left_to_gate,
        links=_links_to_log(task, reading.ownership) if is_closing else Links(),
        shown_links=list(map(_shown, reading.ownership.of(task).links.values())),
        asks=asks_of(task.text),
        under=[words for words in (task.text.heading, task.text.parent) if words],
    )


def _worst_of_subtasks(spec: SpecStatus, parent: TaskStatus, known: Mapping[TaskKey, Backing]) -> Backing:
    backings = {}
    for child in (spec.statuses[position] for position in parent.task.children):
        logged = logged_backing(child.trace) if child.state == "closed" and child.trace else None
        if backing := known.get((spec.path, child.id)) or logged:
            backings[child.id] = backing
    if not backings:
        return Backing("unknown", in_words(because("subtasks_were_done_earlier")))
    worst = min(backings, key=lambda child: badness(backings[child]))
    reason = in_words(because("as_subtask", task=worst, reason=backings[worst].reason))
    return replace(backings[worst], reason=reason, code=[], untested=[], tests=[], notes=[], code_is_a_guess=False)


def parents_backing(
    specs: Sequence[SpecStatus], claims: Sequence[Claim], proofs: Sequence[TaskProof]
) -> dict[TaskKey, Backing]:
    """A claim that got no row is a parent, and takes the worst backing of its subtasks."""
    known = {(proof.path, proof.task): proof.backing for proof in proofs}
    wanted = {(claim.path, claim.task) for claim in claims} - known.keys()
    for spec in specs:
        for status in reversed(spec.tasks):  # subtasks stand below their parents
            if (spec.path, status.id) in wanted:
                known[spec.path, status.id] = _worst_of_subtasks(spec, status, known)
    return {key: known[key] for key in wanted if key in known}


def _findings(reading: ChangeReading, config: Config) -> Iterator[ChangeFinding]:
    for sign in shared_signs_that_stand(reading, config):
        assert sign.rule and sign.at
        yield ChangeFinding(sign.rule, sign.at, in_words(sign.reason), [task.key for task in sign.owners])


def report_on(
    base: ChangeBase,
    reading: ChangeReading,
    measured: Measured,
    config: Config,
    is_closing: bool,
    review: Review | None,
) -> Proving:
    """Only a closure needs the links in the form that a log keeps."""
    proofs = [_task_proof(task, row_of(task, reading, measured, config), reading, is_closing) for task in reading.signs]
    if review:
        vouches = {task.key: task.claim.vouch for task in reading.signs if task.claim}
        proofs = reviewed(proofs, review, vouches, config.prove == "strict")
    notes = list(dict.fromkeys(map(in_words, of_change.notes(reading, measured))))
    if review and review.unknown_tasks:
        notes.append(in_words(because("reply_names_unknown_tasks", tasks=review.unknown_tasks)))
    losses = of_change.lost_tests(reading, measured)
    return Proving(
        base=base.name,
        base_commit=base.commit,
        tasks=sorted(proofs, key=lambda proof: badness(proof.backing)),
        findings=list(_findings(reading, config)),
        lost_tests=[LostTest(loss.at, loss.how, in_words(loss.reason)) for loss in losses],
        red=list(dict.fromkeys(red.name for red in measured.red)),
        crashed_checks=list(measured.crashed_checks),
        notes=notes,
        changed_files=list(reading.ownership.change.files),
        review=summary_of(proofs, review) if review else None,
        timed_out=measured.timed_out,
        interrupted=measured.interrupted,
    )
