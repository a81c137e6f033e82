"""Which findings block a release."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from auditor.judge.change import TaskMatch
from auditor.model.gate import TaskKey
from auditor.model.result import Result
from auditor.model.snapshot import NO_TASK
from auditor.model.status import SpecStatus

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
    by_path = {spec.path: spec for spec in specs}
    return {
        (rule, (by_path[path].path_of(now), now.id))
        for old_spec, old, path, now in matches
        if path and now and (path, now.id) not in claims
        for rule in (*rules_at.get((old_spec.path_of(old), old.id), ()), "A-2")  # time passes without any change
    }


def blocking(results: Sequence[Result], specs: Sequence[SpecStatus], inherited: Inherited, soft: bool) -> list[Result]:
    claimed = {(spec.path_of(each), each.id) for spec in specs for each in spec.statuses if each.claims_done}

    def blocks(finding: Result) -> bool:
        place = (finding.path, finding.task)
        if (finding.rule, place) in inherited.on_tasks:
            return False
        if finding.level == "fail":
            return True
        if soft or finding.rule == "M10" or finding.cause == NO_TASK:
            return False
        if finding.rule == "L-1":
            return finding.path not in inherited.files or finding.line is None  # no line: no list was found at all
        return finding.rule != "A-2" or place in claimed

    return [result for result in results if result.verdict != "verified" and blocks(result)]
