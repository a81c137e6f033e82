"""The findings that SARIF and GitHub pin to a line."""

from auditor.model.backing import TaskProof
from auditor.model.phrases import shorten_title
from auditor.model.report import Report
from auditor.model.result import Result
from auditor.render.fold import with_setbacks, with_usable_fix, without_contradicted_claims
from auditor.render.gaps import logged_gaps
from auditor.render.headline import proving_of
from auditor.render.words import bare_title, vouch_command

_ADD_A_TEST = "add a test that fails without this code"


def _untested_code(report: Report, proofs: list[TaskProof]) -> list[Result]:
    """A reviewer should see each place in the diff, though it is a result only under `strict`."""
    pinned = {(finding.path, finding.line) for finding in report.findings if finding.rule == "P-4"}
    found = []
    for proof in proofs:
        if proof.rule != "P-4":
            continue
        task = None if proof.backing.status == "shared" else proof.task
        for place in proof.backing.untested:
            if (place.path, place.line) in pinned:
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
        if proof.backing.status != "unknown" or (place.path, place.line, proof.task) in pinned:
            continue
        message = f'{proof.task} "{shorten_title(bare_title(proof.title))}": {proof.backing.reason}'
        fix = _way_out_of_unknown(proof, specs[proof.path].ref(proof.task))
        found.append(Result("P-4", "not_applicable", "warn", place.path, place.line, proof.task, message, fix))
    return found


def annotations(report: Report) -> list[tuple[Result, bool]]:
    """Each with whether it makes the command exit 1. Those come first, and among the rest, untested code does."""
    proofs = logged_gaps(report)
    if proving := proving_of(report):
        proofs = [*proving.tasks, *proofs]
    errors = set(report.errors)
    found = _untested_code(report, proofs) + _unknown_tasks(report, proofs)
    found += without_contradicted_claims(report, report.findings)
    found.sort(key=lambda finding: finding not in errors)
    return [
        (with_usable_fix(told, report.has_config), finding in errors)
        for finding, told in zip(found, with_setbacks(report, found), strict=True)
    ]
