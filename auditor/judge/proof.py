"""What a task requires, and how much of that a trace in the log shows."""

from collections.abc import Iterable, Mapping

from auditor.model.config import PROOFS, Config, Proof
from auditor.model.entry import Entry
from auditor.model.task import Tag, Task


def _named_checks(task: Task, config: Config) -> list[str]:
    return list(dict.fromkeys([*config.require, *task.tagged("check"), *task.tagged("repro")]))


def required_checks(task: Task, config: Config) -> list[str]:
    """The checks that close a task. Hidden ones are the gate's alone."""
    names = _named_checks(task, config)
    checks = config.checks
    if task.tagged("test") and not any(name in checks and checks[name].reports_tests for name in names):
        names += [name for name, check in checks.items() if check.reports_tests]
    return [name for name in names if not (name in checks and checks[name].hidden)]


def unknown_checks(task: Task, config: Config) -> list[str]:
    return [name for name in _named_checks(task, config) if name not in config.checks]


def cited_pass(trace: Entry, check: str, by_id: Mapping[str, Entry]) -> Entry | None:
    run = by_id.get(trace.get("checks", {}).get(check, ""))
    return run if run and run.get("outcome") == "passed" and run.get("check") == check else None


def _shows(trace: Entry, tag: Tag, by_id: Mapping[str, Entry]) -> bool:
    if tag.kind == "check":
        return cited_pass(trace, tag.value, by_id) is not None
    if tag.kind in ("test", "file"):
        return tag.value in (trace.get("tests", {}) if tag.kind == "test" else trace.get("files", {}))
    cited = by_id.get(trace.get("repros", {}).get(tag.value, "") if tag.kind == "repro" else trace.get("receipt", ""))
    return cited is not None and cited["event"] == tag.kind and cited.get("verdict") == "verified"


def unshown_tags(trace: Entry, tags: Iterable[Tag], by_id: Mapping[str, Entry]) -> list[Tag]:
    return [tag for tag in tags if not _shows(trace, tag, by_id)]


def proof_of(task: Task, trace: Entry, by_id: Mapping[str, Entry]) -> Proof:
    checks = trace.get("checks")
    if not checks:
        return "trace"
    for check in checks:
        if not cited_pass(trace, check, by_id):
            return "trace"
    return "task" if task.tags and not unshown_tags(trace, task.tags, by_id) else "suite"


def falls_short(proof: Proof | None, config: Config) -> bool:
    return config.min_proof is not None and PROOFS.index(proof or "claim") < PROOFS.index(config.min_proof)
