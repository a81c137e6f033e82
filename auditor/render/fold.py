"""Chooses the findings that people see: one cause gets one line, and a big project about one screen."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence

from auditor.judge.backing import setback
from auditor.judge.rule import Rule
from auditor.judge.rulebook import rules_by_id
from auditor.judge.rules.a2_stale import NO_TIME
from auditor.model.phrases import count, join_limited
from auditor.model.report import Report
from auditor.model.result import Result
from auditor.render.headline import proving_of

_FEW = 3
_MOST_PARENTS = 4
FIRST_STEPS = "try `auditor prove --all-ticks`, or set the project up with `auditor init`"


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


def is_echo(finding: Result, silent: Collection[tuple[str | None, str | None]]) -> bool:
    """Whether this is an A-2 that only repeats the A-1 of a task in `silent`."""
    return finding.cause == NO_TIME and (finding.path, finding.task) in silent


def without_contradicted_claims(report: Report, findings: Sequence[Result]) -> list[Result]:
    """Leaves out the missing closure of a task that `finish` would refuse anyway."""
    proving = proving_of(report)
    proofs = proving.tasks if proving else []
    contradicted = {(proof.path, proof.task) for proof in proofs if proof.backing.status == "contradicted"}
    return [
        finding
        for finding in findings
        if finding.rule not in ("A-1", "A-2") or (finding.path, finding.task) not in contradicted
    ]


def without_echoes(report: Report, findings: Sequence[Result]) -> list[Result]:
    silent = {(finding.path, finding.task) for finding in report.findings if finding.rule == "A-1"}
    return [finding for finding in without_contradicted_claims(report, findings) if not is_echo(finding, silent)]


def with_setbacks(report: Report, findings: Sequence[Result]) -> list[Result]:
    """Says why an open or unclosed task was refused or reopened. A gate that proves has rows for its claims."""
    rules = ("C-1",) if proving_of(report) else ("C-1", "A-1")
    setbacks: dict[tuple[str | None, str | None], str] = {}
    for spec in report.specs:
        for status in spec.tasks:
            if status.entries and status.state in ("open", "claimed") and (why := setback(status)):
                setbacks[spec.path, status.id] = why
    if not setbacks:
        return list(findings)
    told = []
    for finding in findings:
        why = setbacks.get((finding.path, finding.task))
        if why and finding.rule in rules:
            told.append(finding._replace(message=f"{finding.message}; it {why}", cause=f"{finding.cause}; each {why}"))
        else:
            told.append(finding)
    return told


def with_usable_fix(finding: Result, has_config: bool, instead: str | None = FIRST_STEPS) -> Result:
    """With no config, `finish` would run nothing and still close the task, so it is never advised."""
    fix = finding.fix or ""
    if has_config or not fix.startswith("auditor finish") or " --skip " in fix:
        return finding
    return finding._replace(fix=instead)


def _without_rows(report: Report, findings: list[Result]) -> list[Result]:
    """Leaves out what a row of backings says."""
    proving = proving_of(report)
    if proving is None:
        return findings
    contradicted = [proof for proof in proving.tasks if proof.backing.status == "contradicted"]
    said = {("E-2", (proof.at or proof).path, proof.task) for proof in contradicted if proof.rule is None}
    return [
        finding
        for finding in findings
        if not finding.rule.startswith("P-") and (finding.rule, finding.path, finding.task) not in said
    ]


def _first_contact(report: Report, findings: Sequence[Result]) -> list[Result]:
    """Every tick lacks a closure here, so the parents over open subtasks are the findings worth naming."""
    parents = [finding for finding in findings if finding.rule == "A-3"]
    lines = fold(report, [finding for finding in findings if finding.rule != "A-3"])
    lines += parents[:_MOST_PARENTS]
    if rest := parents[_MOST_PARENTS:]:
        lines.append(rest[0]._replace(message=f"and {len(rest):,} more; -v shows each"))
    return lines


def sections_for_people(report: Report, verbose: bool) -> list[tuple[str, list[Result]]]:
    sections = []
    for heading, findings in report.sections:
        shown = with_setbacks(report, _without_rows(report, without_echoes(report, findings)))
        if not verbose:
            shown = fold(report, shown) if report.has_config else _first_contact(report, shown)
        if shown:
            sections.append((heading, [with_usable_fix(finding, report.has_config, None) for finding in shown]))
    return sections
