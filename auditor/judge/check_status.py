"""How far one of a task's checks has come, for `show`."""

from collections.abc import Sequence

from auditor.judge.progress import setback_verb, standing_setback
from auditor.model.command_results import ShownCheck
from auditor.model.entry import Entry


def check_status(check: str, claimed: bool, entries: Sequence[Entry]) -> ShownCheck:
    runs = [entry for entry in entries if entry["event"] == "run"]
    if not runs and claimed:
        return ShownCheck(check, "draft", "a claim and no run")
    if not runs:
        return ShownCheck(check, "open", "no claim and no run")
    last_run = next((run for run in reversed(runs) if run.get("check") == check), None)
    if last_run is None:
        return ShownCheck(check, "incomplete", "only another check has run")
    if last_run.get("outcome") != "passed":
        return ShownCheck(check, "incomplete", f"its latest run: {last_run.get('outcome', 'unknown')}")
    if not claimed:
        return ShownCheck(check, "incomplete", "a passing run and no claim")
    if setback := standing_setback(entries):
        return ShownCheck(check, "candidate", f"that is not enough: the task was {setback_verb(setback)}")
    return ShownCheck(check, "candidate", "the claim and a passing run agree")
