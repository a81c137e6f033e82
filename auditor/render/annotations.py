"""The findings that SARIF and GitHub pin to a line."""

from auditor.model.report import Report
from auditor.model.result import Result
from auditor.render.fold import with_usable_fix
from auditor.render.headline import proving_of

_ADD_A_TEST = "add a test that fails without this code"


def _untested_code(report: Report) -> list[Result]:
    """A reviewer should see each place in the diff, though it is a result only under `strict`."""
    proving = proving_of(report)
    if proving is None:
        return []
    pinned = {(finding.path, finding.line) for finding in report.findings if finding.rule == "P-4"}
    found = []
    for proof in proving.tasks:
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


def annotations(report: Report) -> list[tuple[Result, bool]]:
    """Each with whether it makes the command exit 1. Those come first, and among the rest, untested code does."""
    errors = set(report.errors)
    found = [*_untested_code(report), *report.findings]
    found.sort(key=lambda finding: finding not in errors)
    return [(with_usable_fix(finding, report.has_config), finding in errors) for finding in found]
