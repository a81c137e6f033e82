from pathlib import Path

from auditor.judge.progress import check_status, history
from auditor.judge.proof import required_checks
from auditor.load.lookup import Lookup
from auditor.model.command_results import Shown, ShownEntry
from auditor.model.entry import Entry
from auditor.model.phrases import join_limited
from auditor.system import cache


def _detail(entry: Entry) -> str:
    parts = [entry.get("stage"), entry.get("check"), entry.get("outcome"), entry.get("verdict"), entry.get("reason")]
    parts.append(join_limited(pointer["path"] for pointer in entry.get("pointers", ())))
    if entry["event"] == "finalize_ok":
        cited = join_limited(entry.get("checks", ())) or "no run"
        parts.append(f"cites {cited}")
    if entry.get("red"):
        parts.append(f"(red: {join_limited(entry['red'], 3)})")
    if entry.get("reopened"):
        parts.insert(0, "(reopened)")
    return " ".join(part for part in parts if part)


def _output_file(entry: Entry) -> str | None:
    entry_id = entry.get("id", "")
    if entry["event"] != "run" or not entry_id.isalnum():  # anyone can write a log, and the ID becomes a path
        return None
    file = cache.find("output", f"{entry_id}.txt")
    return str(file) if file else None


def _shown(entry: Entry) -> ShownEntry:
    return ShownEntry(entry.get("ts"), entry["event"], _detail(entry), entry["log"], entry["line"], _output_file(entry))


def show(task: str, *, spec: str | None = None, root: str | Path = ".") -> Shown:
    """List a task's entries, and say how far each required check has come. This only reads."""
    lookup = Lookup(root)
    owner, status = lookup.task(task, spec)
    entries = history(owner, status)
    required = required_checks(status.task, lookup.project.config)
    checks = [check_status(name, status.claims_done, entries) for name in required]
    return Shown(
        path=owner.path_of(status),
        line=status.line,
        task=status.id,
        title=status.title,
        state=status.state,
        proof=status.proof,
        checks=checks,
        entries=[_shown(entry) for entry in entries],
        backing=status.backing,
    )
