import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from auditor.errors import UsageError
from auditor.load.facts import gather
from auditor.load.ignored_logs import ignored_log_problems
from auditor.load.report import report_on
from auditor.model.report import Report
from auditor.read.clock import now_or
from auditor.read.files import is_absent
from auditor.read.log import LOG_FILE
from auditor.read.project import Project, find_project
from auditor.read.snapshot import read_project


def _scope(start: Path, paths: Sequence[str | Path]) -> tuple[Project, list[str]]:
    """The project that the paths are in, and the paths from its root."""
    places = []
    for path in paths:
        place = start / path
        if is_absent(place):
            raise UsageError(f"{path} does not exist")
        if place.is_dir():
            places.append(place.resolve())
        else:
            folder = place.parent.resolve()
            places.append(folder if LOG_FILE.fullmatch(place.name) else folder / place.name)
    common = Path(os.path.commonpath([place if place.is_dir() else place.parent for place in places]))
    project = find_project(common, default_root=start if common.is_relative_to(start) else None)
    return project, [place.relative_to(project.root).as_posix() for place in places]


def _has_unclosed_claim(report: Report) -> bool:
    return any(status.state == "claimed" for spec in report.specs for status in spec.statuses)


def audit(root: str | Path = ".", *, paths: Sequence[str | Path] = (), now: int | None = None) -> Report:
    """Apply the rules to the project at or above `root`, or only to the lists and folders in `paths`.

    `now` is in epoch milliseconds. This runs nothing from the project and writes nothing.
    """
    return run_audit(root, paths, now, use_cache=False, findings_only=False)


def run_audit(
    root: str | Path, paths: Sequence[str | Path], now: int | None, *, use_cache: bool, findings_only: bool
) -> Report:
    """With `findings_only`, the report may lack its verified results, and so cannot count them."""
    if paths:
        project, scopes = _scope(Path(root).resolve(), [paths] if isinstance(paths, str) else paths)
    else:
        project = find_project(root)
        scopes = []
    reading = read_project(project, scopes, use_cache=use_cache)
    ignored_logs = ignored_log_problems(project, [spec.path for spec in reading.specs], reading.files)
    problems = [*reading.not_opened, *reading.unmatched, *ignored_logs]
    facts = gather(project, reading.specs, now_or(now), scopes, problems)
    report = report_on(project, facts._replace(findings_only=findings_only))
    if scopes:
        from auditor.load.outside_specs import with_working_fixes  # a plain audit need not load it

        report = replace(report, results=with_working_fixes(project, report))
    if _has_unclosed_claim(report):
        from auditor.load.leads import find_leads  # nor this

        report = replace(report, leads=find_leads(project, report.specs, with_legacy=False))
    return report
