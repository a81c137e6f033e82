from collections.abc import Iterator

from auditor.judge.facts import Facts
from auditor.judge.rule import Rule, finish_command, named
from auditor.model.result import Result
from auditor.model.status import SpecStatus


def _spec_results(spec: SpecStatus) -> Iterator[Result]:
    if spec.spec.hides_claims or not spec.tasks:
        message = "the spec must be complete, but it has no task or could not be read whole"
        yield RULE.on_file(spec.path, "not_applicable", message, "fix the file that L-1 names")
        return
    still_open = [status for status in spec.tasks if status.state == "open" and not status.task.optional]
    for status in still_open:
        fix = f"do it and run {finish_command(spec, status)}, or add --skip REASON"
        yield RULE.on_task(spec, status, "unverified", f"{named(status)} is still open", fix, "still open")
    if not still_open:
        yield RULE.on_file(spec.path, "verified", "no required task is open")


def _judge(facts: Facts) -> Iterator[Result]:
    for spec in facts.specs:
        if spec.path in facts.must_be_complete:
            yield from _spec_results(spec)


RULE = Rule(
    id="C-1",
    name="incomplete",
    level="fail",
    meaning="Only with `gate --complete SPEC`: that spec has a task that is open and not optional. It cannot be "
    "checked when the spec has no task, or its list or log is unreadable.",
    fix="Finish the task, skip it with `auditor finish TASK --skip REASON`, or mark it optional.",
    judge=_judge,
)
