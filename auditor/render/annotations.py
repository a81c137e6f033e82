"""The findings that SARIF and GitHub pin to a line."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from auditor.model.backing import Concern, TaskProof
from auditor.model.phrases import shorten_title
from auditor.model.report import Report
from auditor.model.result import Result
from auditor.render.concerns import fix_for
from auditor.render.fold import with_setbacks, with_usable_fix, without_contradicted_claims
from auditor.render.gaps import logged_gaps
from auditor.render.headline import proving_of
from auditor.render.words import bare_title, vouch_command

_ADD_A_TEST = "add a test that fails without this code"


class Annotation(NamedTuple):
    finding: Result  # for a concern or a note, its kind stands in place of the rule
    level: Literal["error", "warning", "note"]  # an error makes the command exit 1


def _untested_code(report: Report, proofs: list[TaskProof]) -> list[Result]:
    """A reviewer should see each place in the diff, though it is a result only under `strict`."""
    pinned = {(finding.path, finding.line) for finding in report.findings if finding.rule == "P-4"}
    found = []
    for proof in proofs:
        if proof.rule != "P-4":
            continue
        hollow = {(found.path, found.line) for found in proof.backing.concerns if found.kind == "hollow_test"}
        task = None if proof.backing.status == "shared" else proof.task
        for place in proof.backing.untested:
            if (place.path, place.line) in pinned or (place.path, place.line) in hollow:
                continue
            pinned.add((place.path, place.line))
            message = f"no test notices when {place.name or 'this code'} is taken out"
            if task:
                message = f"{task}: {message}"
            found.append(Result("P-4", "unverified", "warn", place.path, place.line, task, message, _ADD_A_TEST))
    return found


def _way_out_of_unknown(proof: TaskProof, ref: str) -> str:
    if proof.may_vouch:
        way = f"if it is done: {vouch_command(proof, ref)}"
    elif proof.may_point:
        way = f"point at its code: auditor finish {ref} --code PATH[::NAME]"
    else:
        way = "check it by hand"
    return f"{way}; if it is not done: auditor finish {ref} --skip REASON"


def _unknown_tasks(report: Report, proofs: list[TaskProof]) -> list[Result]:
    """Under `strict`, those that were proved just now are results already."""
    pinned = {(finding.path, finding.line, finding.task) for finding in report.findings if finding.rule == "P-4"}
    specs = {spec.path: spec for spec in report.specs}
    found = []
    for proof in proofs:
        place = proof.at or proof
        if proof.backing.word != "not checked" or (place.path, place.line, proof.task) in pinned:
            continue
        message = f'{proof.task} "{shorten_title(bare_title(proof.title))}": {proof.backing.reason}'
        fix = _way_out_of_unknown(proof, specs[proof.path].ref(proof.task))
        found.append(Result("P-4", "not_applicable", "warn", place.path, place.line, proof.task, message, fix))
    return found


def _as_finding(proof: TaskProof, remark: Concern, fix: str) -> Result:
    message = f'{proof.task} "{shorten_title(bare_title(proof.title))}": {remark.message}'
    return Result(remark.kind, "not_applicable", "warn", remark.path, remark.line, proof.task, message, fix)


def _concerns(report: Report, proofs: list[TaskProof]) -> Iterator[Result]:
    """Under `strict`, a doubtful task's first one is a result already."""
    pinned = {(finding.path, finding.line, finding.task) for finding in report.findings if finding.rule == "P-4"}
    specs = {spec.path: spec for spec in report.specs}
    for proof in proofs:
        backing = proof.backing
        is_pinned = (
            backing.word == "doubtful" and ((proof.at or proof).path, (proof.at or proof).line, proof.task) in pinned
        )
        is_said = is_pinned or backing.status == "contradicted"
        vouch = f'auditor finish {specs[proof.path].ref(proof.task)} --vouch "why"'
        for concern in backing.further_concerns if is_said else backing.concerns:
            other_way = "" if backing.status == "vouched" else f"; if it is right as it is: {vouch}"
            yield _as_finding(proof, concern, fix_for(concern) + other_way)


def annotations(report: Report) -> list[Annotation]:
    """Errors come first, then concerns, then untested code and the rest, and last the notes."""
    proofs = logged_gaps(report)
    if proving := proving_of(report):
        proofs = [*proving.tasks, *proofs]
    errors = set(report.errors)
    found = [*_concerns(report, proofs), *_untested_code(report, proofs), *_unknown_tasks(report, proofs)]
    found += without_contradicted_claims(report, report.findings)
    found.sort(key=lambda finding: finding not in errors)
    pinned = [
        Annotation(with_usable_fix(told, report.has_config), "error" if finding in errors else "warning")
        for finding, told in zip(found, with_setbacks(report, found), strict=True)
    ]
    notes = [_as_finding(proof, note, "none, if that is meant") for proof in proofs for note in proof.backing.notes]
    return pinned + [Annotation(note, "note") for note in notes]
