"""Whether a task may be closed, and on what evidence."""

from collections.abc import Collection, Iterator, Mapping

from auditor.judge.proof import falls_short, required_checks, unknown_checks
from auditor.judge.rules.a3_open_subtask import open_children
from auditor.judge.rules.e1_evidence import is_unclosed
from auditor.judge.runs import cases_named, why_test_is_no_pass
from auditor.model.config import Config, Proof
from auditor.model.entry import Entry
from auditor.model.log_format import Evidence
from auditor.model.phrases import join_limited, unknown
from auditor.model.run import Case, Run
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import Tag, Task


def wants_closing(spec: SpecStatus, status: TaskStatus, config: Config, isolated: bool | None) -> bool:
    """Whether this claim lacks a closure or its proof, or was closed without the isolation that there is now."""
    lacks_isolation = isolated and status.state == "closed" and status.trace and not status.trace.get("isolated")
    return bool(lacks_isolation) or is_unclosed(spec, status, config)


def is_closed_and_proved(spec: SpecStatus, status: TaskStatus, config: Config, isolated: bool | None) -> bool:
    return status.ticked and status.state == "closed" and not wants_closing(spec, status, config, isolated)


def proof_to_come(task: Task, config: Config) -> Proof:
    if not required_checks(task, config):
        return "trace"
    return "task" if task.tags else "suite"


def _logged_proof(status: TaskStatus, tag: Tag) -> Entry | None:
    """The task's latest repro or receipt, if it was verified."""
    attempts = [each for each in status.entries if each["event"] == tag.kind and each.get("check", "") == tag.value]
    return attempts[-1] if attempts and attempts[-1].get("verdict") == "verified" and "id" in attempts[-1] else None


def obstacles(spec: SpecStatus, status: TaskStatus, config: Config, closing: Collection[str]) -> Iterator[str]:
    """What stops a closure whatever the checks may say. `closing` holds the IDs that close along with it."""
    task, ref = status.task, spec.ref(status.id)
    if not status.listed:
        yield f"the list has no such task; withdraw the claim with: auditor finish {ref} --skip 'not in the list'"
        return
    if not spec.spec.log_readable:
        yield "its log cannot be read; `auditor audit` says why"
    if children := [child.id for child in open_children(spec, status) if child.id not in closing]:
        yield f"finish or skip its open subtasks first: {join_limited(children)}"
    for name in unknown_checks(task, config):
        yield f"it needs an {unknown('check', name, config.checks)}"
    checks = [config.checks[name] for name in required_checks(task, config) if name in config.checks]
    if task.tagged("test") and not any(check.reports_tests for check in checks):
        yield "its test tag needs a check that writes a JUnit report, and the config has none"
    if falls_short(proof_to_come(task, config), config):
        lacks = "a tag of its own, such as (test: NAME)" if checks else "a check to run; set `require`"
        yield f'min_proof is "{config.min_proof}", so it needs {lacks}'
    for tag in task.tags:
        if tag.kind in ("repro", "receipt") and not _logged_proof(status, tag):
            how = "repro CHECK --before REF --expect TEXT" if tag.value else "receipt verify PAYLOAD REPLY"
            yield f"{tag} needs a verified {tag.kind}: auditor {how} --task {ref}"


def _cases(task: Task, config: Config, runs: Mapping[str, Run]) -> list[Case]:
    return [case for name in required_checks(task, config) if name in runs for case in runs[name].cases]


def checks_passed(task: Task, config: Config, runs: Mapping[str, Run]) -> bool:
    return all(name in runs and runs[name].passed for name in required_checks(task, config))


def failed_tags(task: Task, config: Config, runs: Mapping[str, Run], files: Mapping[str, str]) -> Iterator[str]:
    """The `test` and `file` tags that do not hold. Where a check failed, that is the one cause named."""
    all_passed = checks_passed(task, config, runs)
    for tag in task.tags:
        if tag.kind == "test" and all_passed and (why := why_test_is_no_pass(tag.value, _cases(task, config, runs))):
            yield f"{tag}: {why}"
        elif tag.kind == "file" and tag.value not in files:
            yield f"{tag}: no file in the project matches"


def lapsed_repros(status: TaskStatus, runs: Mapping[str, Run]) -> Iterator[str]:
    """A repro may be older than the tree, so the tests that showed the bug must pass now too."""
    for tag in status.task.tags:
        run = runs.get(tag.value)
        if tag.kind == "repro" and run and run.passed and (logged := _logged_proof(status, tag)):
            passed = {case.bare_name for case in run.cases if case.status == "passed"}
            if gone := [name for name in logged.get("reproduced", ()) if name not in passed]:
                names = join_limited(gone, 3)
                yield f"{tag}: {names} showed the bug, and no longer runs; restore it, or run `repro` again"


def receipt_age(status: TaskStatus, now: int) -> int:
    receipt = _logged_proof(status, Tag("receipt", "")) if status.task.tagged("receipt") else None
    return now - receipt["order"] if receipt else 0


def add_evidence(
    evidence: Evidence, status: TaskStatus, config: Config, runs: Mapping[str, Run], files: Mapping[str, str]
) -> None:
    task = status.task
    if task.children:
        evidence["subtasks"] = len(task.children)
    for tag in task.tags:
        if tag.kind == "test":
            passed = (case for case in cases_named(tag.value, _cases(task, config, runs)) if case.status == "passed")
            evidence.setdefault("tests", {})[tag.value] = next(passed).bare_name
        elif tag.kind == "file":
            evidence.setdefault("files", {})[tag.value] = files[tag.value]
        elif logged := _logged_proof(status, tag):
            if tag.kind == "repro":
                evidence.setdefault("repros", {})[tag.value] = logged["id"]
            else:
                evidence["receipt"] = logged["id"]
