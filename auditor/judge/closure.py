"""Whether a task may be closed, and on what evidence."""

from collections.abc import Collection, Iterable, Mapping

from auditor.judge.evidence import KINDS
from auditor.judge.evidence.kind import Observed
from auditor.judge.proof import needs_test_report, required_checks, unknown_checks
from auditor.judge.rules.a3_open_subtask import open_children
from auditor.judge.rules.e1_evidence import is_unclosed
from auditor.model.config import Config
from auditor.model.gate import Replay
from auditor.model.phrases import join_limited, unknown
from auditor.model.run import Run
from auditor.model.status import SpecStatus, TaskStatus
from auditor.model.task import Tag


def wants_closing(spec: SpecStatus, status: TaskStatus, config: Config, isolated: bool | None) -> bool:
    """Whether this claim lacks a closure or its proof, or was closed without the isolation that there is now."""
    if isolated and status.state == "closed" and status.trace and not status.trace.get("isolated"):
        return True
    return is_unclosed(spec, status, config)


def is_closed_and_proved(spec: SpecStatus, status: TaskStatus, config: Config, isolated: bool | None) -> bool:
    """Whether `finish` has nothing to add. A check that was required later reopens no task, but naming one runs it."""
    if not (status.ticked and status.state == "closed" and status.trace):
        return False
    cited = status.trace.get("checks", {})
    if any(name not in cited for name in required_checks(status.task, config)):
        return False
    return not wants_closing(spec, status, config, isolated)


def obstacles(spec: SpecStatus, status: TaskStatus, config: Config, closing: Collection[str]) -> list[str]:
    """What stops a closure whatever the checks may say. `closing` holds the IDs that close along with it."""
    task = status.task
    ref = spec.ref(status.id)
    if not status.listed:
        return [f"the list has no such task; withdraw the claim with: auditor finish {ref} --skip 'not in the list'"]
    reasons = []
    if not spec.spec.log_readable:
        reasons.append("its log cannot be read; `auditor audit` says why")
    children = [child.id for child in open_children(spec, status) if child.id not in closing]
    if children:
        reasons.append(f"finish or skip its open subtasks first: {join_limited(children)}")
    for name in unknown_checks(task, config):
        reasons.append(f"it needs an {unknown('check', name, config.checks)}")
    checks = [config.checks[name] for name in required_checks(task, config) if name in config.checks]
    if needs_test_report(task) and not any(check.reports_tests for check in checks):
        reasons.append("its test tag needs a check that writes a test report, and the config has none")
    for tag in task.tags:
        if reason := KINDS[tag.kind].obstacle(tag, status, ref):
            reasons.append(reason)
    return reasons


def observed_for(status: TaskStatus, config: Config, runs: Mapping[str, Run], files: Mapping[str, str]) -> Observed:
    required = required_checks(status.task, config)
    own_runs = {name: runs[name] for name in required if name in runs}
    checks_passed = all(name in runs and runs[name].passed for name in required)
    return Observed(config, own_runs, checks_passed, files, status.entries)


def observed_in_replay(status: TaskStatus, config: Config, replay: Replay) -> Observed:
    """A check that the gate left out is not waited for, or the task's tags would go unchecked."""
    require = [name for name in config.require if name not in replay.left_out]
    return observed_for(status, config._replace(require=require), replay.runs, replay.files)


def failed_tags(tags: Iterable[Tag], observed: Observed) -> list[str]:
    reasons = []
    for tag in tags:
        if why := KINDS[tag.kind].failure(tag, observed):
            reasons.append(f"{tag}: {why}")
    return reasons
