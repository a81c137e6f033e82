from collections.abc import Iterator

from auditor.judge.facts import Facts
from auditor.judge.proof_results import results_under
from auditor.judge.rule import Rule
from auditor.model.result import Result


def _judge(facts: Facts) -> Iterator[Result]:
    return results_under(RULE, facts, "do the work")


RULE = Rule(
    id="P-1",
    name="no work",
    level="warn",
    meaning="A task is newly ticked, and the change does not hold its work: it has nothing outside the specs' "
    "folders, or only prose and comments where the task asks for code or tests, or a file that the task names"
    " is absent.",
    fix="Do the work, or skip the task. If an earlier change did it, close the task with `--code` or `--vouch`.",
    judge=_judge,
)
