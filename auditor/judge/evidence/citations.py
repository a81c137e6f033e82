"""Finds the entries that a closure cites, or is about to."""

from collections.abc import Mapping, Sequence

from auditor.model.entry import Entry, Event


def cited_pass(closure: Entry, check: str, by_id: Mapping[str, Entry]) -> Entry | None:
    run = by_id.get(closure.get("checks", {}).get(check, ""))
    if run and run.get("outcome") == "passed" and run.get("check") == check:
        return run
    return None


def is_verified(entry: Entry | None, event: Event) -> bool:
    return entry is not None and entry["event"] == event and entry.get("verdict") == "verified"


def latest_if_verified(entries: Sequence[Entry], event: Event, check: str = "") -> Entry | None:
    """Only the latest attempt counts, and only one with an ID can be cited."""
    for entry in reversed(entries):
        if entry["event"] == event and entry.get("check", "") == check:
            return entry if is_verified(entry, event) and "id" in entry else None
    return None
