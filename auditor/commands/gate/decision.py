"""Which findings block a release."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from auditor.judge.change import TaskMatch
from auditor.judge.rule import Rule
from auditor.judge.rulebook import rules_by_id
from auditor.model.result import Result
from auditor.model.status import SpecStatus
from auditor.model.task import TaskKey

_Place = tuple[str | None, str | None]


class Inherited(NamedTuple):
    """Findings that a change only took over from its base."""

    on_tasks: Collection[tuple[str, _Place]] = ()
    files: Collection[str] = ()  # those whose content the base has


def inherited_findings(
    matches: Sequence[TaskMatch],
    base_results: Sequence[Result],
    claims: Collection[TaskKey],
    specs: Sequence[SpecStatus],
) -> set[tuple[str, _Place]]:
    rules_at: dict[_Place, set[str]] = {}
    for result in base_results:
        if result.verdict != "verified":
            rules_at.setdefault((result.path, result.task), set()).add(result.rule)
    timed_rules = {rule.id for rule in rules_by_id().values() if rule.changes_with_time}
    by_path = {spec.path: spec for spec in specs}
    inherited: set[tuple[str, _Place]] = set()
    for old_spec, old_status, path, status in matches:
        if not path or not status or (path, status.id) in claims:
            continue
        old_place = (old_spec.path_of(old_status), old_status.id)
        place = (by_path[path].path_of(status), status.id)
        for rule_id in rules_at.get(old_place, set()) | timed_rules:
            inherited.add((rule_id, place))
    return inherited


def _warning_blocks(finding: Result, rule: Rule, claimed: Collection[_Place], inherited: Inherited) -> bool:
    if finding.cause in rule.harmless_causes:
        return False
    match rule.blocks:
        case "always":
            return True
        case "on_claimed_tasks":
            return (finding.path, finding.task) in claimed
        case "in_changed_files":
            return finding.path not in inherited.files or finding.line is None
        case "never":
            return False


def blocking(results: Sequence[Result], specs: Sequence[SpecStatus], inherited: Inherited, soft: bool) -> list[Result]:
    rules = rules_by_id()
    claimed: set[_Place] = set()
    for spec in specs:
        claimed.update((spec.path_of(status), status.id) for status in spec.statuses if status.claims_done)

    def blocks(finding: Result) -> bool:
        if (finding.rule, (finding.path, finding.task)) in inherited.on_tasks:
            return False
        if finding.level == "fail":
            return True
        return not soft and _warning_blocks(finding, rules[finding.rule], claimed, inherited)

    return [result for result in results if result.verdict != "verified" and blocks(result)]
