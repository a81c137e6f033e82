"""Turns what proving found into results, for the rules that report it."""

from collections.abc import Iterator

from auditor.judge.backing import cause_of, may_be_legacy, ways_to_back
from auditor.judge.facts import Facts
from auditor.judge.rule import Rule
from auditor.model.backing import TaskProof
from auditor.model.phrases import join_limited, shorten_title
from auditor.model.result import Result, Verdict


def task_result(rule: Rule, facts: Facts, proof: TaskProof, verdict: Verdict, fix: str) -> Result:
    ref = next(spec.ref(proof.task) for spec in facts.specs if spec.path == proof.path)
    fixes = [fix, *ways_to_back(proof, ref), f"if it is not done: auditor finish {ref} --skip REASON"]
    message = f'{proof.task} "{shorten_title(proof.title, 48)}": {proof.backing.reason}'
    place = proof.at or proof
    return Result(
        rule.id, verdict, rule.level, place.path, place.line, proof.task, message, "; ".join(fixes), cause_of(proof)
    )


def results_under(rule: Rule, facts: Facts, fix: str) -> Iterator[Result]:
    """The findings that proving filed under this rule: on tasks, and then on the change."""
    if facts.proving is None:
        return
    for proof in facts.proving.tasks:
        if proof.rule == rule.id and (proof.path, proof.task) not in facts.proving.legacy:
            verdict: Verdict = "not_applicable" if proof.backing.status == "unknown" else "unverified"
            yield task_result(rule, facts, proof, verdict, fix)
    for finding in facts.proving.findings:
        if finding.rule == rule.id and not may_be_legacy(finding, facts.proving):
            owners = join_limited(task_id for _, task_id in finding.owners)
            message = finding.message
            if owners and owners not in message:
                message += f" (it may belong to {owners})"
            way_out = f"{fix}; if a task is not done: auditor finish TASK --skip REASON"
            at = finding.at
            yield Result(rule.id, "unverified", rule.level, at.path, at.line, None, message, way_out, message)
