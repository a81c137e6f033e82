from collections.abc import Iterator

from auditor.judge.closure import failed_tags, observed_in_replay
from auditor.judge.evidence import KINDS
from auditor.judge.facts import Facts
from auditor.judge.proof_results import task_result
from auditor.judge.rule import Rule, named
from auditor.judge.sealed_tests import missing_sealed_tests
from auditor.model.gate import Replay
from auditor.model.phrases import MERGE_FIRST, count, join_limited, unknown
from auditor.model.result import Result
from auditor.model.status import SpecStatus, TaskStatus


def _check_result(name: str, replay: Replay, facts: Facts) -> Result:
    path = facts.snapshot.config_name
    run = replay.runs.get(name)
    if run is None:
        message = f"the gate needs an {unknown('check', name, facts.snapshot.config.checks)}"
        fix = f"merge the check into {replay.base} {MERGE_FIRST}" if replay.base else "add the check to the config"
        return RULE.on_file(path, "not_applicable", message, fix)
    if run.passed:
        return RULE.on_file(path, "verified", run.message)
    if run.entry["outcome"] == "unstartable":
        return RULE.on_file(path, "not_applicable", run.message, "give this machine what the check needs")
    fix = "fix the code, or install what it lacks"
    if run.report and not run.cases:
        fix = "run the tests just before the gate, or leave --junit out"
    elif run.fail_on_base:
        fix = f"fix the tests, or merge those that the base fails into the check's `known_failures` {MERGE_FIRST}"
    return RULE.on_file(path, "unverified", run.message, fix)


def _tag_result(spec: SpecStatus, status: TaskStatus, replay: Replay, facts: Facts) -> Result | None:
    task = replay.tasks[spec.path, status.id]
    # A check has a result of its own.
    tags = [tag for tag in task.tags if KINDS[tag.kind].is_replayed and not KINDS[tag.kind].names_a_check]
    if not tags:
        return None
    observed = observed_in_replay(status._replace(task=task), facts.snapshot.config, replay)
    if failed := failed_tags(tags, observed):
        message = f"{named(status)} {'; '.join(failed)}"
        fix = f"restore what the tag names, or run: auditor finish {spec.ref(task.id)} --skip REASON"
        if task.tags != status.task.tags:
            fix += f"; a tag that {replay.base} has is removed {MERGE_FIRST}"
        return RULE.on_task(spec, status, "unverified", message, fix, "a tag does not hold")
    if observed.checks_passed:
        return RULE.on_task(spec, status, "verified", "its tags hold")
    return None


def _sealed_test_gaps(replay: Replay, facts: Facts) -> Iterator[Result]:
    for seal in facts.seals:
        if seal.only_in is None:
            for why in missing_sealed_tests(seal.entry, replay.runs):
                yield RULE.on_file(seal.path, "unverified", why, "make each sealed test run and pass")


def _failures_while_proving(facts: Facts) -> Iterator[Result]:
    proving = facts.proving
    if proving is None:
        return
    for proof in proving.tasks:
        is_legacy = (proof.path, proof.task) in proving.legacy
        if proof.backing.status == "contradicted" and proof.rule is None and not is_legacy:
            yield task_result(RULE, facts, proof, "unverified", "make its tests pass")
    if proving.red and facts.replay is None:  # a replay has run the checks whole, and has the last word on them
        message = f"{count(len(proving.red), 'test')} failed with nothing taken out: {join_limited(proving.red, 3)}"
        yield RULE.on_file(facts.snapshot.config_name, "unverified", message, "fix the code, or install what it lacks")
    for name in proving.crashed_checks:
        message = f'check "{name}" ended with no report of its tests, with nothing taken out'
        yield RULE.on_file(facts.snapshot.config_name, "unverified", message, "see why with `auditor prove --keep DIR`")


def _judge(facts: Facts) -> Iterator[Result]:
    if facts.interrupted:
        message = "a signal ended the run, so not all was checked"
        yield RULE.on_file(facts.snapshot.config_name, "not_applicable", message, "run it again")
    yield from _failures_while_proving(facts)
    replay = facts.replay
    if replay is None:
        return
    gaps = list(_sealed_test_gaps(replay, facts))
    yield from gaps
    for name in replay.checks:
        check_result = _check_result(name, replay, facts)
        # A pass that left sealed tests out is no success.
        if check_result.verdict != "verified" or not gaps:
            yield check_result
    for spec in facts.specs:
        for status in spec.statuses:
            if (spec.path, status.id) in replay.tasks and (result := _tag_result(spec, status, replay, facts)):
                yield result


RULE = Rule(
    id="E-2",
    name="replay",
    level="fail",
    meaning="Anyone who can write the repository can forge its log, so `gate` runs the required checks, the hidden "
    "ones and the claims' tags again, and one of them failed. It cannot be checked when the check cannot start.",
    fix=f"Fix the code, or skip the task. A new or changed check is merged {MERGE_FIRST}.",
    judge=_judge,
)
