"""The two ends of a second reading: the brief that goes out, and the reply that comes back."""

from collections.abc import Sequence
from pathlib import Path

from auditor.errors import UsageError
from auditor.model.report import Report
from auditor.model.review import Review
from auditor.model.status import SpecStatus
from auditor.read.project import Project
from auditor.render.brief import render_brief
from auditor.render.headline import proving_of

NEEDS_A_PROOF = (
    "is for `prove`, and for a gate that proves: "
    "one with --base or --complete, without --no-replay, and with `prove` on"
)


def brief(report: Report) -> str:
    """What a second reader needs in order to judge the tasks that `prove` or `gate` examined."""
    proving = proving_of(report)
    if proving is None:
        raise UsageError(f"a brief {NEEDS_A_PROOF}")
    return render_brief(proving, report.root)


def review_in(file: str | Path | None, project: Project, specs: Sequence[SpecStatus]) -> Review | None:
    """Read before any check runs: a check is slow, and may leave files behind."""
    if file is None:
        return None
    from auditor.load.review import load_review  # it is slow to load

    return load_review(project.root, specs, Path(file))
