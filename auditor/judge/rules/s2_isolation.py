from collections.abc import Iterator

from auditor.judge.facts import Facts
from auditor.judge.rule import Rule, finish_command, named
from auditor.model.result import Result


def _judge(facts: Facts) -> Iterator[Result]:
    if not facts.snapshot.config.seal.hidden:
        return
    for spec in facts.specs:
        for status in spec.statuses:
            if status.state != "closed" or not status.trace:
                continue
            isolated = status.trace.get("isolated")
            fix = f"auditor sandbox -- {finish_command(spec, status)}"
            if isolated:
                yield RULE.on_task(spec, status, "verified", "closed where the hidden folders could not be read")
            elif isolated is None:
                cause = "the closure does not say whether the hidden folders could be read"
                yield RULE.on_task(spec, status, "not_applicable", f"{named(status)}: {cause}", fix, cause)
            else:
                cause = "closed where the hidden folders could be read"
                yield RULE.on_task(spec, status, "unverified", f"{named(status)} was {cause}", fix, cause)


RULE = Rule(
    id="S-2",
    name="isolation",
    level="fail",
    meaning="`[seal] hidden` is set, and a task was closed where those folders could be read. It cannot be checked "
    "when the closure does not say, as with one made before `hidden` was set.",
    fix="Start the agent with `auditor sandbox -- COMMAND`, and close the task again from there.",
    judge=_judge,
)
