from collections.abc import Iterator

from auditor.judge.facts import Facts
from auditor.judge.proof_results import results_under
from auditor.judge.rule import Rule
from auditor.model.result import Result


def _judge(facts: Facts) -> Iterator[Result]:
    return results_under(
        RULE, facts, "put the test back as it was and make it pass, or have it expect the new value exactly"
    )


RULE = Rule(
    id="P-5",
    name="test silenced",
    level="warn",
    meaning="A test fails on the branch as the base had it, and the change has hidden that: by an assertion that is "
    "only truthy or is swallowed, a mock of its subject, a deselection, or a masked exit code.",
    fix="Put the test back and make it pass. If the behaviour was meant to change, have the test expect the new value.",
    judge=_judge,
)
