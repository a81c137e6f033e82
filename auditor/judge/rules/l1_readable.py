from collections.abc import Iterator

from auditor.judge.facts import Facts
from auditor.judge.rule import Rule
from auditor.model.result import Result
from auditor.model.snapshot import NO_TASK


def _judge(facts: Facts) -> Iterator[Result]:
    snapshot = facts.snapshot
    problems = list(snapshot.problems)
    for spec in snapshot.specs:
        problems.extend(spec.problems)
    # Lists in one folder share a log, and so its problems.
    for path, line, cause, message, fix in dict.fromkeys(problems):
        yield Result(RULE.id, "not_applicable", RULE.level, path, line, None, message, fix, cause)


RULE = Rule(
    id="L-1",
    name="readable",
    level="warn",
    meaning="Something could not be read: no list was found, a list is not UTF-8 text, has no task or has conflict "
    "markers, a task is marked done without a ticked box, ticks hide in a fence that never closes, nests or wraps the "
    "whole file, a log line is unreadable, or a limit was passed. All the rest is still audited.",
    fix="Repair the place that the result names. Add a file that is no task list to `exclude`.",
    judge=_judge,
    blocks="in_changed_files",
    harmless_causes=(NO_TASK,),
)
