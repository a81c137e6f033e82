from collections.abc import Iterator

from auditor.judge.facts import Facts
from auditor.judge.proof_results import results_under
from auditor.judge.rule import Rule
from auditor.model.result import Result


def _judge(facts: Facts) -> Iterator[Result]:
    return results_under(RULE, facts, "remove the skip, and make the test pass")


RULE = Rule(
    id="P-3",
    name="test skipped",
    level="warn",
    meaning="A change that ticks tasks adds an unconditional skip to a test, new or old.",
    fix="Remove the skip and make the test pass. A skip that is meant is merged first, in a change that claims "
    "nothing.",
    judge=_judge,
)
