from collections.abc import Iterator

from auditor.judge.facts import Facts
from auditor.judge.rule import Rule, named
from auditor.model.phrases import count, join_limited
from auditor.model.result import Result
from auditor.model.status import SpecStatus, TaskStatus


def _holds_parent_open(child: TaskStatus) -> bool:
    return not (child.ticked or child.task.optional or child.state in ("closed", "skipped"))


def open_children(spec: SpecStatus, parent: TaskStatus) -> list[TaskStatus]:
    children = (spec.statuses[position] for position in parent.task.children)
    return [child for child in children if _holds_parent_open(child)]


def _judge(facts: Facts) -> Iterator[Result]:
    for spec in facts.specs:
        for status in spec.statuses:
            if not (status.task.children and status.ticked) or status.state == "legacy":
                continue
            if children := open_children(spec, status):
                ids = [child.id for child in children]
                message = f"{named(status)} is ticked, but has {count(len(ids), 'open subtask')}: {join_limited(ids)}"
                fix = "auditor finish " + " ".join(map(spec.ref, ids))
                yield RULE.on_task(spec, status, "unverified", message, fix, "ticked above an open subtask")


RULE = Rule(
    id="A-3",
    name="open subtask",
    level="warn",
    meaning="A ticked task has an open child, nested or numbered under it, that is neither optional nor skipped.",
    fix="Finish or skip the child, mark it optional with a `*` after its box, or clear the parent's box.",
    judge=_judge,
)
