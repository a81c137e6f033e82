from collections.abc import Iterator

from auditor.judge.evidence.citations import cited_pass
from auditor.judge.facts import Facts
from auditor.judge.proof import falls_short, required_checks, unknown_checks, unshown_tags
from auditor.judge.rule import Rule, finish_command, named
from auditor.model.config import Config
from auditor.model.entry import Entry
from auditor.model.phrases import MERGE_FIRST, join_limited, unknown
from auditor.model.result import Result
from auditor.model.status import SpecStatus, TaskStatus

_ALL_CITED = "the closure cites a pass for all that was required"


def _uncited(spec: SpecStatus, status: TaskStatus, trace: Entry, config: Config) -> list[str]:
    # A closure says what was required of it, so that adding to `require` later reopens nothing.
    checks = trace["checks"] if "checks" in trace else required_checks(status.task, config)
    uncited = [f'check "{name}"' for name in checks if not cited_pass(trace, name, spec.by_id)]
    for tag in unshown_tags(trace, status.task.tags, spec.by_id):
        # Such a check is named above already, or is the gate's alone.
        if tag.kind == "check" and (tag.value in checks or config.is_hidden(tag.value)):
            continue
        uncited.append(str(tag))
    return uncited


def _unknown_check(spec: SpecStatus, status: TaskStatus, config: Config) -> Result | None:
    names = unknown_checks(status.task, config)
    if not names:
        return None
    message = f"{named(status)} needs an {unknown('check', names[0], config.checks)}"
    fix = "correct the name, or add the check to the config"
    return RULE.on_task(spec, status, "not_applicable", message, fix, f'the check "{names[0]}" is unknown')


def _is_plainly_verified(status: TaskStatus, config: Config) -> bool:
    """Nearly every closure: its checks passed, and nothing more is asked of it."""
    proof = status.proof
    if proof != "suite" and proof != "task":
        return False
    return not status.task.tags and not falls_short(proof, config)


def evidence_result(spec: SpecStatus, status: TaskStatus, config: Config) -> Result | None:
    proof = status.proof
    if proof is None or status.state == "legacy":
        return None
    if _is_plainly_verified(status, config):
        return RULE.on_task(spec, status, "verified", _ALL_CITED)
    task = status.task
    checks_passed = proof in ("suite", "task")
    trace = status.trace
    if not trace:
        return _unknown_check(spec, status, config)
    if uncited := _uncited(spec, status, trace, config):
        if result := _unknown_check(spec, status, config):
            return result
        message = f"{named(status)} has a {trace['event']} that cites no pass for {join_limited(uncited)}"
        fix = finish_command(spec, status)
        return RULE.on_task(spec, status, "unverified", message, fix, "traced, with no pass for what is required")
    if falls_short(proof, config):
        message = f'{named(status)} has proof "{proof}", and min_proof is "{config.min_proof}"'
        fix = finish_command(spec, status)
        if config.min_proof == "task" and (checks_passed or not task.tags):
            remedy = "add a tag such as (test: NAME) to the task"
            if config.prove != "off":
                remedy = f"add a test that fails without its code, or {remedy}"
            fix = f"{remedy}, then run {fix}"
        return RULE.on_task(spec, status, "unverified", message, fix, "the proof falls short of min_proof")
    if checks_passed:
        return RULE.on_task(spec, status, "verified", _ALL_CITED)
    if task.tags:
        return RULE.on_task(spec, status, "verified", "the closure shows all that was required")
    return None


def is_unclosed(spec: SpecStatus, status: TaskStatus, config: Config) -> bool:
    """Whether this is a claim that lacks a closure or its proof."""
    if status.state == "claimed" or status.ambiguous:
        return True
    result = evidence_result(spec, status, config)
    return result is not None and result.verdict != "verified"


def _unmet(spec: SpecStatus, status: TaskStatus, facts: Facts) -> Result | None:
    """What the base demands of a new claim, and its closure does not show."""
    requirement = facts.base_requirements.get((spec.path, status.id))
    trace = status.trace
    checks = facts.snapshot.config.checks
    if not requirement or not trace:
        return None
    unmet = [str(tag) for tag in unshown_tags(trace, requirement.tags, spec.by_id)]
    for name in requirement.checks:
        run = cited_pass(trace, name, spec.by_id)
        if not (run and name in checks and run.get("definition") == checks[name].definition):
            unmet.append(f'check "{name}"')
    if not unmet:
        return None
    message = f"{named(status)} cites no pass for {join_limited(unmet)}, as the base has it"
    fix = f"restore it and close the task again, or merge that edit {MERGE_FIRST}"
    return RULE.on_task(spec, status, "unverified", message, fix, "not closed by the rules of the base")


def _judge(facts: Facts) -> Iterator[Result]:
    config = facts.snapshot.config
    skips_verified = facts.findings_only and not facts.base_requirements
    for spec in facts.specs:
        if spec.spec.log_readable:
            for status in spec.statuses:
                if skips_verified and _is_plainly_verified(status, config):
                    continue
                result = evidence_result(spec, status, config)
                if facts.base_requirements and (result is None or result.verdict == "verified"):
                    result = _unmet(spec, status, facts) or result
                if result:
                    yield result


RULE = Rule(
    id="E-1",
    name="evidence",
    level="warn",
    meaning="A claim's trace cites no passing run for a required check, or nothing for one of the task's tags, or its "
    "proof is weaker than `min_proof`. It cannot be checked when a required check is not on the allow-list.",
    fix="Run `auditor finish TASK`, which runs the checks and cites them.",
    judge=_judge,
    fixed_by_finish=True,
)
