"""Folds findings that share a cause, so that a big project still gives about one screen."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from auditor.judge.rule import Rule
from auditor.judge.rulebook import rules_by_id
from auditor.model.phrases import count, join_limited
from auditor.model.report import Report
from auditor.model.result import Result

_FEW = 3


def _subject(group: Sequence[Result]) -> str:
    """What a group of findings is about, such as "5 tasks in 2 specs"."""
    paths = {finding.path for finding in group}
    if group[0].task is None:
        places = count(len(group), "place")
        return f"{places} in {count(len(paths), 'file')}" if len(paths) > 1 else places
    tasks = count(len(group), "task")
    if len(paths) > 1:
        return f"{tasks} in {count(len(paths), 'spec')}"
    ids = [finding.task or "" for finding in group]
    return f"{tasks} ({join_limited(ids, 4)})"


def _shared_fix(group: Sequence[Result], rule: Rule, spec_names: dict[str, str]) -> str | None:
    first = group[0]
    spec_name = spec_names.get(first.path or "")
    is_fixed_by_finish = rule.fixed_by_finish or first.cause in rule.echo_causes
    if is_fixed_by_finish and spec_name and str(first.fix).startswith("auditor finish"):
        if any(finding.path != first.path for finding in group):
            return "auditor finish --all"
        return f"auditor finish --spec {shlex.quote(spec_name)}"
    if first.task is None or any(finding.fix != first.fix for finding in group):
        return f"{first.fix}  # the first; -v shows each"
    return first.fix


def _one_line(group: Sequence[Result], rule: Rule, spec_names: dict[str, str]) -> Result:
    first = group[0]
    if len(group) == 1:
        return first
    message = f"{_subject(group)}: {first.cause}"
    return first._replace(task=None, message=message, fix=_shared_fix(group, rule, spec_names))


def _grouped(findings: Iterable[Result], key: Callable[[Result], Hashable]) -> list[list[Result]]:
    groups = defaultdict(list)
    for finding in findings:
        groups[key(finding)].append(finding)
    return list(groups.values())


def fold(report: Report, findings: Sequence[Result]) -> list[Result]:
    """A few findings stay as they are. More become a line for each spec, or else one line."""
    rules = rules_by_id()
    spec_names = {spec.path: spec.spec.name for spec in report.specs}
    lines = []
    for group in _grouped(findings, lambda finding: (finding.rule, finding.verdict, finding.cause)):
        rule = rules[group[0].rule]
        by_path = _grouped(group, lambda finding: finding.path)
        if group[0].cause in rule.echo_causes or len(by_path) > _FEW:
            lines.append(_one_line(group, rule, spec_names))
        elif len(group) > _FEW:
            lines.extend(_one_line(same_path, rule, spec_names) for same_path in by_path)
        else:
            lines.extend(group)
    return sorted(lines, key=lambda line: (line.level != "fail", line.path or "", line.line or 0))
