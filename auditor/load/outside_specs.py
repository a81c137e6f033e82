"""`audit PATH` reads lists that `specs` leaves out. No other command sees them, so their fixes need a first step."""

import json
import re
from collections.abc import Sequence

from auditor.model.config import DEFAULT_SPECS
from auditor.model.phrases import join_limited
from auditor.model.report import Report
from auditor.model.result import Result
from auditor.read.discover import find_lists
from auditor.read.globs import matcher
from auditor.read.layouts import find_layouts
from auditor.read.project import Project

_NAMES_A_TASK = re.compile(r"\bauditor (?:finish|record|repro) ")


def _as_glob(path: str) -> str:
    return re.sub(r"[\[\]]", r"\\\g<0>", path)


def _first_step(project: Project, inside: Sequence[str], outside: Sequence[str]) -> str:
    config = project.config
    globs = list(config.specs)
    if not inside and tuple(globs) == DEFAULT_SPECS:
        globs = []  # it would match no list, which is a finding
    globs += map(_as_glob, outside)
    setting = f"set `specs = {json.dumps(globs, ensure_ascii=False)}` in {project.config_name or 'auditor.toml'}"
    if project.config_file is None:
        found_by_init = {path for layout in find_layouts(project) for path in layout.lists}
        if found_by_init.issuperset(outside):
            return "run `auditor init`, which puts this list in `specs`"
        return f"run `auditor init`, and {setting}"
    if excluded := list(filter(matcher(config.exclude), outside)):
        return f"take {join_limited(excluded)} out of `exclude`, and {setting}"
    return setting


def with_working_fixes(project: Project, report: Report) -> Sequence[Result]:
    if not any(_NAMES_A_TASK.search(finding.fix or "") for finding in report.findings):
        return report.results
    inside = find_lists(project.root, project.config)
    outside = [spec for spec in report.specs if spec.path not in inside]
    if not outside:
        return report.results
    step = _first_step(project, inside, [spec.path for spec in outside])
    places = {(spec.path_of(status), status.id) for spec in outside for status in spec.statuses}
    results = []
    for result in report.results:
        if (result.path, result.task) in places and _NAMES_A_TASK.search(result.fix or ""):
            results.append(result._replace(fix=f"{step}; then: {result.fix}"))
        else:
            results.append(result)
    return results
