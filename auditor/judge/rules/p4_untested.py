from collections.abc import Iterator

from auditor.judge.facts import Facts
from auditor.judge.proof_results import results_under
from auditor.judge.rule import Rule
from auditor.model.result import Result


def _judge(facts: Facts) -> Iterator[Result]:
    if facts.snapshot.config.prove == "strict":
        yield from results_under(RULE, facts, "add a test that fails without its code")


RULE = Rule(
    id="P-4",
    name="untested",
    level="warn",
    meaning="Only when `prove` is `strict`: no test notices when some of a newly ticked task's code is taken out. It "
    "cannot be checked when the task's backing is `unknown`.",
    fix="Add a test that fails without that code. If the task's code was not found, point at it with `auditor "
    "finish TASK --code PATH`.",
    judge=_judge,
)
