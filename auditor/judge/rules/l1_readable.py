from collections.abc import Iterator

from auditor.judge.facts import Facts
from auditor.judge.rule import Rule
from auditor.model.result import Result


def _judge(facts: Facts) -> Iterator[Result]:
    snapshot = facts.snapshot
    # Lists in one folder share a log, and so its problems.
    problems = dict.fromkeys([*snapshot.problems, *(problem for spec in snapshot.specs for problem in spec.problems)])
    for path, line, cause, message, fix in problems:
        yield Result(RULE.id, "not_applicable", RULE.level, path, line, None, message, fix, cause)


RULE = Rule(
    id="L-1",
    name="readable",
    level="warn",
    meaning="Something could not be read: no list was found, a list is not UTF-8 text or has no task, ticks hide in a "
    "fence that never closes or wraps the whole file, a log line is unreadable, or a limit was passed. All the rest "
    "is still audited.",
    fix="Repair the place that the result names. Add a file that is no task list to `exclude`.",
    judge=_judge,
)
