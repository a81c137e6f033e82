from dataclasses import replace
from pathlib import Path

from auditor.errors import UsageError
from auditor.judge.check_status import check_status
from auditor.judge.progress import REOPENED, history
from auditor.judge.proof import required_checks
from auditor.load.facts import gather, gather_project
from auditor.load.leads import find_leads
from auditor.load.lookup import Lookup
from auditor.load.report import report_on
from auditor.load.requirements import requirements_of
from auditor.model.command_results import Shown, ShownEntry
from auditor.model.entry import Entry
from auditor.model.phrases import join_limited
from auditor.model.report import Overview
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.clock import now_or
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
        parts.insert(0, REOPENED)
    return " ".join(part for part in parts if part)


def _output_file(entry: Entry) -> str | None:
    entry_id = entry.get("id", "")
    if entry["event"] != "run" or not entry_id.isalnum():  # anyone can write a log, and the ID becomes a path
        return None
    file = cache.find("output", f"{entry_id}.txt")
    return str(file) if file else None


def _shown(entry: Entry) -> ShownEntry:
    return ShownEntry(entry.get("ts"), entry["event"], _detail(entry), entry["log"], entry["line"], _output_file(entry))


def _overview(lookup: Lookup, spec_name: str | None) -> Overview:
    project = lookup.project
    if spec_name is None:
        path = None
        facts = gather_project(project, now_or(None))
    else:
        spec = lookup.spec(spec_name).spec
        path = spec.path
        facts = gather(project, [spec], now_or(None))
    report = replace(report_on(project, facts), leads=find_leads(project, facts.specs, with_legacy=True))
    if path:
        report = replace(report, requirements=requirements_of(project.root, facts.specs))
    return Overview(**vars(report), spec=path)


def _task(lookup: Lookup, owner: SpecStatus, status: TaskStatus) -> Shown:
    leads = []
    if status.state in ("claimed", "legacy"):
        leads = [lead for lead in find_leads(lookup.project, [owner], with_legacy=True) if lead.task == status.id]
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
        leads=leads,
    )


def show(task: str | None = None, *, spec: str | None = None, root: str | Path = ".") -> Shown | Overview:
    """Say where a task stands, or a spec, or with no name every spec. This only reads.

    A name that fits both a task and a spec means the task; `spec` alone always means the spec.
    """
    lookup = Lookup(root)
    if task is None:
        return _overview(lookup, spec)
    try:
        owner, status = lookup.task(task, spec)
    except UsageError:
        if spec is None and lookup.has_spec(task):
            return _overview(lookup, task)
        raise
    return _task(lookup, owner, status)
