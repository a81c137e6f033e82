from pathlib import Path

from auditor.judge.progress import check_status, history
from auditor.judge.proof import required_checks
from auditor.load.lookup import Lookup
from auditor.model.answers import Shown, ShownEntry
from auditor.model.entry import Entry
from auditor.model.phrases import some
from auditor.system import cache


def _shown(entry: Entry) -> ShownEntry:
    parts = [
        *(entry.get(name) for name in ("stage", "check", "outcome", "verdict", "reason")),
        some(pointer["path"] for pointer in entry.get("pointers", ())),
        entry["event"] == "finalize_ok" and f"cites {some(entry.get('checks', ())) or 'no run'}",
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
    owner, standing = lookup.task(task, spec)
    entries = history(owner, standing)
    required = required_checks(standing.task, lookup.project.config)
    checks = [check_status(name, standing.claims_done, entries) for name in required]
    about = (owner.path_of(standing), standing.line, standing.id, standing.title)
    return Shown(*about, standing.state, standing.proof, checks, [_shown(entry) for entry in entries])
