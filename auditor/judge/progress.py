"""How far a task has come, for `show`, `handoff` and `preflight`."""

from collections.abc import Sequence

from auditor.judge.proof import required_checks
from auditor.judge.rules.a3_open_subtask import open_children
from auditor.judge.rules.e1_evidence import is_unclosed
from auditor.model.command_results import ShownCheck
from auditor.model.config import Config
from auditor.model.entry import TRACES, Entry
from auditor.model.status import SpecStatus, TaskStatus


def history(spec: SpecStatus, status: TaskStatus) -> list[Entry]:
    """The task's own entries, those for its whole spec, and the runs that were made for it or since its claim."""
    own = {id(entry) for entry in status.entries}
    cited = {run for entry in status.entries for run in entry.get("checks", {}).values()}
    done = status.done

    def is_shared(entry: Entry) -> bool:
        if entry["event"] != "run":
            return entry["event"] == "done" or entry["event"] in TRACES
        if "tasks" in entry:
            return status.id in entry["tasks"]
        return entry["order"] >= done["order"] if done else status.state == "claimed"

    found = (
        entry
        for entry in spec.spec.entries
        if id(entry) in own or entry.get("id") in cited or ("task" not in entry and is_shared(entry))
    )
    return list({entry.get("id", id(entry)): entry for entry in found}.values())  # a merge can repeat a line


def check_status(check: str, claimed: bool, entries: Sequence[Entry]) -> ShownCheck:
    runs = [entry for entry in entries if entry["event"] == "run"]
    latest = next((run for run in reversed(runs) if run.get("check") == check), None)
    if not runs:
        return (
            ShownCheck(check, "draft", "a claim and no run")
            if claimed
            else ShownCheck(check, "open", "no claim and no run")
        )
    if latest is None:
        return ShownCheck(check, "incomplete", "only another check has run")
    if latest.get("outcome") != "passed":
        return ShownCheck(check, "incomplete", f"its latest run: {latest.get('outcome', 'unknown')}")
    if not claimed:
        return ShownCheck(check, "incomplete", "a passing run and no claim")
    return ShownCheck(check, "candidate", "the claim and a passing run agree")


def still_owed(spec: SpecStatus, status: TaskStatus, config: Config) -> list[str]:
    if status.state in ("closed", "skipped", "legacy") and not is_unclosed(spec, status, config):
        return []
    return [
        *(f"subtask {child.id}" for child in open_children(spec, status)),
        *(f"check {name}" for name in required_checks(status.task, config)),
        *(f"{tag.kind} {tag.value}".strip() for tag in status.task.tags if tag.kind != "check"),
        "closure",
    ]


def latest(entries: Sequence[Entry], event: str) -> Entry | None:
    return next((entry for entry in reversed(entries) if entry["event"] == event), None)
