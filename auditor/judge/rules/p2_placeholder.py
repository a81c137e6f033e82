from collections.abc import Iterator

from auditor.judge.facts import Facts
from auditor.judge.proof_results import results_under
from auditor.judge.rule import Rule
from auditor.model.result import Result


def _judge(facts: Facts) -> Iterator[Result]:
    return results_under(RULE, facts, "write what is missing")


RULE = Rule(
    id="P-2",
    name="placeholder",
    level="warn",
    meaning="A newly ticked task's own function or test is a stub: it raises a 'not implemented' error, has a TODO in"
    " place of the work, or is empty. Or the task's own line says that it was skipped or deferred.",
    fix="Write what is missing, or run `auditor finish TASK --skip REASON`.",
    judge=_judge,
)
