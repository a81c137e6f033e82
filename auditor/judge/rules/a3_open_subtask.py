from collections.abc import Iterator

from auditor.judge.facts import Facts
from auditor.judge.rule import Rule, named
from auditor.model.phrases import count, some
from auditor.model.result import Result
from auditor.model.standing import SpecStanding, Standing


def open_children(spec: SpecStanding, parent: Standing) -> list[Standing]:
    children = (spec.standings[position] for position in parent.task.children)
    return [each for each in children if not (each.ticked or each.task.optional or each.state in ("closed", "skipped"))]


def _judge(facts: Facts) -> Iterator[Result]:
    for spec in facts.specs:
        for standing in spec.standings:
            if not (standing.task.children and standing.ticked) or standing.state == "legacy":
                continue
            if children := open_children(spec, standing):
                ids = [child.id for child in children]
                message = f"{named(standing)} is ticked, but has {count(len(ids), 'open subtask')}: {some(ids)}"
                fix = "auditor finish " + " ".join(map(spec.ref, ids))
                yield RULE.on_task(spec, standing, "unverified", message, fix, "ticked above an open subtask")


RULE = Rule(
    id="A-3",
    name="open subtask",
    level="warn",
    meaning="A ticked task has an open child, nested or numbered under it, that is neither optional nor skipped.",
    fix="Finish or skip the child, mark it optional with a `*` after its box, or clear the parent's box.",
    judge=_judge,
)
