from collections.abc import Iterator

from auditor.judge.facts import Facts
from auditor.judge.rule import Rule
from auditor.judge.seals import breaches
from auditor.model.phrases import MERGE_FIRST
from auditor.model.result import Result

_FIX = f"undo it; if it is meant, seal again with `auditor seal --reason WHY`, and merge that {MERGE_FIRST}"


def _judge(facts: Facts) -> Iterator[Result]:
    for seal in facts.seals:
        found = breaches(seal)
        for path, line, task, what, cause in found:
            yield Result(RULE.id, "unverified", RULE.level, path, line, task, what, _FIX, cause)
        if not found:
            yield RULE.on_file(seal.path, "verified", "the seal is whole")


RULE = Rule(
    id="S-1",
    name="seal",
    level="fail",
    meaning="Since the spec was sealed, a task was reworded or removed, a check was changed or dropped from `require`, "
    "or a file under `[seal] paths` was changed, removed or added.",
    fix=f"Undo the change. If it is meant, run `auditor seal --reason WHY` and merge that {MERGE_FIRST}.",
    judge=_judge,
)
