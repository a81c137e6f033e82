from pathlib import Path

from auditor.judge.progress import check_status, history
from auditor.judge.proof import required_checks
from auditor.load.lookup import Lookup
from auditor.model.command_results import Shown, ShownEntry
from auditor.model.entry import Entry
from auditor.model.phrases import join_limited
from auditor.system import cache


def _shown(entry: Entry) -> ShownEntry:
    parts = [
        *(entry.get(name) for name in ("stage", "check", "outcome", "verdict", "reason")),
        join_limited(pointer["path"] for pointer in entry.get("pointers", ())),
        entry["event"] == "finalize_ok" and f"cites {join_limited(entry.get('checks', ())) or 'no run'}",
    ]
    entry_id = entry.get("id", "")
    output = cache.find("output", f"{entry_id}.txt") if entry["event"] == "run" and entry_id.isalnum() else None
    detail = " ".join(str(part) for part in parts if part)
    return ShownEntry(
        entry.get("ts"), entry["event"], detail, entry["log"], entry["line"], str(output) if output else None
    )


def show(task: str, *, spec: str | None = None, root: str | Path = ".") -> Shown:
    """List a task's entries, and say how far each required check has come. This only reads."""
    lookup = Lookup(root)
    owner, status = lookup.task(task, spec)
    entries = history(owner, status)
    required = required_checks(status.task, lookup.project.config)
    checks = [check_status(name, status.claims_done, entries) for name in required]
    about = (owner.path_of(status), status.line, status.id, status.title)
    return Shown(*about, status.state, status.proof, checks, [_shown(entry) for entry in entries])
