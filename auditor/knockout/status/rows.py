"""Turns what was found of a task into its row, and applies the ways out: --vouch and --code."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from auditor.judge.backing import logged_backing
from auditor.knockout.concerns.against import Objection
from auditor.knockout.model import Change
from auditor.knockout.owners.party import Party
from auditor.knockout.status.shape import Verdict
from auditor.model.backing import WORST_FIRST, Backing, ChangeFinding, Claim, Links, ProofRule, TaskProof
from auditor.model.gate import TaskKey
from auditor.model.status import SpecStatus, TaskStatus


def links_of(party: Party, change: Change) -> Links:
    links = Links(own={found.key: found.digest for found in party.own if not found.is_older})
    # A code task notes the tests of its time, so that a later task on the same function needs tests of its own.
    for test in change.tests if party.own else party.own_tests:
        links["own"][test.key] = test.digest
    if shared := {found.key: found.digest for found in party.shared} | {t.key: t.digest for t in party.shared_tests}:
        links["shared"] = shared
    if pointed := party.links.get("pointed"):
        links["pointed"] = list(pointed)
    return links


def contradiction(objection: Objection) -> Verdict:
    return Verdict(Backing("contradicted", objection.reason, [objection.at] if objection.at else []), objection.at)


def row_for(party: Party, verdict: Verdict, objection: Objection | None, change: Change) -> TaskProof:
    backing = verdict.backing
    rule: ProofRule | None = None
    if objection:
        rule = objection.rule
    elif backing.status in ("untested", "unknown") or backing.untested:
        rule = "P-4"
    return TaskProof(
        path=party.path,
        line=party.task.line,
        task=party.task.id,
        title=party.task.title,
        backing=backing,
        at=verdict.at,
        rule=rule,
        may_vouch=party.ask.kind == "manual" or bool(objection and objection.is_empty_change),
        may_point=verdict.may_point,
        links=links_of(party, change),
    )


def vouched(party: Party, row: TaskProof, findings: Sequence[ChangeFinding]) -> TaskProof:
    """Evidence that was found anyway is worth more than a word. No word makes up for a failing test."""
    assert party.claim and party.claim.vouch
    status = row.backing.status
    naming_it = [finding.message for finding in findings if (row.path, row.task) in finding.owners]
    if (status in ("proved", "present") and not naming_it) or (status == "contradicted" and row.rule is None):
        return row
    overrode = row.backing.reason if status == "contradicted" else next(iter(naming_it), None)
    reason = party.claim.vouch
    if status in ("untested", "unknown") and party.ask.kind != "manual":  # the reviewer still sees what was lacking
        reason += f" (without that word it is {status}: {row.backing.reason})"
    backing = replace(row.backing, status="vouched", reason=reason)
    return replace(row, backing=backing, rule=None, overrode=overrode, may_vouch=False, may_point=False)


def parents_backing(
    specs: Sequence[SpecStatus], claims: Sequence[Claim], rows: Sequence[TaskProof]
) -> dict[TaskKey, Backing]:
    """A claim that got no row is a parent, and takes the worst backing of its subtasks."""
    known = {(row.path, row.task): row.backing for row in rows}
    wanted = {(claim.path, claim.task) for claim in claims} - known.keys()
    for spec in specs:
        for status in reversed(spec.tasks):  # subtasks stand below their parents
            if (spec.path, status.id) in wanted:
                known[spec.path, status.id] = _worst_of_subtasks(spec, status, known)
    return {key: known[key] for key in wanted if key in known}


def _worst_of_subtasks(spec: SpecStatus, parent: TaskStatus, known: Mapping[TaskKey, Backing]) -> Backing:
    backings = {}
    for child in (spec.statuses[position] for position in parent.task.children):
        logged = logged_backing(child.trace) if child.state == "closed" and child.trace else None
        if backing := known.get((spec.path, child.id)) or logged:
            backings[child.id] = backing
    if not backings:
        return Backing("unknown", "its subtasks were done earlier, and were not proved")
    worst = min(backings, key=lambda child: WORST_FIRST.index(backings[child].status))
    return Backing(backings[worst].status, f"as its subtask {worst}: {backings[worst].reason}")
