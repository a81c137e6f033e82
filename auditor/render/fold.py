"""Folds findings that share a cause, so that a big project still gives about one screen."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence

from auditor.judge.rules.a2_stale import NO_TIME
from auditor.model.phrases import count, join_limited
from auditor.model.report import Report
from auditor.model.result import Result

_FEW = 3


def _one_line(group: Sequence[Result], names: dict[str, str]) -> Result:
    first = group[0]
    if len(group) == 1:
        return first
    paths = {finding.path for finding in group}
    if first.task is None:
        what = count(len(group), "place") + (f" in {count(len(paths), 'file')}" if len(paths) > 1 else "")
    elif len(paths) > 1:
        what = f"{count(len(group), 'task')} in {count(len(paths), 'spec')}"
    else:
        what = f"{count(len(group), 'task')} ({join_limited((finding.task or '' for finding in group), 4)})"
    fix = first.fix
    if len({finding.fix for finding in group}) > 1 or first.task is None:
        fix = f"{first.fix}  # the first; -v shows each"
    if first.rule in ("A-1", "E-1") or first.cause == NO_TIME:
        name = names.get(first.path or "")
        if name and str(first.fix).startswith("auditor finish"):
            fix = "auditor finish --all" if len(paths) > 1 else f"auditor finish --spec {shlex.quote(name)}"
    return first._replace(task=None, message=f"{what}: {first.cause}", fix=fix)


def _grouped(findings: Iterable[Result], by_path: bool) -> list[list[Result]]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.rule, finding.verdict, finding.cause, by_path and finding.path].append(finding)
    return list(groups.values())


def fold(report: Report, findings: Sequence[Result]) -> list[Result]:
    """A few findings stay as they are. More become a line for each spec, or else one line."""
    names = {spec.path: spec.spec.name for spec in report.specs}
    lines = []
    for group in _grouped(findings, by_path=False):
        by_spec = _grouped(group, by_path=True)
        if group[0].cause == NO_TIME or len(by_spec) > _FEW:  # having no time only repeats what A-1 says
            lines.append(_one_line(group, names))
        else:
            lines += group if len(group) <= _FEW else [_one_line(each, names) for each in by_spec]
    return sorted(lines, key=lambda line: (line.level != "fail", line.path or "", line.line or 0))
