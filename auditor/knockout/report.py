"""Puts a proof into words. No stage before this one has any English."""

from collections.abc import Iterator, Mapping, Sequence

from auditor.judge.backing import logged_backing
from auditor.knockout.change.base import ChangeBase
from auditor.knockout.model import ChangeTask, Measured
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.status import of_change, row_of, shared_concerns_that_stand
from auditor.knockout.status.reading import ChangeReading
from auditor.knockout.status.shape import Judgement
from auditor.model.backing import (
    WORST_FIRST,
    Backing,
    ChangeFinding,
    Claim,
    Links,
    LostTest,
    Proving,
    ShownLink,
    TaskProof,
)
from auditor.model.config import Config
from auditor.model.gate import TaskKey
from auditor.model.reason import because
from auditor.model.status import SpecStatus, TaskStatus
from auditor.render.reasons import in_words


def _links_to_log(task: ChangeTask, ownership: Ownership) -> Links:
    work = ownership.of(task)
    links = Links(own={piece.key: piece.digest for piece in work.own if not piece.is_older})
    # A code task notes the tests of its time, so that a later task on the same function needs tests of its own.
    for test in ownership.change.tests if work.own else work.own_tests:
        links["own"][test.key] = test.digest
    shared = {piece.key: piece.digest for piece in work.shared} | {test.key: test.digest for test in work.shared_tests}
    if shared:
        links["shared"] = shared
    if task.pointers:
        links["pointed"] = list(task.pointers)
    return links


def _task_proof(task: ChangeTask, row: Judgement, ownership: Ownership) -> TaskProof:
    links = ownership.of(task).links
    return TaskProof(
        path=task.path,
        line=task.line,
        task=task.id,
        title=task.title,
        backing=Backing(row.status, in_words(row.reason), list(row.code), list(row.untested), list(row.tests)),
        at=row.at,
        rule=row.rule,
        overrode=in_words(row.overrode) if row.overrode else None,
        may_vouch=row.may_vouch,
        may_point=row.may_point,
        is_left_to_gate=row.is_left_to_gate,
        links=_links_to_log(task, ownership),
        shown_links=[ShownLink(link.target.place, link.rule, link.strength, link.is_shared) for link in links],
    )


def _worst_of_subtasks(spec: SpecStatus, parent: TaskStatus, known: Mapping[TaskKey, Backing]) -> Backing:
    backings = {}
    for child in (spec.statuses[position] for position in parent.task.children):
        logged = logged_backing(child.trace) if child.state == "closed" and child.trace else None
        if backing := known.get((spec.path, child.id)) or logged:
            backings[child.id] = backing
    if not backings:
        return Backing("unknown", in_words(because("subtasks_were_done_earlier")))
    worst = min(backings, key=lambda child: WORST_FIRST.index(backings[child].status))
    return Backing(backings[worst].status, in_words(because("as_subtask", task=worst, reason=backings[worst].reason)))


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
    for concern in shared_concerns_that_stand(reading, config):
        assert concern.rule and concern.at
        yield ChangeFinding(concern.rule, concern.at, in_words(concern.reason), [task.key for task in concern.owners])


def report_on(base: ChangeBase, reading: ChangeReading, measured: Measured, config: Config) -> Proving:
    ownership = reading.ownership
    proofs = [_task_proof(task, row_of(task, reading, measured, config), ownership) for task in reading.concerns]
    losses = of_change.lost_tests(reading, measured)
    return Proving(
        base=base.name,
        base_commit=base.commit,
        tasks=sorted(proofs, key=lambda proof: WORST_FIRST.index(proof.backing.status)),
        findings=list(_findings(reading, config)),
        lost_tests=[LostTest(loss.at, loss.how, in_words(loss.reason)) for loss in losses],
        red=list(dict.fromkeys(red.name for red in measured.red)),
        crashed_checks=list(measured.crashed_checks),
        notes=list(dict.fromkeys(map(in_words, of_change.notes(reading, measured)))),
        timed_out=measured.timed_out,
    )
