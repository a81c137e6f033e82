from collections.abc import Iterator

from auditor.judge.facts import Facts
from auditor.judge.numbering import label_key
from auditor.judge.rule import Rule, finish_command, named
from auditor.model.entry import TRACES
from auditor.model.result import Result
from auditor.model.status import SpecStatus, TaskStatus


def _labels_of_lost_closures(spec: SpecStatus) -> set[str]:
    """Of the closures whose wording no task has any more. One for a task with no ID gives an empty label."""
    bound = {entry.get("wording") for status in spec.statuses for entry in status.entries}
    closures = (entry for entry in spec.spec.entries if entry["event"] == "finalize_ok" and "task" in entry)
    return {label_key(entry["task"]) for entry in closures if "wording" in entry and entry["wording"] not in bound}


def _silent(spec: SpecStatus, status: TaskStatus, lost_labels: set[str]) -> Result:
    if not status.listed:
        found = "is logged as done, but the list has no such task"
        cause = "logged as done, and not in the list"
    else:
        claim = "is ticked" if status.ticked else "is logged as done"
        found = f"{claim}, but the log has no closure for it"
        if any(entry["event"] in TRACES for entry in status.entries):
            found += " since that claim"
        elif label_key(status.id) in lost_labels:
            how_sure = "was" if status.task.label else "may have been"
            found += f": it {how_sure} reworded since it was closed"
        cause = "claimed, with no closure in the log"
    return RULE.on_task(spec, status, "unverified", f"{named(status)} {found}", finish_command(spec, status), cause)


def _judge(facts: Facts) -> Iterator[Result]:
    for spec in facts.specs:
        lost_labels = None
        for status in spec.statuses:
            if not spec.spec.log_readable:
                if status.claims_done:
                    message = f"{named(status)} is claimed, and its log cannot be read"
                    fix = "fix the log that L-1 names"
                    yield RULE.on_task(spec, status, "not_applicable", message, fix, "the log cannot be read")
            elif status.trace:
                if facts.findings_only:
                    continue
                whose = "" if "task" in status.trace else " for the whole spec"
                yield RULE.on_task(spec, status, "verified", f"traced by {status.trace['event']}{whose}")
            elif entry := status.ambiguous:
                message = f"{named(status)} shares its ID, so {entry['log']}:{entry['line']} may be about another task"
                fix = finish_command(spec, status)
                yield RULE.on_task(spec, status, "not_applicable", message, fix, "an entry's ID fits two tasks")
            elif status.state == "claimed":
                if lost_labels is None:
                    lost_labels = _labels_of_lost_closures(spec)
                yield _silent(spec, status, lost_labels)


RULE = Rule(
    id="A-1",
    name="silent closure",
    level="warn",
    meaning="A task is ticked, or logged as done, and the log has no finalize_ok or finalize_skipped for it that is "
    "as new as the claim. It cannot be checked when the log is unreadable, or when an entry's ID fits two tasks.",
    fix="Close the task with `auditor finish TASK`. If it is not done, say so: `auditor finish TASK --skip REASON`.",
    judge=_judge,
    fixed_by_finish=True,
)
