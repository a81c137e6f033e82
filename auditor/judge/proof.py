"""What a task requires, and how much of that a closure shows."""

from collections.abc import Iterable, Mapping

from auditor.judge.evidence import KINDS
from auditor.judge.evidence.citations import cited_pass
from auditor.model.backing import Backing
from auditor.model.config import PROOFS, Config, Proof
from auditor.model.entry import Entry
from auditor.model.task import Tag, Task


def named_checks(task: Task, config: Config) -> list[str]:
    """The checks in `require` and in the task's tags, hidden and unknown ones included."""
    names = list(config.require)
    for tag in task.tags:
        if KINDS[tag.kind].names_a_check:
            names.append(tag.value)
    return list(dict.fromkeys(names))


def needs_test_report(task: Task) -> bool:
    return any(KINDS[tag.kind].needs_test_report for tag in task.tags)


def required_checks(task: Task, config: Config) -> list[str]:
    """The checks that close a task. Hidden ones are the gate's alone."""
    names = named_checks(task, config)
    if needs_test_report(task):
        reporting = [name for name, check in config.checks.items() if check.reports_tests]
        if not any(name in reporting for name in names):
            names.extend(reporting)
    return [name for name in names if not config.is_hidden(name)]


def unknown_checks(task: Task, config: Config) -> list[str]:
    return [name for name in named_checks(task, config) if name not in config.checks]


def unshown_tags(closure: Entry, tags: Iterable[Tag], by_id: Mapping[str, Entry]) -> list[Tag]:
    return [tag for tag in tags if not KINDS[tag.kind].is_shown(tag, closure, by_id)]


def proof_of(task: Task, closure: Entry, by_id: Mapping[str, Entry], backing: Backing | None) -> Proof:
    """The only place that decides a closure's proof. `finish` asks it about the line that it is about to write.

    `backing` is the one that the closure logs, except in the gate, which finds it out again.
    """
    checks = closure.get("checks")
    if not checks:
        return "trace"
    for check in checks:
        if not cited_pass(closure, check, by_id):
            return "trace"
    if backing and backing.status == "proved" and not unshown_tags(closure, task.tags, by_id):
        return "task"
    if task.tags:
        own_tags = [tag for tag in task.tags if KINDS[tag.kind].is_own(tag, closure)]
        if own_tags and not unshown_tags(closure, own_tags, by_id):
            return "task"
    return "suite"


def falls_short(proof: Proof, config: Config) -> bool:
    return config.min_proof is not None and PROOFS.index(proof) < PROOFS.index(config.min_proof)


def what_proof_lacks(task: Task, proof: Proof, config: Config) -> str:
    """What would raise a proof that falls short."""
    if proof != "suite":
        return "a check to run; set `require`"
    lack = "a tag of its own, such as (test: NAME)"
    if config.prove != "off":
        lack = f"a test that fails without its code, or {lack}"
    if task.tags:
        lack += "; a check that is in `require`, or is hidden, does not count"
    return lack
