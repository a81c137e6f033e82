from collections.abc import Iterator

from auditor.judge.closure import checks_passed, failed_tags
from auditor.judge.facts import Facts
from auditor.judge.rule import Rule, named
from auditor.judge.sealed_tests import missing_sealed_tests
from auditor.model.gate import Replay
from auditor.model.phrases import MERGE_FIRST, unknown
from auditor.model.result import Result
from auditor.model.status import SpecStatus, TaskStatus


def _check_result(name: str, replay: Replay, facts: Facts) -> Result:
    path, run = facts.snapshot.config_name, replay.runs.get(name)
    if run is None:
        message = f"the gate needs an {unknown('check', name, facts.snapshot.config.checks)}"
        fix = f"merge the check into {replay.base} {MERGE_FIRST}" if replay.base else "add the check to the config"
        return RULE.on_file(path, "not_applicable", message, fix)
    if run.passed:
        return RULE.on_file(path, "verified", run.message)
    if run.entry["outcome"] == "unstartable":
        return RULE.on_file(path, "not_applicable", run.message, "give this machine what the check needs")
    return RULE.on_file(path, "unverified", run.message, "fix the code, or install what it lacks")


def _tag_results(spec: SpecStatus, status: TaskStatus, replay: Replay, facts: Facts) -> Iterator[Result]:
    task, config = replay.tasks[spec.path, status.id], facts.snapshot.config
    if failed := list(failed_tags(task, config, replay.runs, replay.files)):
        fix = f"restore what the tag names, or run: auditor finish {spec.ref(task.id)} --skip REASON"
        if task.tags != status.task.tags:
            fix += f"; a tag that {replay.base} has is removed {MERGE_FIRST}"
        yield RULE.on_task(
            spec, status, "unverified", f"{named(status)} {'; '.join(failed)}", fix, "a tag does not hold"
        )
    elif (task.tagged("test") or task.tagged("file")) and checks_passed(task, config, replay.runs):
        yield RULE.on_task(spec, status, "verified", "its tags hold")


def _judge(facts: Facts) -> Iterator[Result]:
    if replay := facts.replay:
        gaps = [
            RULE.on_file(seal.path, "unverified", why, "make each sealed test run and pass")
            for seal in facts.seals
            if seal.only_in is None
            for why in missing_sealed_tests(seal.entry, replay.runs)
        ]
        yield from gaps
        results = (_check_result(name, replay, facts) for name in replay.checks)
        yield from (result for result in results if not (gaps and result.verdict == "verified"))
        for spec in facts.specs:
            for status in spec.statuses:
                if (spec.path, status.id) in replay.tasks:
                    yield from _tag_results(spec, status, replay, facts)


RULE = Rule(
    id="E-2",
    name="replay",
    level="fail",
    meaning="Anyone who can write the repository can forge its log, so `gate` runs the required checks, the hidden "
    "ones and the claims' tags again, and one of them failed. It cannot be checked when the check cannot start.",
    fix=f"Fix the code, or skip the task. A new or changed check is merged {MERGE_FIRST}.",
    judge=_judge,
)
